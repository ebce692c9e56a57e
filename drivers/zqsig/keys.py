"""Key objects. They are immutable and checked when made, and any device can use them."""

import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO, Literal

from zqsig import der, host, pem
from zqsig.algorithms import (
    RANDOM_BYTES,
    SEED_BYTES,
    Scheme,
    choose,
    hash_named,
    scheme_named,
)
from zqsig.device import Device, Form, Framing, open_device
from zqsig.errors import InvalidKey, InvalidSignature

Bytes = bytes | bytearray | memoryview
Data = Bytes | BinaryIO | Iterable[Bytes]

PIECE_BYTES = 1 << 18

_HOST = open_device("host")


class PublicKey:
    """Make one with `from_public_bytes`, `load_public_key` or `PrivateKey.public_key`."""

    def __init__(self, scheme: Scheme, encoded: bytes) -> None:
        _require_key_length(scheme, "public key", encoded, scheme.public_key_bytes)
        self._scheme = scheme
        self._encoded = encoded

    @classmethod
    def from_public_bytes(cls, scheme: str, data: Bytes) -> "PublicKey":
        """From the raw encoding of FIPS 204."""
        return cls(scheme_named(scheme), as_bytes("the key", data))

    @property
    def scheme(self) -> str:
        return self._scheme.name

    def public_bytes(self, encoding: Literal["pem", "der", "raw"] = "pem") -> bytes:
        encoded = der.encode_public(der.PublicFields(self._scheme, self._encoded))
        forms = {"pem": pem.encode("PUBLIC KEY", encoded), "der": encoded, "raw": self._encoded}
        return choose("encoding", encoding, forms)

    def key_hash(self) -> bytes:
        """FIPS 204's tr: 64 bytes of SHAKE256 of the raw key."""
        return _HOST.digest(hash_named("shake256"), [self._encoded])

    def mu(
        self, data: Data, context: Bytes | None = None, *, device: Device | None = None
    ) -> bytes:
        """The 64 bytes that stand for a message in `sign_mu` and `verify_mu`."""
        framing = _framing(context, None)
        return (device or _HOST).mu(self._scheme, self._encoded, _pieces(data), framing)

    def verify(
        self,
        signature: Bytes,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
        device: Device | None = None,
    ) -> None:
        """Raise InvalidSignature unless the signature is valid. See `PrivateKey.sign`."""
        self._verify(signature, _pieces(data), _framing(context, hash), device)

    def verify_mu(self, signature: Bytes, mu: Bytes, *, device: Device | None = None) -> None:
        self._verify(signature, [as_bytes("mu", mu)], Framing(Form.MU), device)

    def _verify(
        self, signature: Bytes, pieces: Iterable[bytes], framing: Framing, device: Device | None
    ) -> None:
        signature = as_bytes("the signature", signature)
        if (device or _HOST).verify(self._scheme, self._encoded, pieces, framing, signature):
            return
        expected = self._scheme.signature_bytes
        if len(signature) != expected:
            amount = "too short" if len(signature) < expected else "too long"
            raise InvalidSignature(f"it is {amount}: those of {self.scheme} have {expected} bytes")
        raise InvalidSignature("it does not match this key, message, context and hash")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PublicKey) and self._encoded == other._encoded

    def __hash__(self) -> int:
        return hash(self._encoded)

    def __repr__(self) -> str:
        return f"<PublicKey {self.scheme} {self.key_hash()[:8].hex()}>"


class PrivateKey:
    """Make one with `generate`, `from_seed_bytes`, `from_expanded_bytes` or `load_private_key`."""

    def __init__(self, public_key: PublicKey, expanded: bytes, seed: bytes | None) -> None:
        self._scheme = public_key._scheme
        self._public_key = public_key
        self._expanded = expanded
        self._seed = seed

    @classmethod
    def generate(cls, scheme: str, *, device: Device | None = None) -> "PrivateKey":
        return cls.from_seed_bytes(scheme, os.urandom(SEED_BYTES), device=device)

    @classmethod
    def from_seed_bytes(
        cls, scheme: str, seed: Bytes, *, device: Device | None = None
    ) -> "PrivateKey":
        chosen, seed = scheme_named(scheme), as_bytes("the seed", seed)
        _require_key_length(chosen, "seed", seed, SEED_BYTES)
        pair = (device or _HOST).keygen(chosen, seed)
        return cls(PublicKey(chosen, pair.public_key), pair.private_key, seed)

    @classmethod
    def from_expanded_bytes(cls, scheme: str, data: Bytes) -> "PrivateKey":
        """From the raw encoding of FIPS 204. Raises InvalidKey if its parts do not agree."""
        chosen, expanded = scheme_named(scheme), as_bytes("the key", data)
        _require_key_length(chosen, "expanded key", expanded, chosen.private_key_bytes)
        try:
            public = host.checked_public_key(chosen, expanded)
        except InvalidKey:
            raise InvalidKey(
                "the key is inconsistent: s1 or s2 is out of range, or t0 or tr is wrong"
            ) from None
        return cls(PublicKey(chosen, public), expanded, None)

    @property
    def scheme(self) -> str:
        return self._scheme.name

    def public_key(self) -> PublicKey:
        return self._public_key

    def private_bytes(
        self,
        encoding: Literal["pem", "der", "raw"] = "pem",
        form: Literal["seed", "expanded", "both"] | None = None,
    ) -> bytes:
        """The key, unencrypted. The form defaults to the seed, where the key has one."""
        wanted = form or ("expanded" if self._seed is None else "seed")
        forms = {"seed": (True, False), "expanded": (False, True), "both": (True, True)}
        with_seed, with_expanded = choose("form", wanted, forms)
        if with_seed and self._seed is None:
            raise ValueError("this key was imported without its seed")
        seed, expanded = (
            self._seed if with_seed else None,
            self._expanded if with_expanded else None,
        )
        encoded = der.encode_private(der.PrivateFields(self._scheme, seed, expanded))
        encodings = {"pem": pem.encode("PRIVATE KEY", encoded), "der": encoded}
        if not (with_seed and with_expanded):
            encodings["raw"] = seed or self._expanded
        return choose("encoding", encoding, encodings)

    def sign(
        self,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
        deterministic: bool = False,
        device: Device | None = None,
    ) -> bytes:
        """Sign bytes, a binary file or an iterable of pieces. `hash` picks HashML-DSA."""
        return self._sign(_pieces(data), _framing(context, hash), deterministic, device)

    def sign_mu(
        self, mu: Bytes, *, deterministic: bool = False, device: Device | None = None
    ) -> bytes:
        """Sign the message that `PublicKey.mu` reduced. The result is an ordinary signature."""
        return self._sign([as_bytes("mu", mu)], Framing(Form.MU), deterministic, device)

    def _sign(
        self, pieces: Iterable[bytes], framing: Framing, deterministic: bool, device: Device | None
    ) -> bytes:
        random = bytes(RANDOM_BYTES) if deterministic else os.urandom(RANDOM_BYTES)
        signed = (device or _HOST).sign(self._scheme, self._expanded, pieces, framing, random)
        return signed.signature

    def __repr__(self) -> str:
        return f"<PrivateKey of {self._public_key!r}>"


def _require_key_length(scheme: Scheme, name: str, value: bytes, length: int) -> None:
    if len(value) != length:
        raise InvalidKey(f"the {name} has {len(value)} bytes, and {scheme.name} needs {length}")


def as_bytes(name: str, value: object) -> bytes:
    if not isinstance(value, Bytes):
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}")
    return bytes(value)


def _framing(context: Bytes | None, hash: str | None) -> Framing:
    return Framing.of_message(b"" if context is None else as_bytes("the context", context), hash)


def _pieces(data: Data) -> Iterator[bytes]:
    if isinstance(data, Bytes | str):
        yield as_bytes("the message", data)
    elif hasattr(data, "read"):
        while piece := as_bytes("what the file gives", data.read(PIECE_BYTES)):
            yield piece
    elif isinstance(data, Iterable):
        yield from (as_bytes("each piece of the message", piece) for piece in data)
    else:
        raise TypeError(f"the message must be bytes, not {type(data).__name__}")
