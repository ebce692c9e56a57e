"""A Device that is the firmware's service, at the far end of a link."""

import hmac
import threading
from collections.abc import Iterable, Iterator

from zqsig._native import check, lib
from zqsig.algorithms import MU_BYTES, Hash, Scheme
from zqsig.device import Device, Framing, KeyPair, Signed
from zqsig.errors import DeviceError
from zqsig.link.frames import Link
from zqsig.link.protocol import Refusal, Reply, Request, number, string
from zqsig.settings import Settings

_REFUSALS: dict[int, str] = {
    Refusal.DAMAGED: "it was damaged on the link",
    Refusal.VERSION: "it is of another protocol version",
    Refusal.TOO_LONG: "it is too long",
    Refusal.UNKNOWN: "the firmware does not know it",
    Refusal.MALFORMED: "it is malformed",
    Refusal.OUT_OF_ORDER: "it came out of order",
}
_PIECE_OVERHEAD_BYTES = 3  # a status and a string's length


class LinkedDevice(Device):
    """Takes over the link. Threads may share the device: their operations take turns."""

    def __init__(self, settings: Settings, link: Link) -> None:
        super().__init__(settings)
        self.link = link
        self._turn = threading.Lock()
        self._closed = False
        self._prepared: tuple[Scheme, bytes] | None = None
        try:
            self._piece_bytes = self._ask(Request.HELLO).number(2) - _PIECE_OVERHEAD_BYTES
        except BaseException:
            link.stream.close()
            raise

    def close(self) -> None:
        try:
            # After a failure on the link, waiting on it again would only hide the first error.
            if self._prepared is not None and not self.link.awaiting_reply:
                self._ask(Request.RELEASE)
        finally:
            self._prepared = None
            self._closed = True
            self.link.stream.close()

    def _keygen(self, scheme: Scheme, seed: bytes) -> KeyPair:
        with self._turn:
            reply = self._ask(Request.KEYGEN, self._setting(scheme), string(seed))
        return KeyPair(
            reply.string(scheme.public_key_bytes), reply.string(scheme.private_key_bytes)
        )

    def _sign(
        self, scheme: Scheme, private_key: bytes, data: bytes, framing: Framing, random: bytes
    ) -> Signed:
        setting, rest = self._setting(scheme), _message(framing, data) + string(random)
        with self._turn:
            if self.settings.prepared:
                self._prepare(Request.PREPARE_PRIVATE, scheme, private_key)
                reply = self._ask(Request.SIGN_PREPARED, setting, rest)
            else:
                reply = self._ask(Request.SIGN, setting, string(private_key), rest)
        return Signed(reply.string(scheme.signature_bytes), reply.number(4))

    def _verify(
        self, scheme: Scheme, public_key: bytes, data: bytes, framing: Framing, signature: bytes
    ) -> bool:
        setting, rest = self._setting(scheme), _message(framing, data) + string(signature)
        with self._turn:
            if self.settings.prepared:
                self._prepare(Request.PREPARE_PUBLIC, scheme, public_key)
                status = self._send(Request.VERIFY_PREPARED, setting, rest).status
            else:
                status = self._send(Request.VERIFY, setting, string(public_key), rest).status
        if status == lib.ZQSIG_INVALID_SIGNATURE:
            return False
        check(status)
        return True

    def _mu(self, scheme: Scheme, key: bytes, pieces: Iterable[bytes], framing: Framing) -> bytes:
        with self._turn:
            self._ask(Request.MU_START, self._setting(scheme), string(key), _message(framing, b""))
            for piece in _regroup(pieces, self._piece_bytes):
                self._ask(Request.MU_UPDATE, string(piece))
            return self._ask(Request.MU_FINISH).string(MU_BYTES)

    def _digest(self, function: Hash, pieces: Iterable[bytes], length: int) -> bytes:
        with self._turn:
            self._ask(Request.HASH_START, bytes([self.settings.offload, function.code]))
            for piece in _regroup(pieces, self._piece_bytes):
                self._ask(Request.HASH_UPDATE, string(piece))
            whole, last = divmod(length, self._piece_bytes)
            steps = [(Request.HASH_SQUEEZE, self._piece_bytes)] * whole
            steps.append((Request.HASH_FINISH, last))
            return b"".join(self._ask(kind, number(size, 2)).string(size) for kind, size in steps)

    def _prepare(self, kind: Request, scheme: Scheme, key: bytes) -> None:
        if self._prepared is None or not _same_key(self._prepared, scheme, key):
            self._prepared = None
            self._ask(kind, self._setting(scheme), string(key))
            self._prepared = (scheme, bytes(key))

    def _setting(self, scheme: Scheme) -> bytes:
        return bytes([scheme.code, self.settings.software, self.settings.offload])

    def _send(self, kind: Request, *fields: bytes) -> Reply:
        if self._closed:
            raise DeviceError("the device is closed")
        reply = self.link.request(kind, b"".join(fields))
        if reply.status in _REFUSALS:
            name = kind.name.lower().replace("_", "-")
            raise DeviceError(f"the board refused a {name} request: {_REFUSALS[reply.status]}")
        return reply

    def _ask(self, kind: Request, *fields: bytes) -> Reply:
        reply = self._send(kind, *fields)
        check(reply.status)
        return reply


def _same_key(held: tuple[Scheme, bytes], scheme: Scheme, key: bytes) -> bool:
    return held[0] == scheme and hmac.compare_digest(held[1], key)


def _message(framing: Framing, data: bytes) -> bytes:
    hash_code = 0 if framing.hash is None else framing.hash.code
    return bytes([framing.form, hash_code]) + string(framing.context) + string(data)


def _regroup(pieces: Iterable[bytes], size: int) -> Iterator[bytes]:
    """The same bytes in pieces of `size`, and then a shorter one."""
    held = b""
    for piece in pieces:
        held += piece
        whole = len(held) - len(held) % size
        for start in range(0, whole, size):
            yield held[start : start + size]
        held = held[whole:]
    if held:
        yield held
