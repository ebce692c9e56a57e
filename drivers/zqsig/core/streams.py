"""The standard streams of zqsig's programs, which may be closed, full or broken."""

import errno
import io
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

_CLOSED = "it is closed"


def printable(text: str) -> str:
    """With control characters escaped, so that it can neither steer a terminal nor add a line."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def complain(message: str) -> None:
    """On standard error. Further lines, such as a build's log, are set in."""
    print("zqsig:", "\n  ".join(map(printable, message.split("\n"))), file=sys.stderr)


class _ClosedInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, _: Any) -> NoReturn:
        raise OSError(errno.EBADF, _CLOSED)


class _Output(io.RawIOBase):
    """After one failure it drops the rest, so that what did arrive has no hole in it."""

    def __init__(self, descriptor: int, was_open: bool) -> None:
        self._descriptor = descriptor
        self._was_open = was_open
        self._has_failed = False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        try:
            if not self._has_failed:
                return os.write(self._descriptor, data)
        except OSError as error:
            self._has_failed = True
            if self._descriptor == 1:
                # Not an OSError: Typer and Rich turn a broken pipe into status 1, "invalid".
                reason = error.strerror if self._was_open else _CLOSED
                raise ValueError(f"standard output: {reason}") from None
        return len(data)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A failure of standard output raises ValueError, and one of standard error loses only the
    message. A stream that the caller has put in place of the process's own is left alone."""
    _occupy_closed_descriptors()
    before = sys.stdin, sys.stdout, sys.stderr
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_ClosedInput()))
    if sys.stdout is None or sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(1, sys.stdout)
    if sys.stderr is None or sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(2, sys.stderr)
    try:
        yield
    finally:
        with suppress(ValueError, OSError):  # a run that succeeds has flushed already
            sys.stdout.flush()
        sys.stdin, sys.stdout, sys.stderr = before


def _guarded(descriptor: int, original: Any) -> TextIO:
    if original is not None:
        original.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(_Output(descriptor, was_open=original is not None)),
        encoding=original and original.encoding,
        errors="backslashreplace",
        line_buffering=original is None or original.line_buffering or original.write_through,
    )


def _occupy_closed_descriptors() -> None:
    """Or the next file to be opened, a board's flash perhaps, would get the stream's number.

    An unconnected socket can be neither used nor, unlike /dev/null, opened again as /dev/stdin.
    """
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(socket.socket(socket.AF_UNIX).detach(), True)
