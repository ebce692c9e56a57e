"""What the interface takes as bytes, as a message, as a number and as a flag."""

import array
import io
import mmap

import numpy as np
import pytest

from tests.package.reference import noise
from zqsig.core.arguments import PIECE_BYTES, as_bytes, as_flag, as_integer, pieces_of


def mapped(data):
    memory = mmap.mmap(-1, len(data))
    memory.write(data)
    return memory


BUFFERS = {
    "NumPy bytes": lambda data: np.frombuffer(data, np.uint8),
    "NumPy words": lambda data: np.frombuffer(data, ">u4").reshape(2, -1),
    "NumPy records": lambda data: np.frombuffer(data, [("Output", "u2"), ("word", "u2")]),
    "every other byte": lambda data: np.frombuffer(data, np.uint8).repeat(2)[::2],
    "array": lambda data: array.array("B", data),
    "mmap at its end": mapped,
}


@pytest.mark.parametrize("length", [32, PIECE_BYTES + 8])
@pytest.mark.parametrize("kind", BUFFERS)
def test_any_buffer_is_its_bytes(kind, length):
    data = noise(length)
    buffer = BUFFERS[kind](data)
    assert as_bytes("it", buffer) == b"".join(pieces_of(buffer)) == data
    assert b"".join(pieces_of([buffer, np.zeros((0, 3)), buffer])) == data * 2


NO_MESSAGES = [
    {b"amount": b"1"},
    {b"amount": b"1"}.keys(),
    {b"amount": b"1"}.values(),
    {},
    {b"one", b"two"},
    frozenset(),
    "",
    None,
    7,
    [1, 2],
    np.uint8(7),
    list(np.arange(3, dtype=np.uint8)),
    np.array([b"one", None], object),
    np.array(["text"]),
    np.array(["2020-01-01"], "datetime64[D]"),
    io.StringIO(""),
]


@pytest.mark.parametrize("value", NO_MESSAGES, ids=lambda value: type(value).__name__)
def test_what_has_no_bytes_of_its_own_is_refused(value):
    with pytest.raises(TypeError, match="must be bytes"):
        list(pieces_of(value))
    with pytest.raises(TypeError, match="must be bytes"):
        as_bytes("it", value)


def test_numbers_and_flags_are_not_taken_for_each_other():
    assert (as_integer("it", np.int64(3)), as_flag("it", False)) == (3, False)
    for check, value in ((as_integer, True), (as_integer, 3.0), (as_flag, 1), (as_flag, "no")):
        with pytest.raises(TypeError, match="it must be"):
            check("it", value)
