"""The requests of one streaming verification."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from zqsig.core.messages import Framing, regroup
from zqsig.device.base import Device
from zqsig.errors import DeviceError
from zqsig.protocol import Reply, Request, number, string

LARGEST_CHUNK = 0xFFFF
_UNTIL_ENDED = 2**64 - 1


class Part(IntEnum):
    """zqsig_stream_part."""

    KEY = 1
    SIGNATURE = 2
    MESSAGE = 3


class Want(NamedTuple):
    part: Part
    offset: int
    length: int


class Verification:
    """zqsig/stream.h on a device, whose turn the caller has. A message whose length is not given
    goes on until `end_message`."""

    def __init__(
        self,
        device: Device,
        scheme: str,
        key_hash: bytes,
        framing: Framing,
        message_bytes: int | None,
        signature_bytes: int,
    ) -> None:
        self._device = device
        self.sent_bytes = 0
        device.held = self
        reply = device.ask(
            Request.STREAM_START,
            bytes([device.settings.offload]),
            string(scheme.encode()),
            string(key_hash),
            bytes([framing.form, 0 if framing.hash is None else framing.hash.code]),
            string(framing.context),
            number(_UNTIL_ENDED if message_bytes is None else message_bytes, 8),
            number(signature_bytes, 4),
        )
        self.want = read_want(reply)

    def take(self, pieces: Iterable[bytes], chunk_bytes: int = LARGEST_CHUNK) -> None:
        """The library gets the bytes in chunks of at most `chunk_bytes`."""
        room = self._device.piece_bytes - 1  # the chunk's size is a byte longer than a status
        for piece in regroup(pieces, room - room % min(chunk_bytes, room)):
            reply = self._device.ask(Request.STREAM_TAKE, number(chunk_bytes, 2), string(piece))
            self.sent_bytes += len(piece)
            self.want = read_want(reply)

    def end_message(self) -> None:
        self.want = read_want(self._device.ask(Request.STREAM_END_MESSAGE))

    def finish(self) -> int:
        """The verdict, as a zqsig_status."""
        status = self._device.send(Request.STREAM_FINISH).status
        self._device.held = None
        return status


def read_want(reply: Reply) -> Want | None:
    part, offset, length = reply.number(1), reply.number(8), reply.number(8)
    if part == 0:
        return None
    if part > max(Part) or length == 0:
        raise DeviceError("the board wants something that no stream has")
    return Want(Part(part), offset, length)
