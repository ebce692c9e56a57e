"""Key objects for key encapsulation. Like those that sign, they are immutable and checked."""

import hmac
import os
from typing import Literal

from zqsig.algorithms import RANDOM_BYTES, choose
from zqsig.arguments import Bytes, as_bytes
from zqsig.device import Device
from zqsig.errors import InvalidKey, warn
from zqsig.host import HostDevice, or_host
from zqsig.schemes import kem_named
from zqsig.schemes.kem import SEED_BYTES, Kem


class KemPublicKey:
    """Make one with `from_public_bytes` or `KemPrivateKey.public_key`."""

    def __init__(self, scheme: Kem, encoded: bytes) -> None:
        with HostDevice() as host:
            scheme.check_public_key(host, encoded)
        self._scheme = scheme
        self._encoded = encoded

    @classmethod
    def from_public_bytes(cls, scheme: str, data: Bytes) -> "KemPublicKey":
        """Raises InvalidKey for a wrong length, or a coefficient that is not below the modulus."""
        return cls(_picked(scheme), as_bytes("the key", data))

    @property
    def scheme(self) -> str:
        return self._scheme.name

    def public_bytes(self, encoding: Literal["raw"]) -> bytes:
        return choose("encoding", encoding, {"raw": self._encoded})

    def encapsulate(self, *, device: Device | None = None) -> tuple[bytes, bytes]:
        """A fresh shared secret of 32 bytes, and the ciphertext that carries it."""
        with or_host(device) as used:
            sent = self._scheme.encapsulate(used, self._encoded, os.urandom(RANDOM_BYTES))
        return sent.shared_secret, sent.ciphertext

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KemPublicKey) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._encoded)

    def __repr__(self) -> str:
        return f"<KemPublicKey {self.scheme} {self._encoded[-8:].hex()}>"


class KemPrivateKey:
    """Make one with `generate`, `from_seed_bytes` or `from_expanded_bytes`."""

    def __init__(self, public_key: KemPublicKey, expanded: bytes, seed: bytes | None) -> None:
        self._public_key = public_key
        self._forms = {"expanded": expanded} | ({} if seed is None else {"seed": seed})

    @classmethod
    def generate(cls, scheme: str, *, device: Device | None = None) -> "KemPrivateKey":
        return cls.from_seed_bytes(scheme, os.urandom(SEED_BYTES), device=device)

    @classmethod
    def from_seed_bytes(
        cls, scheme: str, seed: Bytes, *, device: Device | None = None
    ) -> "KemPrivateKey":
        """From 64 secret bytes: FIPS 203's d and z."""
        chosen, seed = _picked(scheme), as_bytes("the seed", seed)
        with or_host(device) as used:
            public, expanded = chosen.keygen(used, seed)
        return cls(KemPublicKey(chosen, public), expanded, seed)

    @classmethod
    def from_expanded_bytes(cls, scheme: str, data: Bytes) -> "KemPrivateKey":
        """Raises InvalidKey unless it passes the checks of FIPS 203, section 7.1."""
        chosen, expanded = _picked(scheme), as_bytes("the key", data)
        with HostDevice() as host:
            key = cls(KemPublicKey(chosen, chosen.public_key(host, expanded)), expanded, None)
        secret, ciphertext = key.public_key().encapsulate()
        if not hmac.compare_digest(key.decapsulate(ciphertext), secret):
            raise InvalidKey("the key is inconsistent: it cannot open what its public key sends")
        return key

    @property
    def scheme(self) -> str:
        return self._public_key.scheme

    def public_key(self) -> KemPublicKey:
        return self._public_key

    def private_bytes(
        self, encoding: Literal["raw"], form: Literal["seed", "expanded"] | None = None
    ) -> bytes:
        """The key, unencrypted. The form defaults to the seed, where the key has one."""
        if form is None:
            form = "seed" if "seed" in self._forms else "expanded"
        elif form == "seed" and form not in self._forms:
            raise ValueError("this key has no seed: it was made from its expanded form")
        return choose("encoding", encoding, {"raw": choose("form", form, self._forms)})

    def decapsulate(self, ciphertext: Bytes, *, device: Device | None = None) -> bytes:
        """The shared secret. Only a wrong length raises: any other bad ciphertext gives a secret
        that its sender cannot know."""
        scheme, ciphertext = self._public_key._scheme, as_bytes("the ciphertext", ciphertext)
        with or_host(device) as used:
            return scheme.decapsulate(used, self._forms["expanded"], ciphertext)

    def __repr__(self) -> str:
        return f"<KemPrivateKey of {self._public_key!r}>"


def _picked(name: str) -> Kem:
    scheme = kem_named(name)
    warn(scheme.notice)
    return scheme
