"""A Device whose service is at the far end of a link."""

from zqsig.core.native import check, lib
from zqsig.device.base import Device
from zqsig.errors import DeviceError, Restarted
from zqsig.link.frames import Link
from zqsig.protocol import Refusal, Reply, Request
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
    Request.SLOT_VERIFY,
}
# These bring a private key, a seed or a KEM's randomness. The vault's client guards its own.
_CONFIDING = {
    Request.KEYGEN,
    Request.SIGN,
    Request.PREPARE_PRIVATE,
    Request.PUBLIC_KEY,
    Request.ONLINE_COMMIT,
    Request.BLISS_KEYGEN,
    Request.BLISS_SIGN,
    Request.BLISS_PUBLIC_KEY,
    Request.GLP_KEYGEN,
    Request.GLP_SIGN,
    Request.GLP_PUBLIC_KEY,
    Request.KEM_KEYGEN,
    Request.KEM_ENCAPSULATE,
    Request.KEM_DECAPSULATE,
    Request.KEM_CHECK,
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

    def offer(self, kind: Request, *fields: bytes) -> bool:
        """Make a request that the lock allows. False if the firmware is too old to know it."""
        reply = self._request(kind, b"".join(fields))
        if reply.status in (Refusal.UNKNOWN, lib.ZQSIG_LOCKED):
            return False
        check(reply.unless_refused(kind).status)
        return True

    def _exchange(self, kind: Request, payload: bytes) -> Reply:
        try:
            return self._across_restarts(kind, payload, _MOST_RESTARTS * (kind in _REPEATABLE))
        except BaseException:
            self.held = None  # the session is over, and the next one starts with nothing
            raise

    def _across_restarts(self, kind: Request, payload: bytes, restarts: int) -> Reply:
        try:
            return self._refusal_of(kind) or self.link.request(kind, payload)
        except Restarted:
            if restarts == 0:
                raise
            if kind not in _HOLDING:
                self.held = None
            reply = self._across_restarts(kind, payload, restarts - 1)
            if reply.status == Refusal.OUT_OF_ORDER:  # it named something held, as GLP's may
                raise
            return reply

    def _refusal_of(self, kind: Request) -> Reply | None:
        """Asks before a secret goes, each time, since another host may have locked the board. One
        that would serve the request finds it malformed when it is empty."""
        if kind not in _CONFIDING:
            return None
        reply = self.link.request(kind)
        if reply.status == lib.ZQSIG_OK:
            raise DeviceError("the board claims to have served an empty request")
        return None if reply.status == Refusal.MALFORMED else reply

    def _disconnect(self) -> None:
        self.link.close()
