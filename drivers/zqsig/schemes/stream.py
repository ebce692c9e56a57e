"""The streaming verifiers. The device gets the key's hash, and then asks for the rest."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from zqsig._native import check, lib
from zqsig.algorithms import MU_BYTES, hash_named, require_length
from zqsig.cases import Case
from zqsig.device import Device
from zqsig.errors import DeviceError, InvalidKey
from zqsig.formats import der
from zqsig.link.stream import LARGEST_CHUNK, Part, Verification
from zqsig.messages import Form, Framing, whole_if_short
from zqsig.scheme import KeyFields, KeyFile, Scheme
from zqsig.schemes import mldsa
from zqsig.settings import Settings

if TYPE_CHECKING:
    from zqsig.bench.workload import Workload

_MOST_KEY_PASSES = 4


class Verdict(NamedTuple):
    is_valid: bool
    streamed_bytes: int


@dataclass(frozen=True)
class Streamed(Scheme):
    """A scheme that signs bare messages, and whose keys are raw bytes."""

    key_hash_bytes: int

    variants = ()
    forms: ClassVar[tuple[Form, ...]] = (Form.PURE,)
    version: ClassVar[str | None] = None  # as known-answer cases give it

    def verify(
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

    def run_case(self, device: Device, case: Case) -> str | None:
        if not case.has("valid"):
            raise ValueError("a streaming verifier has only cases of verification")
        if case.has("version") and case.get("version", str) != self.version:
            raise ValueError(f"the case is for another version of {self.name}")
        pieces, framing = (
            mldsa.case_message(case) if case.has("interface") else ([case.hex("msg")], Framing())
        )
        key, signature = _case_key(case, self.public_key_bytes), case.hex("sig")
        try:
            return case.compare_verdict(device.verify(self, key, pieces, framing, signature))
        except InvalidKey:
            return case.compare_verdict(False)

    def workload(
        self, settings: Settings, hash_name: str | None = None, message_bytes: int = 59
    ) -> "Workload":
        from zqsig.schemes.stream_bench import StreamWorkload  # only a benchmark needs it

        return StreamWorkload(self, settings, self.framing(None, hash_name), message_bytes)

    def _message(
        self, device: Device, pieces: Iterable[bytes], framing: Framing
    ) -> bytes | Iterator[bytes]:
        if framing.form not in self.forms:
            raise self._refusal(f"the {framing.form.name.lower()} form")
        if framing.hash is not None:
            return device.hash(framing.hash, pieces)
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
        if hash_name is None:
            return Framing(Form.PURE, context or b"")
        return Framing(Form.PREHASH, context or b"", hash_named(hash_name))


class SlhDsa(Framed):
    """Its public keys have files too, as OpenSSL writes them."""

    def read_key(self, info: der.KeyInfo) -> KeyFields | None:
        if info.oid != _SLH_DSA_OIDS[self.name] or info.private is not None:
            return None
        if info.parameters is not None:
            raise InvalidKey("the algorithm has parameters, and SLH-DSA takes none")
        return KeyFields(self, info.public)

    def key_file(self, fields: KeyFields, form: str | None = None) -> KeyFile:
        key = fields.public or b""
        return KeyFile("PUBLIC KEY", der.encode_public(_SLH_DSA_OIDS[self.name], key), key)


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


class Sphincs(Streamed):
    version = "3.1"


class Broken(Streamed):
    notice = (
        "Rainbow and GeMSS are broken: anyone can forge their signatures, "
        "so they are for comparison only"
    )


def _case_key(case: Case, length: int) -> bytes:
    if not case.has("pk_file"):
        return case.hex("pk")
    path = case.folder / case.get("pk_file", str)
    try:
        with path.open("rb") as file:
            return file.read(length + 1)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None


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
_SLH_DSA_OIDS = {name: f"2.16.840.1.101.3.4.3.{last}" for last, name in enumerate(_SLH_DSA, 20)}


def _set(family: type[Streamed], name: str, key: int, signature: int, hash: int = 32) -> Streamed:
    return family(name, 0, key, 0, signature, hash)  # the service knows it by name, not by code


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
