"""Requests and replies as frames on a byte stream."""

import struct
import time
import zlib
from typing import NamedTuple, Protocol

from zqsig.errors import DeviceError
from zqsig.link.protocol import REPLY, VERSION, Reply, number

_MAGIC = b"zq"
_FIELDS = struct.Struct("<2sBBHH")
_CHECKSUM_BYTES = 4
_HEADER_BYTES = _FIELDS.size + _CHECKSUM_BYTES


class Stream(Protocol):
    """A serial line. A deadline is a time.monotonic(); past it, a call raises TimeoutError."""

    def write(self, data: bytes, deadline: float) -> None: ...

    def read(self, count: int, deadline: float) -> bytes:
        """Exactly `count` bytes."""

    def close(self) -> None: ...


class Frame(NamedTuple):
    kind: int
    sequence: int
    payload: bytes = b""
    version: int = VERSION

    def encode(self) -> bytes:
        fields = _FIELDS.pack(_MAGIC, self.version, self.kind, self.sequence, len(self.payload))
        return _with_checksum(fields) + _with_checksum(self.payload)


def receive(stream: Stream, deadline: float) -> Frame:
    """The next frame. Noise in front of it, such as a boot loader's greeting, is skipped."""
    header = stream.read(_HEADER_BYTES, deadline)
    while not (header.startswith(_MAGIC) and _is_sound(header)):
        header = header[1:] + stream.read(1, deadline)
    _, version, kind, sequence, length = _FIELDS.unpack_from(header)
    body = stream.read(length + _CHECKSUM_BYTES, deadline)
    if not _is_sound(body):
        raise DeviceError("the board's reply was damaged on the link")
    return Frame(kind, sequence, body[:length], version)


class Link:
    """One request at a time, each with a deadline."""

    def __init__(self, stream: Stream, timeout: float) -> None:
        self.stream = stream
        self.timeout = timeout
        self.awaiting_reply = False  # still true after a request that failed or was interrupted
        self._sequence = 0

    def request(self, kind: int, payload: bytes = b"") -> Reply:
        self._sequence = (self._sequence + 1) % 2**16
        deadline = time.monotonic() + self.timeout
        self.awaiting_reply = True
        try:
            self.stream.write(Frame(kind, self._sequence, payload).encode(), deadline)
            frame = receive(self.stream, deadline)
            while (frame.kind, frame.sequence) != (kind | REPLY, self._sequence):
                frame = receive(self.stream, deadline)  # that one answered an abandoned request
        except TimeoutError:
            raise DeviceError(f"the board did not answer within {self.timeout:g} s") from None
        self.awaiting_reply = False
        if frame.version != VERSION:
            raise DeviceError(f"the board speaks protocol version {frame.version}, not {VERSION}")
        return Reply(frame.payload)


def _with_checksum(data: bytes) -> bytes:
    return data + number(zlib.crc32(data), _CHECKSUM_BYTES)


def _is_sound(data: bytes) -> bool:
    return data == _with_checksum(data[:-_CHECKSUM_BYTES])
