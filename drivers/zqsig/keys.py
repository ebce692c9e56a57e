"""Key objects. They are immutable and checked when made, and any device can use them."""

import os
from collections.abc import Iterable
from typing import Literal

from zqsig.algorithms import RANDOM_BYTES, SEED_BYTES, choose
from zqsig.arguments import Bytes, Data, as_bytes, pieces_of
from zqsig.device import Device
from zqsig.errors import InvalidSignature, warn
from zqsig.formats import contents, der, pbes2, pem
from zqsig.host import HostDevice, or_host
from zqsig.messages import Form, Framing, whole_if_short
from zqsig.scheme import KeyFields, KeyFile, Scheme
from zqsig.schemes import scheme_named


class PublicKey:
    """Make one with `from_public_bytes`, `load_public_key` or `PrivateKey.public_key`."""

    def __init__(self, scheme: Scheme, encoded: bytes) -> None:
        scheme.check_public_key(encoded)
        self._scheme = scheme
        self._encoded = encoded

    @classmethod
    def from_public_bytes(cls, scheme: str, data: Bytes) -> "PublicKey":
        """From the scheme's own encoding, which `public_bytes("raw")` gives."""
        return cls(_picked(scheme), as_bytes("the key", data))

    @property
    def scheme(self) -> str:
        return self._scheme.name

    def public_bytes(self, encoding: Literal["pem", "der", "raw"] = "pem") -> bytes:
        if encoding == "raw":  # which a scheme without key files has too
            return self._encoded
        return _encode(self._scheme.key_file(KeyFields(self._scheme, self._encoded)), encoding)

    def key_hash(self) -> bytes:
        """The hash of the raw key: tr for ML-DSA and Dilithium, and otherwise SHA-256."""
        return self._scheme.key_hash(self._encoded)

    def mu(
        self, data: Data, context: Bytes | None = None, *, device: Device | None = None
    ) -> bytes:
        """The 64 bytes that stand for a message in `sign_mu` and `verify_mu`."""
        scheme, framing = self._scheme, framing_for(self._scheme, context, None)
        with or_host(device) as used, used.turn(scheme):
            return scheme.mu(used, self._encoded, pieces_of(data), framing)

    def verify(
        self,
        signature: Bytes,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
        stream: bool = False,
        device: Device | None = None,
    ) -> None:
        """Raise InvalidSignature unless the signature is valid. See `PrivateKey.sign`.

        With `stream` the device holds only the key's hash, and takes the rest in pieces.
        """
        framing = framing_for(self._scheme, context, hash)
        self._verify(signature, pieces_of(data), framing, stream, device)

    def verify_mu(
        self, signature: Bytes, mu: Bytes, *, stream: bool = False, device: Device | None = None
    ) -> None:
        self._verify(signature, [as_bytes("mu", mu)], Framing(Form.MU), stream, device)

    def _verify(
        self,
        signature: Bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        stream: bool,
        device: Device | None,
    ) -> None:
        scheme = scheme_named(self.scheme, streamed=True) if stream else self._scheme
        signature = as_bytes("the signature", signature)
        if not stream:
            pieces, framing = message_for(device, self, pieces, framing)
        with or_host(device) as used:
            if used.verify(scheme, self._encoded, pieces, framing, signature):
                return
        expected = self._scheme.signature_bytes
        if not signature:
            raise InvalidSignature("it is empty")
        if self._scheme.fixed_signature_length and len(signature) != expected:
            amount = "too short" if len(signature) < expected else "too long"
            raise InvalidSignature(f"it is {amount}: those of {self.scheme} have {expected} bytes")
        raise InvalidSignature("it does not match this key, message, context and hash")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PublicKey) and vars(self) == vars(other)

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
        chosen, seed = _picked(scheme), as_bytes("the seed", seed)
        chosen.require_key_length("seed", seed, SEED_BYTES)
        with or_host(device) as used:
            pair = used.keygen(chosen, seed)
        return cls(PublicKey(chosen, pair.public_key), pair.private_key, seed)

    @classmethod
    def from_expanded_bytes(cls, scheme: str, data: Bytes) -> "PrivateKey":
        """From the scheme's own encoding. Raises InvalidKey if its parts do not agree."""
        chosen, expanded = _picked(scheme), as_bytes("the key", data)
        chosen.require_key_length("expanded key", expanded, chosen.private_key_bytes)
        with HostDevice() as host:
            public = host.public_key(chosen, expanded)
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
        *,
        password: Bytes | None = None,
    ) -> bytes:
        """The key, encrypted if there is a password. The form defaults to ML-DSA's seed."""
        fields = KeyFields(self._scheme, seed=self._seed, expanded=self._expanded)
        file = self._scheme.key_file(fields, form)
        if password is None:
            return _encode(file, encoding)
        if encoding == "raw" or not der.is_pkcs8(file.der):
            what = "a raw key" if encoding == "raw" else f"{self.scheme}, whose keys are not PKCS#8"
            raise ValueError(f"a passphrase does not apply to {what}")
        if not (password := as_bytes("the password", password)):
            raise ValueError("the password is empty")
        encrypted = pbes2.encrypt(file.der, password)
        return _encode(KeyFile(contents.ENCRYPTED_LABEL, encrypted, None), encoding)

    def sign(
        self,
        data: Data,
        context: Bytes | None = None,
        *,
        hash: str | None = None,
        deterministic: bool = False,
        device: Device | None = None,
    ) -> bytes:
        """Sign bytes, a binary file or an iterable of pieces. For ML-DSA, `hash` pre-hashes."""
        return self._sign(
            pieces_of(data), framing_for(self._scheme, context, hash), deterministic, device
        )

    def sign_mu(
        self, mu: Bytes, *, deterministic: bool = False, device: Device | None = None
    ) -> bytes:
        """Sign the message that `PublicKey.mu` reduced. The result is an ordinary signature."""
        return self._sign([as_bytes("mu", mu)], Framing(Form.MU), deterministic, device)

    def _sign(
        self, pieces: Iterable[bytes], framing: Framing, deterministic: bool, device: Device | None
    ) -> bytes:
        random = bytes(RANDOM_BYTES) if deterministic else os.urandom(RANDOM_BYTES)
        pieces, framing = message_for(device, self._public_key, pieces, framing)
        with or_host(device) as used:
            return used.sign(self._scheme, self._expanded, pieces, framing, random).signature

    def __repr__(self) -> str:
        return f"<PrivateKey of {self._public_key!r}>"


def _picked(name: str) -> Scheme:
    scheme = scheme_named(name)
    warn(scheme.notice)
    return scheme


def _encode(file: KeyFile, encoding: str) -> bytes:
    encodings = {"pem": pem.encode(file.label, file.der), "der": file.der}
    return choose("encoding", encoding, encodings | ({"raw": file.raw} if file.raw else {}))


def framing_for(scheme: Scheme, context: Bytes | None, hash: str | None) -> Framing:
    return scheme.framing(None if context is None else as_bytes("the context", context), hash)


def message_for(
    device: Device | None, key: PublicKey, pieces: Iterable[bytes], framing: Framing
) -> tuple[Iterable[bytes], Framing]:
    """The host hashes a long message for a board: 1 GiB would be a day on a serial link."""
    if device is None or device.settings.on == "host":
        return pieces, framing
    key._scheme.check(device.settings)
    message = whole_if_short(pieces)
    if isinstance(message, bytes):
        return [message], framing
    with HostDevice() as host, host.turn():
        return key._scheme.shorten(host, key._encoded, message, framing)
