"""Folders in the user's cache, each named by a hash of what it is made from."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

from zqsig.errors import DeviceError

_UNUSED_SECONDS = 30 * 24 * 3600

Ingredient = str | bytes | Path


def cache_root() -> Path:
    chosen = os.environ.get("ZQSIG_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("zqsig")


def fingerprint(ingredients: Iterable[Ingredient]) -> str:
    """A file counts by its name and content, wherever it lies."""
    digest = hashlib.sha256()
    for item in ingredients:
        if isinstance(item, Path):
            data = os.fsencode(item.name) + b"\0" + item.read_bytes()
        else:
            data = os.fsencode(item)
        digest.update(len(data).to_bytes(8, "little") + data)
    return digest.hexdigest()[:24]


def cached(kind: str, ingredients: Iterable[Ingredient], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills. It appears whole or not at all, and is made only once."""
    try:
        folder = cache_root() / "builds" / f"{kind}-{fingerprint(ingredients)}"
        if not folder.is_dir():
            _make_once(folder, make)
            forget_unused()
        with contextlib.suppress(OSError):  # a read-only cache still serves
            os.utime(folder)
    except OSError as error:
        raise DeviceError(f"cannot build in {cache_root()}: {error}") from error
    return folder


def forget_unused() -> None:
    """Delete what has not been asked for in a month."""
    for entry in (cache_root() / "builds").glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - entry.stat().st_mtime > _UNUSED_SECONDS:
                # Renamed first, so that an interrupted removal leaves no half of a product.
                doomed = entry.rename(entry.with_name(f"{entry.name}.old"))
                shutil.rmtree(doomed) if doomed.is_dir() else doomed.unlink()


def _make_once(folder: Path, make: Callable[[Path], None]) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.is_dir():
            return
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            make(draft)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
