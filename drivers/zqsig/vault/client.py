"""The requests to a board's vault."""

import os
from collections.abc import Callable

from zqsig._native import check, lib
from zqsig.algorithms import RANDOM_BYTES, SEED_BYTES, require_length
from zqsig.arguments import Bytes, Data, as_bytes, pieces_of
from zqsig.device import Device
from zqsig.errors import DeviceError, InvalidSignature, InvalidToken, Refused, Restarted
from zqsig.host import HostDevice
from zqsig.keys import PrivateKey, PublicKey, framing_for
from zqsig.link.device import LinkedDevice
from zqsig.link.protocol import Request, string
from zqsig.link.stream import Part, read_want
from zqsig.schemes.mldsa import MlDsa
from zqsig.vault import layout, status
from zqsig.vault.status import Slot, Status
from zqsig.vault.tokens import Token

_DEVICES_RANDOMNESS, _NO_RANDOMNESS, _CALLERS_RANDOMNESS = range(3)
_TRIES = 3  # of a change that restarts of the board interrupt
_ALTERED = (lib.ZQSIG_INVALID_SIGNATURE, lib.ZQSIG_WRONG_KEY)


class Vault:
    """The keys, features and lock in a board's flash. Slots are numbered from 0 to 7.

    What the board's state does not allow raises Refused.
    """

    def __init__(self, device: Device) -> None:
        if not isinstance(device, LinkedDevice):
            raise ValueError(
                f"{device.settings.on} keeps no keys: use serial:PORT, sim-zynq, sim-m4 or sim-m3"
            )
        if device.settings.variant is not None:
            raise ValueError("a variant does not apply to a board's own keys")
        self._device = device
        self._offload = bytes([device.settings.offload])

    def status(self) -> Status:
        with self._device.turn():
            return self._status()

    # ---- Provisioning, until the lock ----

    def provision(self, identity: Bytes | None = None, *, seed: Bytes | None = None) -> bytes:
        """Give the board its 16-byte identity, and return that. By default it keeps the one that
        it has, or gets a random one. A board without a generator also gets a secret seed."""
        now = self.status()
        if identity is None:
            identity = now.identity or os.urandom(layout.IDENTITY_BYTES)
        identity = as_bytes("the identity", identity)
        require_length("identity", identity, layout.IDENTITY_BYTES)
        if seed is None and not now.has_generator:
            seed = os.urandom(SEED_BYTES)
        # Whether a seed went in cannot be seen, and mixing it in twice does no harm.
        self._change(lambda _: False, Request.PROVISION, string(identity), _seed_field(seed))
        return identity

    def generate(self, slot: int, scheme: str, *, seed: Bytes | None = None) -> PublicKey:
        """Make a signing key in an empty slot, from the board's randomness or, in tests, a seed."""
        code = bytes([layout.set_named(scheme).code])
        fields = (layout.slot_field(slot), self._offload, code, _seed_field(seed))
        try:
            self._change_slot(slot, Request.SLOT_GENERATE, *fields)
        except Refused as error:
            if error.reason != "no-randomness":
                raise
            raise Refused(f"{error}: provisioning gives a seed", error.reason) from None
        return self.public_key(slot)

    def import_key(self, slot: int, key: PrivateKey | PublicKey, role: str | None = None) -> None:
        """Fill an empty slot. A private key is for signing. A public one is for verifying, or has
        the role activation or root: then the board keeps only its hash, and takes its tokens."""
        if not isinstance(key, PrivateKey | PublicKey):
            raise TypeError(f"the key must be a key object, not {type(key).__name__}")
        scheme = layout.set_named(key.scheme)
        if isinstance(key, PublicKey):
            code = layout.public_role(role or "verifying")
            is_whole = code == layout.ROLES["verifying"]
            sent = key.public_bytes("raw") if is_whole else key.key_hash()
        elif role in (None, "signing"):
            code, sent = layout.ROLES["signing"], key.private_bytes("raw", "expanded")
        else:
            raise ValueError(f"the role {role!r} takes a public key, and this is a private one")
        fields = (layout.slot_field(slot), bytes([code, scheme.code]), string(sent))
        self._change_slot(slot, Request.SLOT_IMPORT, *fields)

    def erase(self, slot: int) -> None:
        self._change_slot(slot, Request.SLOT_ERASE, layout.slot_field(slot))

    def lock(self) -> None:
        """End provisioning for good. From then on only a root key's tokens change a slot."""
        self._change(lambda now: now.locked, Request.LOCK)
        self._device.held = None

    # ---- Keys in use ----

    def public_key(self, slot: int) -> PublicKey:
        with self._device.turn():
            scheme = layout.set_named(filled(self._status(), slot).scheme)
            reply = self._device.ask(Request.SLOT_PUBLIC_KEY, layout.slot_field(slot))
        return PublicKey.from_public_bytes(scheme.name, reply.string(scheme.public_key_bytes))

    def sign(
        self,
        slot: int,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
        deterministic: bool = False,
    ) -> bytes:
        """As `PrivateKey.sign`. A long message is reduced here, and does not cross the link."""
        now = self.status()
        scheme, fields = self._operands(now, slot, data, context, hash)
        if deterministic:
            source, random = _NO_RANDOMNESS, b""
        elif now.locked or now.has_seed or now.has_generator:
            source, random = _DEVICES_RANDOMNESS, b""
        else:
            source, random = _CALLERS_RANDOMNESS, os.urandom(RANDOM_BYTES)
        with self._device.turn():
            reply = self._device.ask(Request.SLOT_SIGN, fields, bytes([source]), string(random))
        return reply.string(scheme.signature_bytes)

    def verify(
        self,
        slot: int,
        signature: Bytes,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
    ) -> None:
        """As `PublicKey.verify`: raises InvalidSignature unless the signature is valid."""
        scheme, fields = self._operands(self.status(), slot, data, context, hash)
        signature = as_bytes("the signature", signature)[: scheme.signature_bytes + 1]
        with self._device.turn():
            if not self._device.verdict(Request.SLOT_VERIFY, fields, string(signature)):
                raise InvalidSignature("it does not match this key, message, context and hash")

    def apply(self, token: Token) -> None:
        """Have the board judge a token and carry it out. Raises InvalidToken, with the reason."""
        if not isinstance(token, Token):
            raise TypeError(f"the token must be a Token, not {type(token).__name__}")

        def counter(now: Status) -> int:
            return now.root_counter if token.features is None else now.activation_counter

        before = counter(self.status())
        self._until_done(lambda now: before < counter(now), lambda: self._stream(token))

    # ---- Requests ----

    def _status(self) -> Status:
        return status.parse(self._device.ask(Request.STATUS))

    def _operands(
        self, now: Status, slot: int, data: Data, context: Bytes | None, hash: str | None
    ) -> tuple[MlDsa, bytes]:
        found = filled(now, slot)
        scheme = layout.set_named(found.scheme)
        framing = framing_for(scheme, context, hash)
        with HostDevice() as host, host.turn():
            message = scheme.message(host, found.key_hash, pieces_of(data), framing)
        return scheme, layout.slot_field(slot) + self._offload + message

    def _stream(self, token: Token) -> None:
        device, signer = self._device, token.signer
        parts = {Part.KEY: signer.public_bytes("raw"), Part.SIGNATURE: token._signature}
        device.held = token
        reply = device.ask(Request.TOKEN_START, string(token._order), string(signer.key_hash()))
        unsent = sum(map(len, parts.values()))
        while want := read_want(reply):
            piece = parts.get(want.part, b"")[want.offset :][: min(want.length, unsent)]
            if not piece:
                raise DeviceError("the board wants more than the token has")
            unsent -= len(piece)
            reply = device.ask(Request.TOKEN_TAKE, string(piece))
        verdict = device.send(Request.TOKEN_FINISH).status
        device.held = None
        if verdict in _ALTERED:
            raise InvalidToken("the token has been altered: its signature fails", "altered")
        check(verdict)

    def _change_slot(self, slot: int, kind: Request, *fields: bytes) -> None:
        before = self.status().slots.get(slot)
        self._change(lambda now: now.slots.get(slot) != before, kind, *fields)

    def _change(self, is_done: Callable[[Status], bool], kind: Request, *fields: bytes) -> None:
        self._until_done(is_done, lambda: self._device.ask(kind, *fields))

    def _until_done(self, is_done: Callable[[Status], bool], act: Callable[[], object]) -> None:
        """A restart takes the board's answer with it, so its state must say whether it acted."""
        with self._device.turn():
            for tries_left in reversed(range(_TRIES)):
                try:
                    act()
                    return
                except Restarted:
                    if is_done(self._status()):
                        return
                    if tries_left == 0:
                        raise


def filled(now: Status, slot: int) -> Slot:
    layout.slot_field(slot)
    if slot not in now.slots:
        raise Refused(f"slot {slot} has no key", "slot-empty")
    return now.slots[slot]


def _seed_field(seed: Bytes | None) -> bytes:
    if seed is None:
        return string(b"")
    seed = as_bytes("the seed", seed)
    require_length("seed", seed, SEED_BYTES)
    return string(seed)
