"""A Device whose service is at the far end of a link."""

from zqsig.device import Device
from zqsig.errors import Restarted
from zqsig.link.frames import Link
from zqsig.link.protocol import Refusal, Reply, Request
from zqsig.settings import Settings

# These replace whatever the board holds, and their sender has already set `held`.
_HOLDING = {
    Request.PREPARE_PRIVATE,
    Request.PREPARE_PUBLIC,
    Request.STREAM_START,
    Request.GLP_MESSAGE,
    Request.TOKEN_START,
}
# These need nothing from an earlier request, and do no harm if served both before and after a
# restart. A kind that is not listed is never sent across one.
_REPEATABLE = _HOLDING | {
    Request.RELEASE,
    Request.HASH_START,
    Request.MU_START,
    Request.KEYGEN,
    Request.SIGN,
    Request.VERIFY,
    Request.PUBLIC_KEY,
    Request.PRIMITIVE,
    Request.BLISS_KEYGEN,
    Request.BLISS_SIGN,
    Request.BLISS_VERIFY,
    Request.BLISS_PUBLIC_KEY,
    Request.BLISS_PRIMITIVE,
    Request.GLP_KEYGEN,
    Request.GLP_SIGN,
    Request.GLP_VERIFY,
    Request.GLP_PUBLIC_KEY,
    Request.KEM_KEYGEN,
    Request.KEM_ENCAPSULATE,
    Request.KEM_DECAPSULATE,
    Request.KEM_CHECK,
    Request.STATUS,
    Request.SLOT_PUBLIC_KEY,
    Request.SLOT_SIGN,
    Request.SLOT_VERIFY,
}
_MOST_RESTARTS = 2  # in one request, which may be what brings the board down


class LinkedDevice(Device):
    """Takes over the link."""

    def __init__(self, settings: Settings, link: Link) -> None:
        self.link = link
        try:
            board = link.greet()
            super().__init__(settings.for_board(board.has_logic), board.payload_bytes)
        except BaseException:
            link.close()
            raise

    def _exchange(self, kind: Request, payload: bytes) -> Reply:
        try:
            return self._across_restarts(kind, payload, _MOST_RESTARTS * (kind in _REPEATABLE))
        except BaseException:
            self.held = None  # the session is over, and the next one starts with nothing
            raise

    def _across_restarts(self, kind: Request, payload: bytes, restarts: int) -> Reply:
        try:
            return self.link.request(kind, payload)
        except Restarted:
            if restarts == 0:
                raise
            if kind not in _HOLDING:
                self.held = None
            reply = self._across_restarts(kind, payload, restarts - 1)
            if reply.status == Refusal.OUT_OF_ORDER:  # it named something held, as GLP's may
                raise
            return reply

    def _disconnect(self) -> None:
        self.link.close()
