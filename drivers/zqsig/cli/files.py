"""Reading the user's files, and writing them whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from zqsig.cli.console import progress
from zqsig.errors import InvalidKey
from zqsig.keys import PublicKey
from zqsig.loading import MAX_KEY_FILE_BYTES, holds_private_key
from zqsig.schemes import STREAMED, scheme_named

# Small enough that the progress bar moves on a virtual board too.
PIECE_BYTES = 1 << 16

_Key = TypeVar("_Key")


def read_at_most(path: Path, limit: int) -> bytes:
    """One byte more than the limit if the file is longer, so that the caller can tell."""
    with _blaming(path), path.open("rb") as file:
        return file.read(limit + 1)


def read_key(path: Path, load: Callable[[bytes], _Key]) -> _Key:
    try:
        return load(read_at_most(path, MAX_KEY_FILE_BYTES))
    except InvalidKey as error:
        raise InvalidKey(f"{path}: {error}") from None


def read_public_key(
    path: Path, scheme: str | None, load: Callable[[bytes], PublicKey]
) -> PublicKey:
    """A raw key needs its scheme. A key file names its own, which must then agree."""

    def load_file(data: bytes) -> PublicKey:
        try:
            return load(data)
        except InvalidKey as error:
            if any(len(data) == each.public_key_bytes for each in STREAMED.values()):
                raise InvalidKey(f"{error}; if it is a raw key, name its --scheme") from None
            raise

    if scheme is None:
        return read_key(path, load_file)
    chosen = scheme_named(scheme)

    def load_either(data: bytes) -> PublicKey:
        if len(data) != chosen.public_key_bytes:
            with suppress(InvalidKey):
                return load(data)
        return PublicKey.from_public_bytes(chosen.name, data)

    key = read_key(path, load_either)
    if key.scheme != chosen.name:
        raise InvalidKey(f"{path}: the key is of {key.scheme}, not of {chosen.name}")
    return key


@contextmanager
def read_in_pieces(path: Path, activity: str) -> Iterator[Iterator[bytes]]:
    def pieces() -> Iterator[bytes]:
        with _blaming(path):
            while piece := file.read(PIECE_BYTES):
                yield piece
                advance(len(piece))

    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size or None  # a pipe has none
        with progress(f"{activity} {path.name}", size) as advance:
            yield pieces()


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse, before any work, a place that cannot be written or that holds something precious."""
    check_place(path)
    if not path.is_file():
        return
    if any(path.samefile(source) for source in inputs):
        raise ValueError(f"{path} is also an input; choose another output")
    if holds_private_key(read_at_most(path, MAX_KEY_FILE_BYTES)):
        raise ValueError(f"{path} holds a private key; choose another output")


def check_place(path: Path) -> None:
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}")


def write(path: Path, data: bytes, *, mode: int = 0o666, replace: bool = True) -> None:
    """Give the file its name only once it is complete. The umask applies to `mode`."""
    with _blaming(path):
        if replace and path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device, which renaming would destroy
            return
        target = Path(os.path.realpath(path)) if replace else path
        draft = target.with_name(f".zqsig-{os.urandom(8).hex()}")
        try:
            with os.fdopen(_create(draft, mode), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if replace:
                draft.replace(target)
            else:
                _name_if_free(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def _create(path: Path, mode: int) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)


def _name_if_free(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except FileExistsError:
        raise
    except OSError:  # FAT, as on a board's SD card, has no links: claim the name, then fill it
        os.close(_create(target, 0o600))
        draft.replace(target)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Name the user's file in an error that names a temporary one, or none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
