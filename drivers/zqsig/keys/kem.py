"""Key objects for key encapsulation. Like those that sign, they are immutable and checked."""

import hmac
import os

from zqsig.core.algorithms import RANDOM_BYTES
from zqsig.core.arguments import Bytes, as_bytes
from zqsig.core.names import KemName
from zqsig.device.base import Device
from zqsig.device.host import HostDevice
from zqsig.errors import InvalidKey
from zqsig.keys.base import Private, Public, confirmed, picked
from zqsig.schemes import kem_named
from zqsig.schemes.kem import SEED_BYTES, Kem


class KemPublicKey(Public[Kem]):
    """Make one with `from_public_bytes`, `load_public_key` or `KemPrivateKey.public_key`."""

    @classmethod
    def from_public_bytes(cls, scheme: KemName, data: Bytes) -> "KemPublicKey":
        """Raises InvalidKey for a wrong length, or a coefficient that is not below the modulus."""
        return cls(picked(kem_named(scheme)), as_bytes("the key", data))

    @property
    def scheme(self) -> KemName:
        """The name of the parameter set."""
        return self._scheme.name

    def encapsulate(self, *, device: Device | None = None) -> tuple[bytes, bytes]:
        """A fresh shared secret of 32 bytes, and the ciphertext that carries it."""
        scheme, key, random = self._scheme, self._encoded, os.urandom(RANDOM_BYTES)
        sent = confirmed(device, "encapsulation", lambda on: scheme.encapsulate(on, key, random))
        return sent.shared_secret, sent.ciphertext


class KemPrivateKey(Private[Kem]):
    """Make one with `generate`, `from_seed_bytes`, `from_expanded_bytes` or `load_private_key`."""

    _public_key: KemPublicKey

    @classmethod
    def generate(cls, scheme: KemName, *, device: Device | None = None) -> "KemPrivateKey":
        """A new key, from the system's randomness."""
        return cls.from_seed_bytes(scheme, os.urandom(SEED_BYTES), device=device)

    @classmethod
    def from_seed_bytes(
        cls, scheme: KemName, seed: Bytes, *, device: Device | None = None
    ) -> "KemPrivateKey":
        """From 64 secret, random bytes: FIPS 203's d and z."""
        return cls._of_seed(picked(kem_named(scheme)), as_bytes("the seed", seed), device)

    @classmethod
    def from_expanded_bytes(cls, scheme: KemName, data: Bytes) -> "KemPrivateKey":
        """Raises InvalidKey unless it passes the checks of FIPS 203, section 7.1."""
        return cls._of_expanded(picked(kem_named(scheme)), as_bytes("the key", data))

    @classmethod
    def _of_seed(cls, scheme: Kem, seed: bytes, device: Device | None = None) -> "KemPrivateKey":
        public, expanded = confirmed(device, "key", lambda used: scheme.keygen(used, seed))
        return cls(KemPublicKey(scheme, public), expanded, seed)

    @classmethod
    def _of_expanded(cls, scheme: Kem, expanded: bytes) -> "KemPrivateKey":
        with HostDevice() as host:
            key = cls(KemPublicKey(scheme, scheme.public_key(host, expanded)), expanded, None)
        secret, ciphertext = key.public_key().encapsulate()
        if not hmac.compare_digest(key.decapsulate(ciphertext), secret):
            raise InvalidKey("the key is inconsistent: it cannot open what its public key sends")
        return key

    @property
    def scheme(self) -> KemName:
        """The name of the parameter set."""
        return self._scheme.name

    def public_key(self) -> KemPublicKey:
        """The key that makes ciphertexts for this one."""
        return self._public_key

    def decapsulate(self, ciphertext: Bytes, *, device: Device | None = None) -> bytes:
        """The shared secret. Only a wrong length raises: any other bad ciphertext gives a secret
        that its sender cannot know."""
        scheme, key, sent = self._scheme, self._expanded, as_bytes("the ciphertext", ciphertext)
        return confirmed(device, "shared secret", lambda on: [scheme.decapsulate(on, key, sent)])[0]
