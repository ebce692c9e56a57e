"""Keys with one valid signature each, for the schemes that zqsig only verifies.

These are not signers, and what they make protects nothing: most fit the key to the signature. But
to a verifier each looks, and costs, as a real one does.
"""

import hashlib
from random import Random

from zqsig.bench.specimens import dilithium, falcon, hash_based, multivariate
from zqsig.core.messages import Form, Framing
from zqsig.device.host import HostDevice
from zqsig.schemes import scheme_named

_HASH_ARC = bytes.fromhex("06096086480165030402")


def make(
    name: str, seed: bytes, message: bytes, framing: Framing, random: bytes
) -> tuple[bytes, bytes]:
    """A public key and a signature."""
    family, _, size = name.partition("-")
    if family == "ml":
        with HostDevice() as host:
            scheme = scheme_named(name)
            keys = scheme.keygen(host, seed)
            signed = scheme.sign(host, keys.private_key, [message], framing, random)
        return keys.public_key, signed.signature
    chance = Random(hashlib.sha256(seed + random).digest())
    if family == "falcon":
        return falcon.make(int(size), chance, message)
    if family in ("slh", "sphincs"):
        framed = _framed(message, framing) if family == "slh" else message
        return hash_based.make(name, chance, framed)
    makers = {
        "dilithium2": dilithium.make,
        "rainbow": multivariate.rainbow,
        "gemss": multivariate.gemss,
    }
    return makers[family](chance, message)


def _framed(message: bytes, framing: Framing) -> bytes:
    """FIPS 205's M'."""
    if framing.form is Form.INTERNAL:
        return message
    if framing.hash is not None:
        with HostDevice() as host:
            message = _HASH_ARC + bytes([framing.hash.code]) + host.digest(framing.hash, [message])
    return bytes([framing.form, len(framing.context)]) + framing.context + message
