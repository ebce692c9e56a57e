"""BLISS and BLISS-B, in strongSwan's formats. A raw key is its DER."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from zqsig.core.algorithms import Hash, hash_named
from zqsig.core.messages import Form, Framing, KeyPair, Signed, whole_if_short
from zqsig.core.native import check, ffi, lib
from zqsig.device.base import Device
from zqsig.errors import InvalidKey
from zqsig.formats.der import KeyInfo
from zqsig.protocol import Request, string
from zqsig.schemes.base import Scheme
from zqsig.schemes.parameter_set import KeyFields, KeyFile
from zqsig.settings import LEAKY_SAMPLERS, OVERLAY_PARAMETERS, Offload

HASHES = ("sha512", "sha256", "sha384", "sha3-256", "sha3-384", "sha3-512", "shake256")

_ARC = "1.3.6.1.4.1.36906.5."
_PUBLIC_KEY_OID = f"{_ARC}1.1"
_PRIVATE_LABEL = "BLISS PRIVATE KEY"
# Signing writes at most 1,068 bytes, but the longest codewords would make a valid one of 1,772.
_SIGNATURE_LIMIT = 2048
_USUAL_SIGNATURE_BYTES = range(640, 1069)
_WORKSPACE_BYTES = 16384  # ample for any set


class Primitive(NamedTuple):
    random_bits: int
    table_bytes: int
    samples: bytes  # from the sampler alone: 1,024 little-endian int16


@dataclass(frozen=True)
class Bliss(Scheme):
    mean_attempts: float  # exp(K / 2 sigma^2)

    family = "bliss"
    notice = (
        "BLISS is a research scheme, never standardised and often broken in practice: "
        "to protect anything, use ML-DSA"
    )
    variants = ("portable", *LEAKY_SAMPLERS)
    steps = Offload.NTT | Offload.KECCAK | Offload.GAUSS
    overlays = tuple(name for name, has in OVERLAY_PARAMETERS.items() if has["ring512"])
    fixed_signature_length = False
    allows_parameters = True

    def framing(self, context: bytes | None, hash_name: str | None) -> Framing:
        if context is not None:
            raise self._refusal("a context")
        framing = Framing(
            Form.PREHASH, hash=hash_named(HASHES[0] if hash_name is None else hash_name)
        )
        self._hash(framing)
        return framing

    def request_keygen(self, device: Device, seed: bytes) -> KeyPair:
        reply = device.ask(Request.BLISS_KEYGEN, self._setting(device), string(seed))
        return KeyPair(reply.string(self.public_key_bytes), reply.string(self.private_key_bytes))

    def request_public_key(self, device: Device, private_key: bytes) -> bytes:
        try:
            reply = device.ask(Request.BLISS_PUBLIC_KEY, self._setting(device), string(private_key))
        except InvalidKey:
            raise InvalidKey(
                f"this is not a sound {self.name} private key: its DER, its f or g, "
                "or its public part is wrong"
            ) from None
        return reply.string(self.public_key_bytes)

    def request_sign(
        self,
        device: Device,
        private_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        random: bytes,
    ) -> Signed:
        fields = string(private_key), self._message(device, pieces, framing), string(random)
        reply = device.ask(Request.BLISS_SIGN, self._setting(device), *fields)
        return Signed(reply.string(), reply.number(4))

    def request_verify(
        self,
        device: Device,
        public_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        signature: bytes,
    ) -> bool:
        fields = string(public_key), self._message(device, pieces, framing), string(signature)
        return device.verdict(Request.BLISS_VERIFY, self._setting(device), *fields)

    def shorten(
        self, host: Device, public_key: bytes, pieces: Iterable[bytes], framing: Framing
    ) -> tuple[Iterable[bytes], Framing]:
        return [host.hash(self._hash(framing), pieces)], replace(framing, is_digest=True)

    def primitive(self, device: Device, code: int, seed: bytes) -> Primitive:
        """Run one zq_bliss_primitive on input that is made from the seed."""
        with device.turn(self):
            fields = self._setting(device), bytes([code]), string(seed)
            reply = device.ask(Request.BLISS_PRIMITIVE, *fields)
        return Primitive(reply.number(4), reply.number(4), reply.string())

    def gauss(self, device: Device, seed: bytes) -> bytes:
        return self.primitive(device, 0, seed).samples

    def check_public_key(self, key: bytes) -> None:
        super().check_public_key(key)
        workspace = ffi.new("uint64_t[]", _WORKSPACE_BYTES // 8)
        bliss = ffi.new("zqsig_bliss *", {"set": self.code, "workspace": workspace})
        bliss.workspace_bytes = _WORKSPACE_BYTES
        try:
            check(lib.zqsig_bliss_check_public_key(bliss, key, len(key)))
        except InvalidKey:
            raise InvalidKey(
                f"this is not a sound {self.name} public key: its DER is wrong, "
                "or a value is out of range"
            ) from None

    def may_be_signature(self, data: bytes) -> bool:
        return len(data) in _USUAL_SIGNATURE_BYTES

    def owns(self, info: KeyInfo) -> bool:
        return info.oid.startswith(_ARC)

    def read_key(self, info: KeyInfo) -> KeyFields:
        scheme = named_by(info.whole)
        if scheme is None:
            raise InvalidKey("this BLISS key is damaged, or is not of set I, III or IV")
        if info.oid == _PUBLIC_KEY_OID:
            return KeyFields(scheme, public=info.whole)
        return KeyFields(scheme, expanded=info.whole)

    def key_file(self, fields: KeyFields, form: str | None = None) -> KeyFile:
        if form not in (None, "expanded"):
            raise self._refusal(f"the form {form!r}", ["expanded"])
        if fields.expanded is None:
            return KeyFile("PUBLIC KEY", fields.public or b"", fields.public)
        return KeyFile(_PRIVATE_LABEL, fields.expanded, fields.expanded)

    def _setting(self, device: Device) -> bytes:
        settings = device.settings
        sampler = LEAKY_SAMPLERS.get(settings.variant or "", 0)
        return bytes([self.code, settings.portable, sampler, settings.offload])

    def _hash(self, framing: Framing) -> Hash:
        if framing.hash is None or framing.context:
            raise self._refusal("a context" if framing.context else "this form of message")
        if framing.hash.name not in HASHES:
            raise self._refusal(f"hash {framing.hash.name!r}", HASHES)
        return framing.hash

    def _message(self, device: Device, pieces: Iterable[bytes], framing: Framing) -> bytes:
        function, data = self._hash(framing), whole_if_short(pieces)
        if isinstance(data, bytes):
            form = lib.ZQSIG_BLISS_DIGEST if framing.is_digest else lib.ZQSIG_BLISS_MESSAGE
            return bytes([form, function.code]) + string(data)
        return bytes([lib.ZQSIG_BLISS_DIGEST, function.code]) + string(device.hash(function, data))


def named_by(key: bytes) -> Bliss | None:
    """The set that a key says it is of."""
    code = lib.zqsig_bliss_key_set(key, len(key))
    return next((scheme for scheme in SETS if scheme.code == code), None)


SETS = (
    Bliss("bliss-i", 1, 933, 1182, _SIGNATURE_LIMIT, 1.649),
    Bliss("bliss-iii", 3, 933, 1310, _SIGNATURE_LIMIT, 2.774),
    Bliss("bliss-iv", 4, 933, 1310, _SIGNATURE_LIMIT, 5.222),
    Bliss("bliss-b-i", 5, 933, 1182, _SIGNATURE_LIMIT, 1.213),
    Bliss("bliss-b-iii", 7, 933, 1310, _SIGNATURE_LIMIT, 1.402),
    Bliss("bliss-b-iv", 8, 933, 1310, _SIGNATURE_LIMIT, 1.607),
)
