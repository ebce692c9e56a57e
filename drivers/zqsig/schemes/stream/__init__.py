"""The streaming verifiers. The device gets the key's hash, and then asks for the rest."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, cast

from zqsig.core.algorithms import MU_BYTES, require_length
from zqsig.core.messages import Form, Framing, whole_if_short
from zqsig.core.names import HashName, SchemeName
from zqsig.core.native import check, lib
from zqsig.device.base import Device
from zqsig.errors import DeviceError, InvalidKey
from zqsig.formats import der
from zqsig.schemes import mldsa
from zqsig.schemes.base import Scheme
from zqsig.schemes.parameter_set import KeyFields
from zqsig.schemes.stream.verification import LARGEST_CHUNK, Part, Verification

_MOST_KEY_PASSES = 4


class Verdict(NamedTuple):
    is_valid: bool
    streamed_bytes: int


@dataclass(frozen=True)
class Streamed(Scheme):
    """A scheme that signs bare messages."""

    key_hash_bytes: int

    family = "stream"
    variants = ()
    allows_parameters = True  # no standard says otherwise, and some writers put a NULL there
    forms: ClassVar[tuple[Form, ...]] = (Form.PURE,)
    version: ClassVar[str | None] = None  # as known-answer cases give it

    def request_verify(
        self,
        device: Device,
        public_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        signature: bytes,
    ) -> bool:
        return self.send(device, public_key, pieces, framing, signature).is_valid

    def send(
        self,
        device: Device,
        public_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        signature: bytes,
        chunk_bytes: int = LARGEST_CHUNK,
    ) -> Verdict:
        """Play the honest sender, to a device that trusts this key."""
        message = self._message(device, pieces, framing)
        parts = {Part.KEY: public_key, Part.SIGNATURE: signature}
        if isinstance(message, bytes):
            parts[Part.MESSAGE] = message
        length = len(message) if isinstance(message, bytes) else None
        stream = Verification(
            device, self.name, self.key_hash(public_key), framing, length, len(signature)
        )
        most = _MOST_KEY_PASSES * len(public_key) + len(signature) + (length or 0)
        while (want := stream.want) is not None:
            if want.part in parts:
                data = parts[want.part][want.offset : want.offset + want.length]
                most -= len(data)
                if len(data) != want.length or most < 0:
                    raise DeviceError(f"the board wants more {want.part.name.lower()} than exists")
                stream.take([data], chunk_bytes)
            elif not isinstance(message, bytes):
                stream.take(message, chunk_bytes)
                stream.end_message()
                parts[Part.MESSAGE] = b""  # it can be read only once
        status = stream.finish()
        if status != lib.ZQSIG_INVALID_SIGNATURE:
            check(status)
        return Verdict(status == lib.ZQSIG_OK, stream.sent_bytes)

    def read_key(self, info: der.KeyInfo) -> KeyFields:
        """Only the public key, which a private key's file may lack."""
        key = info.public
        if key is not None and len(key) != self.public_key_bytes:
            key = der.unwrapped(key)  # as Bouncy Castle wrote round 3's keys at first
        return KeyFields(self, key)

    def _message(
        self, device: Device, pieces: Iterable[bytes], framing: Framing
    ) -> bytes | Iterator[bytes]:
        if framing.form not in self.forms:
            raise self._refusal(f"the {framing.form.name.lower()} form")
        if framing.hash is not None:
            return b"".join(pieces) if framing.is_digest else device.hash(framing.hash, pieces)
        if framing.form is Form.MU:
            mu = b"".join(pieces)
            require_length("mu", mu, MU_BYTES)
            return mu
        return whole_if_short(pieces)

    def _refusal(self, what: str, choices: Iterable[str] = ()) -> ValueError:
        offer = f", which has {', '.join(choices)}" if choices else ""
        return ValueError(f"{what} does not apply to the streaming verifier of {self.name}{offer}")


class Framed(Streamed):
    """With the contexts and pre-hashing of FIPS 204 and FIPS 205."""

    forms: ClassVar[tuple[Form, ...]] = (Form.PURE, Form.PREHASH, Form.INTERNAL)

    def framing(self, context: bytes | None, hash_name: str | None) -> Framing:
        return self._fips_framing(context, hash_name)


class HashBased(Streamed):
    def read_key(self, info: der.KeyInfo) -> KeyFields:
        """A private key is two secrets and then the public key, which some writers repeat."""
        if (private := info.private) is None:
            return super().read_key(info)
        size = self.public_key_bytes
        if len(private) not in (2 * size, 3 * size):
            private = der.unwrapped(private)
        key = private[size : 2 * size]
        if len(key) != size or private[2 * size :] not in (b"", key):
            raise InvalidKey(f"this is not a sound {self.name} private key")
        if info.public not in (None, key):
            raise InvalidKey("the key is inconsistent: it holds two different public keys")
        return KeyFields(self, key)


class SlhDsa(Framed, HashBased):
    allows_parameters = False


class KnownByTr(Streamed):
    def key_hash(self, public_key: bytes) -> bytes:
        return hashlib.shake_256(public_key).digest(self.key_hash_bytes)


class StreamedMlDsa(Framed, KnownByTr):
    forms = tuple(Form)


class Dilithium(KnownByTr):
    version = "3.1"


class Falcon(Streamed):
    fixed_signature_length = False

    def may_be_signature(self, data: bytes) -> bool:
        header = 0x39 if self.name == "falcon-512" else 0x3A
        return super().may_be_signature(data) and data[0] == header

    def read_key(self, info: der.KeyInfo) -> KeyFields:
        key = super().read_key(info).public
        if key is not None and len(key) == self.public_key_bytes - 1:  # it lacks its header, log n
            key = (b"\x09" if self.name == "falcon-512" else b"\x0a") + key
        return KeyFields(self, key)


class Sphincs(HashBased):
    version = "3.1"


class Broken(Streamed):
    notice = (
        "Rainbow and GeMSS are broken: anyone can forge their signatures, "
        "so they are for comparison only"
    )


# The lengths of a key and of a signature.
_HASH_BASED = {
    "128s": (32, 7856),
    "128f": (32, 17088),
    "192s": (48, 16224),
    "192f": (48, 35664),
    "256s": (64, 29792),
    "256f": (64, 49856),
}
_SLH_DSA = {
    f"slh-dsa-{hash}-{size}": lengths
    for hash in ("sha2", "shake")
    for size, lengths in _HASH_BASED.items()
}
_NIST = "2.16.840.1.101.3.4.3"
# Those of Open Quantum Safe, newest first, and of Bouncy Castle. The last of Falcon's is "padded".
_OIDS = {
    "dilithium2": ("1.3.6.1.4.1.2.267.7.4.4",),
    "falcon-512": tuple(f"1.3.9999.3.{last}" for last in (11, 6, 1, 16)),
    "falcon-1024": tuple(f"1.3.9999.3.{last}" for last in (14, 9, 4, 19)),
    "sphincs-sha256-128s": ("1.3.9999.6.4.16", "1.3.6.1.4.1.22554.2.5.19"),
    "sphincs-sha256-128f": ("1.3.9999.6.4.13", "1.3.6.1.4.1.22554.2.5.20"),
    **{name: (f"{_NIST}.{last}",) for last, name in enumerate(_SLH_DSA, 20)},
}


def _set(family: type[Streamed], name: str, key: int, signature: int, hash: int = 32) -> Streamed:
    """The service knows it by its name, and not by a code."""
    return family(cast(SchemeName, name), 0, key, 0, signature, hash, oids=_OIDS.get(name, ()))


def _prehash_of(name: str) -> HashName:
    if "sha2" in name:
        return "sha256" if "128" in name else "sha512"
    return "shake128" if "128" in name else "shake256"


# The schemes that zqsig has in no other way.
SETS = (
    _set(Dilithium, "dilithium2", 1312, 2420),
    _set(Falcon, "falcon-512", 897, 752),
    _set(Falcon, "falcon-1024", 1793, 1462),
    *(_set(SlhDsa, name, *lengths) for name, lengths in _SLH_DSA.items()),
    *(_set(Sphincs, f"sphincs-sha256-{size}", *_HASH_BASED[size]) for size in ("128s", "128f")),
    _set(Broken, "rainbow-i", 161600, 66),
    _set(Broken, "gemss-128", 352188, 33),
)
PREHASHED = tuple(
    replace(each, oids=(f"{_NIST}.{last}",), implied_hash=_prehash_of(each.name))
    for last, each in enumerate((each for each in SETS if isinstance(each, SlhDsa)), 35)
)
MLDSA_SETS = tuple(
    _set(StreamedMlDsa, plain.name, plain.public_key_bytes, plain.signature_bytes, 64)
    for plain in mldsa.SETS
)

# As their designers spell them.
ALIASES = {
    "sphincs+-sha256-128s-simple": "sphincs-sha256-128s",
    "sphincs+-sha256-128f-simple": "sphincs-sha256-128f",
    "rainbow-ia-classic": "rainbow-i",
}
