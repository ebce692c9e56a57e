"""The one interface to every place where the C library runs."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple, TypeVar

from zqsig.algorithms import (
    MAX_CONTEXT_BYTES,
    MU_BYTES,
    RANDOM_BYTES,
    SEED_BYTES,
    Hash,
    Scheme,
    hash_named,
)
from zqsig.settings import DEVICES, Settings

# A message up to this size reaches the library whole; a longer one goes in pieces, as mu.
WHOLE_MESSAGE_BYTES = 4096


class Form(IntEnum):
    """zqsig_mldsa_form."""

    PURE = 0
    PREHASH = 1
    INTERNAL = 2
    MU = 3


@dataclass(frozen=True)
class Framing:
    """How a message's bytes are to be taken: zqsig_mldsa_message without its data."""

    form: Form = Form.PURE
    context: bytes = b""
    hash: Hash | None = None

    @classmethod
    def of_message(cls, context: bytes, hash_name: str | None) -> "Framing":
        """The two forms that users sign: pure, or pre-hash if a hash is named."""
        if hash_name is None:
            return cls(Form.PURE, context)
        return cls(Form.PREHASH, context, hash_named(hash_name))

    def __post_init__(self) -> None:
        if len(self.context) > MAX_CONTEXT_BYTES:
            raise ValueError(
                f"the context has {len(self.context)} bytes; at most {MAX_CONTEXT_BYTES} fit"
            )
        if self.context and self.form not in (Form.PURE, Form.PREHASH):
            raise ValueError(f"a context does not apply to the {self.form.name.lower()} form")
        if (self.hash is None) == (self.form is Form.PREHASH):
            raise ValueError("a hash goes with the pre-hash form, and with no other")


class KeyPair(NamedTuple):
    public_key: bytes
    private_key: bytes


class Signed(NamedTuple):
    signature: bytes
    attempts: int


_Self = TypeVar("_Self", bound="Device")


class Device(ABC):
    """Runs the library on encoded keys. A message is an iterable of pieces, and is read once.

    A subclass supplies five calls into the library, whose arguments have been checked. Each raises
    DeviceError when the device fails. Under the `prepared` variant, `_sign` and `_verify` prepare
    the key unless it is the one that they last prepared.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def keygen(self, scheme: Scheme, seed: bytes) -> KeyPair:
        _require_length("seed", seed, SEED_BYTES)
        return self._keygen(scheme, seed)

    def sign(
        self,
        scheme: Scheme,
        private_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        random: bytes,
    ) -> Signed:
        """In the pre-hash form the pieces are the message itself, which the device hashes."""
        _require_length("private key", private_key, scheme.private_key_bytes)
        _require_length("randomness", random, RANDOM_BYTES)
        data, framing = self._shorten(scheme, private_key, pieces, framing)
        return self._sign(scheme, private_key, data, framing, random)

    def verify(
        self,
        scheme: Scheme,
        public_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        signature: bytes,
    ) -> bool:
        _require_length("public key", public_key, scheme.public_key_bytes)
        data, framing = self._shorten(scheme, public_key, pieces, framing)
        # The library judges the length too, and one surplus byte is as wrong as many.
        signature = signature[: scheme.signature_bytes + 1]
        return self._verify(scheme, public_key, data, framing, signature)

    def mu(self, scheme: Scheme, key: bytes, pieces: Iterable[bytes], framing: Framing) -> bytes:
        """For the pure and internal forms. The key is public or private."""
        return self._mu(scheme, key, pieces, framing)

    def digest(self, function: Hash, pieces: Iterable[bytes], length: int | None = None) -> bytes:
        if length is None:
            length = function.digest_bytes
        if length < 0 or (length != function.digest_bytes and not function.extendable):
            raise ValueError(f"{function.name} cannot give {length} bytes")
        return self._digest(function, pieces, length)

    @abstractmethod
    def close(self) -> None:
        """Wipe prepared keys and let go of the device. Closing twice is harmless."""

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _keygen(self, scheme: Scheme, seed: bytes) -> KeyPair:
        """zqsig_mldsa_keygen."""

    @abstractmethod
    def _sign(
        self, scheme: Scheme, private_key: bytes, data: bytes, framing: Framing, random: bytes
    ) -> Signed:
        """zqsig_mldsa_sign, on at most WHOLE_MESSAGE_BYTES of data."""

    @abstractmethod
    def _verify(
        self, scheme: Scheme, public_key: bytes, data: bytes, framing: Framing, signature: bytes
    ) -> bool:
        """zqsig_mldsa_verify. The signature may be too short, or one byte too long."""

    @abstractmethod
    def _mu(self, scheme: Scheme, key: bytes, pieces: Iterable[bytes], framing: Framing) -> bytes:
        """zqsig_mldsa_mu_start, _update and _finish. Pieces have any size."""

    @abstractmethod
    def _digest(self, function: Hash, pieces: Iterable[bytes], length: int) -> bytes:
        """zqsig_hash_start, _update and _finish. Pieces and length have any size."""

    def _shorten(
        self, scheme: Scheme, key: bytes, pieces: Iterable[bytes], framing: Framing
    ) -> tuple[bytes, Framing]:
        """Reduce a message to what one library call takes."""
        if framing.hash is not None:
            return self.digest(framing.hash, pieces), framing
        head, rest = _read_ahead(pieces, WHOLE_MESSAGE_BYTES)
        if framing.form is Form.MU:
            _require_length("mu", b"".join(head), MU_BYTES)
        if rest is None:
            return b"".join(head), framing
        return self._mu(scheme, key, chain(head, rest), framing), Framing(Form.MU)


def open_device(
    on: str = "host",
    *,
    accel: str | None = None,
    variant: str | None = None,
    overlay: str | None = None,
) -> Device:
    """Open a device, to pass to the key objects. The arguments are the command line's options.

    Raises ValueError for a choice that does not apply, and DeviceError if the device is unusable.
    """
    return open_with(Settings.parse(on, accel, variant, overlay))


def open_with(settings: Settings) -> Device:
    device: Device = importlib.import_module(DEVICES[settings.on].module).open_device(settings)
    return device


def _read_ahead(pieces: Iterable[bytes], limit: int) -> tuple[list[bytes], Iterator[bytes] | None]:
    """The first pieces, and the remainder if they come to more than `limit` bytes."""
    rest = iter(pieces)
    head = []
    total = 0
    for piece in rest:
        head.append(piece)
        total += len(piece)
        if total > limit:
            return head, rest
    return head, None


def _require_length(name: str, value: bytes, length: int) -> None:
    if len(value) != length:
        raise ValueError(f"the {name} has {len(value)} bytes, not {length}")
