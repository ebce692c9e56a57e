"""Reading the user's files, and writing them whole or not at all. `-` is a standard stream."""

import errno
import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from zqsig.cli.console import progress
from zqsig.formats import text
from zqsig.formats.contents import MAX_FILE_BYTES, holds_private_key

STANDARD = Path("-")

# Small enough that the progress bar moves on a virtual board too.
PIECE_BYTES = 1 << 16

_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))

_Value = TypeVar("_Value")


def path(argument: str) -> Path:
    """The parser of an argument that names a file. Path alone would take `./-` for `-`."""
    return Path(argument).absolute() if argument != "-" == str(Path(argument)) else Path(argument)


def input_name(source: Path) -> str:
    return "standard input" if source == STANDARD else str(source)


def output_name(target: Path) -> str:
    return "standard output" if target == STANDARD else str(target)


# ---- Reading ----


def check_inputs(*sources: Path | None) -> None:
    """Refuse, before any is read, two inputs from one stream: the second would seem empty."""
    given = [source for source in sources if source is not None]
    found = filter(None, map(_status, given))
    pipes = [(each.st_dev, each.st_ino) for each in found if stat.S_ISFIFO(each.st_mode)]
    if given.count(STANDARD) > 1 or len(set(pipes)) < len(pipes):
        raise ValueError("only one input can come from standard input, or from any one pipe")


def read_at_most(source: Path, limit: int) -> bytes:
    """One byte more than the limit if the file is longer, so that the caller can tell."""
    data = bytearray()
    with _open(source) as file:
        for piece in _pieces(file, source):
            data += piece
            if len(data) > limit:
                break
    return bytes(data[: limit + 1])


def read(source: Path, parse: Callable[[bytes], _Value]) -> _Value:
    """Parse a small file. A ValueError gets the file's name."""
    try:
        data = read_at_most(source, MAX_FILE_BYTES)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"this is too large (over {MAX_FILE_BYTES} bytes)")
        return parse(data)
    except ValueError as error:
        raise ValueError(f"{input_name(source)}: {error}") from None


@contextmanager
def read_in_pieces(source: Path, activity: str) -> Iterator[Iterator[bytes]]:
    """A message of any size, byte for byte."""

    def pieces() -> Iterator[bytes]:
        for piece in _pieces(file, source):
            yield piece
            advance(len(piece))

    with _open(source) as file:
        status = _status(source)
        size = status.st_size if status else 0  # a pipe has none
        with progress(f"{activity} {input_name(Path(source.name))}", size or None) as advance:
            yield pieces()


def _open(source: Path) -> AbstractContextManager[BinaryIO]:
    if source != STANDARD:
        return source.open("rb")
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def _pieces(file: BinaryIO, source: Path) -> Iterator[bytes]:
    with _blaming(input_name(source)):
        while (piece := file.read(PIECE_BYTES)) != b"":
            if piece is None:  # a stream that does not block is not at its end
                raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            yield piece


def _status(source: Path) -> os.stat_result | None:
    """None if there is no such file, which reading it will say."""
    try:
        return os.fstat(0) if source == STANDARD else source.stat()
    except OSError:
        return None


# ---- Writing ----


def check_output(target: Path, *inputs: Path | None) -> None:
    """Refuse, before any work, a place that cannot be written or that holds something precious."""
    check_place(target, *inputs)
    if target == STANDARD or not target.is_file():
        return
    if holds_private_key(read_at_most(target, MAX_FILE_BYTES)):
        raise ValueError(f"{target} holds a private key; choose another output")


def check_place(target: Path, *inputs: Path | None) -> None:
    if target == STANDARD:
        if sys.stdout is None:
            raise ValueError("standard output is closed")
        return
    if target.is_dir():
        raise ValueError(f"{target} is a folder; name a file")
    if not target.parent.is_dir():
        raise ValueError(f"{target}: there is no folder {target.parent}")
    found = filter(None, map(_status, filter(None, inputs)))
    if target.is_file() and any(os.path.samestat(target.stat(), each) for each in found):
        raise ValueError(f"{target} is also an input; choose another output")


def check_binary(target: Path) -> None:
    if target == STANDARD and sys.stdout.isatty():
        raise ValueError("the output is binary, and this is a terminal; name a file with -o")


def write(target: Path, data: bytes, *, mode: int = 0o666, replace: bool = True) -> None:
    """Give the file its name only once it is complete. The umask applies to `mode`."""
    if target == STANDARD:
        _write_standard(data)
        return
    with _blaming(str(target)):
        if replace and _is_stream(target):
            with target.open("ab") as stream:
                stream.write(data)
        else:
            _write_whole(Path(os.path.realpath(target)) if replace else target, data, mode, replace)


def _write_standard(data: bytes) -> None:
    check_place(STANDARD)
    if not text.is_text(data):
        check_binary(STANDARD)
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _is_stream(target: Path) -> bool:
    """Renaming would destroy a pipe, a device, or the log that /dev/stdout leads to."""
    return target.exists() and (not target.is_file() or target.parent in _DESCRIPTOR_FOLDERS)


def _write_whole(target: Path, data: bytes, mode: int, replace: bool) -> None:
    draft = target.with_name(f".zqsig-{os.urandom(8).hex()}")
    with _deferring_signals() as arrived:
        try:
            with os.fdopen(_create(draft, mode), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if arrived:
                raise OSError(errno.EINTR, os.strerror(errno.EINTR))
            if replace:
                draft.replace(target)
            else:
                _name_if_free(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    _sync_folder(target.parent)


def _create(file: Path, mode: int) -> int:
    return os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)


def _name_if_free(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except FileExistsError:
        raise
    except OSError:  # FAT, as on a board's SD card, has no links: claim the name, then fill it
        os.close(_create(target, 0o600))
        try:
            draft.replace(target)
        except OSError:
            target.unlink()
            raise


def _sync_folder(folder: Path) -> None:
    """So that the new name outlasts a power cut, where the file system can promise that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """Yield the stopping signals that have come. They take effect once the draft is gone."""
    arrived: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                handlers[number] = signal.signal(number, lambda got, _: arrived.append(got))
    try:
        yield arrived
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Name the user's file in an error that names a temporary one, or none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None
