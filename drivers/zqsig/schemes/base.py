"""What a family of signature schemes supplies. The families, and their table, are in schemes/."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from zqsig.core.algorithms import Hash, hash_named
from zqsig.core.messages import Form, Framing, KeyPair, Signed
from zqsig.core.names import HashName, SchemeName
from zqsig.device.base import Device
from zqsig.schemes.parameter_set import ParameterSet


@dataclass(frozen=True)
class Scheme(ParameterSet):
    """A family overrides what it can do; the rest is refused as not applying.

    The calls on a device come through its methods of the same names, which check the lengths and
    the settings, and take the device's turn.
    """

    name: SchemeName
    signature_bytes: int  # no valid signature is longer
    implied_hash: HashName | None = field(default=None, kw_only=True)  # by a key's identifier

    fixed_signature_length: ClassVar[bool] = True

    def may_be_signature(self, data: bytes) -> bool:
        """A guess from its looks, for `zqsig inspect`."""
        least = self.signature_bytes if self.fixed_signature_length else self.signature_bytes // 4
        return least <= len(data) <= self.signature_bytes

    def mu_framing(self) -> Framing:
        """For a message that was reduced to mu elsewhere."""
        raise self._refusal("external mu")

    def digest_hash(self, framing: Framing) -> Hash:
        """For a message that was hashed elsewhere."""
        if framing.hash is None:
            self.framing(None, "sha512")  # which is refused, if the scheme signs no digests
            raise ValueError("a digest needs the name of the hash that made it")
        return framing.hash

    def _fips_framing(self, context: bytes | None, hash_name: str | None) -> Framing:
        """The contexts and pre-hashing of FIPS 204 and FIPS 205."""
        if (name := self.implied_hash if hash_name is None else hash_name) is None:
            return Framing(Form.PURE, context or b"")
        function = hash_named(name)
        if self.implied_hash not in (None, function.name):
            raise ValueError(f"this key is for {self.implied_hash} only, and not {function.name}")
        return Framing(Form.PREHASH, context or b"", function)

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
        """What can stand for a long message on another device, so that it need not go there.

        A scheme that signs gives pieces that can be read twice.
        """
        return pieces, framing
