"""Encryption under a passphrase: PBES2 (RFC 8018), and the older schemes that Java still writes."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4, RC2, TripleDES
from cryptography.hazmat.primitives import ciphers, padding
from cryptography.hazmat.primitives.ciphers.algorithms import AES
from pyasn1.type import univ
from pyasn1_modules import rfc5958, rfc7292, rfc8018

from zqsig.formats import asn1, derivation
from zqsig.formats.derivation import Derivation, require, unsupported

WRITTEN_ITERATIONS = 600_000

_WHAT = "encrypted key"


class Cipher(NamedTuple):
    """In CBC mode, if it has blocks."""

    name: str
    make: Callable[[bytes], Any]
    key_bytes: int
    block_bytes: int


_AES_256 = "2.16.840.1.101.3.4.1.42"
_TRIPLE_DES = Cipher("3DES-CBC", TripleDES, 24, 8)
_DES = Cipher("DES-CBC", lambda key: TripleDES(key * 3), 8, 8)
_PBES2_CIPHERS = {
    "2.16.840.1.101.3.4.1.2": Cipher("AES-128-CBC", AES, 16, 16),
    "2.16.840.1.101.3.4.1.22": Cipher("AES-192-CBC", AES, 24, 16),
    _AES_256: Cipher("AES-256-CBC", AES, 32, 16),
    "1.2.840.113549.3.7": _TRIPLE_DES,
}
_PKCS12_CIPHERS = {
    rfc7292.pbeWithSHAAnd128BitRC4: Cipher("RC4-128", ARC4, 16, 0),
    rfc7292.pbeWithSHAAnd40BitRC4: Cipher("RC4-40", ARC4, 5, 0),
    rfc7292.pbeWithSHAAnd3_KeyTripleDES_CBC: _TRIPLE_DES,
    rfc7292.pbeWithSHAAnd2_KeyTripleDES_CBC: Cipher(
        "2-key 3DES-CBC", lambda key: TripleDES(key + key[:8]), 16, 8
    ),
    rfc7292.pbeWithSHAAnd128BitRC2_CBC: Cipher("RC2-128-CBC", RC2, 16, 8),
}
_PBES1_HASHES = {rfc8018.pbeWithMD5AndDES_CBC: "md5", rfc8018.pbeWithSHA1AndDES_CBC: "sha1"}
RC2_40 = rfc7292.pbeWithSHAAnd40BitRC2_CBC  # which the library lacks


@dataclass(frozen=True)
class Encrypted:
    """Make one with `parse`, which refuses what no passphrase could open."""

    kdf: Derivation
    cipher: Cipher
    iv: bytes  # empty if it is derived, after the key
    data: bytes

    def decrypt(self, password: bytes) -> bytes | None:
        """None if the padding is wrong. One wrong passphrase in 256 gets past that."""
        size, block = self.cipher.key_bytes, self.cipher.block_bytes
        derived = self.kdf.derive(password, size + block - len(self.iv))
        mode = ciphers.modes.CBC(self.iv or derived[size:]) if block else None
        plain = ciphers.Cipher(self.cipher.make(derived[:size]), mode).decryptor().update(self.data)
        if not block:
            return plain
        unpadder = padding.PKCS7(8 * block).unpadder()
        try:
            return unpadder.update(plain) + unpadder.finalize()
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{self.cipher.name}; {self.kdf.name}"


def parse_key(der: bytes) -> Encrypted:
    value = asn1.require(der, rfc5958.EncryptedPrivateKeyInfo(), _WHAT)
    return parse(value["encryptionAlgorithm"], bytes(value["encryptedData"]))


def parse(algorithm: Any, data: bytes) -> Encrypted:
    oid, iv = algorithm["algorithm"], b""
    if oid == rfc8018.id_PBES2:
        both = asn1.require(algorithm["parameters"], rfc8018.PBES2_params(), _WHAT)
        scheme = both["encryptionScheme"]
        if (cipher := _PBES2_CIPHERS.get(str(scheme["algorithm"]))) is None:
            raise unsupported(
                f"a cipher other than AES or 3DES in CBC mode ({scheme['algorithm']})"
            )
        iv = bytes(asn1.require(scheme["parameters"], univ.OctetString(), _WHAT))
        kdf, length = derivation.parse(both["keyDerivationFunc"])
        require(len(iv) == cipher.block_bytes and length in (None, cipher.key_bytes))
    elif oid in _PKCS12_CIPHERS or oid in _PBES1_HASHES:
        salt, count = asn1.require(
            algorithm["parameters"], rfc7292.Pkcs_12PbeParams(), _WHAT
        ).values()
        if (cipher := _PKCS12_CIPHERS.get(oid, _DES)) is _DES:
            kdf = derivation.pbkdf1(_PBES1_HASHES[oid], bytes(salt), int(count))
        else:
            kdf = derivation.pkcs12("sha1", bytes(salt), int(count), cipher.key_bytes)
    else:
        raise unsupported("40-bit RC2" if oid == RC2_40 else f"an unknown scheme ({oid})")
    require(len(data) > 0 == len(data) % (cipher.block_bytes or 1))
    return Encrypted(kdf, cipher, iv, data)


def encrypt(plain: bytes, password: bytes) -> bytes:
    """In OpenSSL's default form, with more iterations."""
    salt, iv, padder = os.urandom(16), os.urandom(16), padding.PKCS7(128).padder()
    key = hashlib.pbkdf2_hmac("sha256", password, salt, WRITTEN_ITERATIONS)
    encryptor = ciphers.Cipher(AES(key), ciphers.modes.CBC(iv)).encryptor()
    data = encryptor.update(padder.update(plain) + padder.finalize())

    def algorithm(oid: Any, kind: Any, fields: dict[str, Any] | None = None) -> dict[str, Any]:
        return {"algorithm": oid, "parameters": asn1.encode(kind, fields)}

    prf = algorithm(rfc8018.id_hmacWithSHA256, univ.Null(""))
    costs = {"salt": {"specified": salt}, "iterationCount": WRITTEN_ITERATIONS, "prf": prf}
    both = {
        "keyDerivationFunc": algorithm(rfc8018.id_PBKDF2, rfc8018.PBKDF2_params(), costs),
        "encryptionScheme": algorithm(_AES_256, univ.OctetString(iv)),
    }
    scheme = algorithm(rfc8018.id_PBES2, rfc8018.PBES2_params(), both)
    fields = {"encryptionAlgorithm": scheme, "encryptedData": data}
    return asn1.encode(rfc5958.EncryptedPrivateKeyInfo(), fields)
