"""What the Python interface takes as bytes, and as a message."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

Bytes = bytes | bytearray | memoryview
Data = Bytes | BinaryIO | Iterable[Bytes]

PIECE_BYTES = 1 << 18


def as_bytes(name: str, value: object) -> bytes:
    if not isinstance(value, Bytes):
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}")
    return bytes(value)


def pieces_of(data: Data) -> Iterator[bytes]:
    if isinstance(data, bytearray | memoryview) and (view := memoryview(data)).c_contiguous:
        view = view.cast("B")  # in slices, as it may map a file that is larger than memory
        yield from (bytes(view[i : i + PIECE_BYTES]) for i in range(0, len(view), PIECE_BYTES))
    elif isinstance(data, Bytes | str):
        yield as_bytes("the message", data)
    elif hasattr(data, "read"):
        while piece := as_bytes("what the file gives", data.read(PIECE_BYTES)):
            yield piece
    elif isinstance(data, Iterable):
        yield from (as_bytes("each piece of the message", piece) for piece in data)
    else:
        raise TypeError(f"the message must be bytes, not {type(data).__name__}")
