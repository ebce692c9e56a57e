"""What a family of signature schemes supplies. The families, and their table, are in schemes/."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from zqsig.algorithms import SEED_BYTES
from zqsig.device import Device
from zqsig.formats.der import KeyInfo
from zqsig.messages import Framing, KeyPair, Signed
from zqsig.parameter_set import ParameterSet


@dataclass(frozen=True)
class KeyFields:
    """A key as a file gives it, not yet checked. A private one has a seed, `expanded` or both."""

    scheme: "Scheme"
    public: bytes | None = None
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)

    @property
    def is_private(self) -> bool:
        return self.seed is not None or self.expanded is not None


class KeyFile(NamedTuple):
    label: str  # of its PEM block
    der: bytes
    raw: bytes | None


@dataclass(frozen=True)
class Scheme(ParameterSet):
    """A family overrides what it can do; the rest is refused as not applying.

    The calls on a device come through its methods of the same names, which check the lengths and
    the settings, and take the device's turn.
    """

    signature_bytes: int  # no valid signature is longer

    fixed_signature_length: ClassVar[bool] = True
    pem_labels: ClassVar[tuple[str, ...]] = ()  # beyond the standard ones

    # ---- Calls on a device ----

    def keygen(self, device: Device, seed: bytes) -> KeyPair:
        raise self._refusal("key generation")

    def public_key(self, device: Device, private_key: bytes) -> bytes:
        raise self._refusal("a private key")

    def sign(
        self,
        device: Device,
        private_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        random: bytes,
    ) -> Signed:
        raise self._refusal("signing")

    def verify(
        self,
        device: Device,
        public_key: bytes,
        pieces: Iterable[bytes],
        framing: Framing,
        signature: bytes,
    ) -> bool:
        """The signature may be too short, or one byte too long."""
        raise self._refusal("verification")

    def mu(self, device: Device, key: bytes, pieces: Iterable[bytes], framing: Framing) -> bytes:
        raise self._refusal("external mu")

    def shorten(
        self, host: Device, public_key: bytes, pieces: Iterable[bytes], framing: Framing
    ) -> tuple[Iterable[bytes], Framing]:
        """What can stand for a long message on another device, so that it need not go there."""
        return pieces, framing

    # ---- Keys and files ----

    @property
    def raw_private_lengths(self) -> set[int]:
        return {SEED_BYTES, self.private_key_bytes} if self.private_key_bytes else set()

    def may_be_signature(self, data: bytes) -> bool:
        """A guess from its looks, for `zqsig inspect`."""
        least = self.signature_bytes if self.fixed_signature_length else self.signature_bytes // 4
        return least <= len(data) <= self.signature_bytes

    def check_public_key(self, key: bytes) -> None:
        self.require_key_length("public key", key, self.public_key_bytes)

    def key_hash(self, public_key: bytes) -> bytes:
        return hashlib.sha256(public_key).digest()

    def read_key(self, info: KeyInfo) -> KeyFields | None:
        """None if the key is another scheme's."""
        return None

    def key_file(self, fields: KeyFields, form: str | None = None) -> KeyFile:
        """Of the private key, if the fields have one."""
        raise self._refusal("a key file")
