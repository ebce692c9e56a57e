"""A private key under a passphrase: PKCS#8's EncryptedPrivateKeyInfo with PBES2 (RFC 8018)."""

import hashlib
import importlib
import os
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

from pyasn1.type import univ

from zqsig.errors import InvalidKey
from zqsig.formats import asn1

# What a file may ask for: each limit is some seconds of a desktop's time.
MAX_ITERATIONS = 10_000_000
MAX_SCRYPT_WORK = 1 << 23  # N r p
MAX_SCRYPT_BYTES = 256 << 20  # 128 N r
_MAX_SCRYPT_LANES = 1024  # r p, whose cost the two limits above do not bound when N is small

WRITTEN_ITERATIONS = 600_000
_SALT_BYTES = 16

_PBES2, _PBKDF2, _SCRYPT = (
    "1.2.840.113549.1.5.13",
    "1.2.840.113549.1.5.12",
    "1.3.6.1.4.1.11591.4.11",
)
_HMAC_SHA1, _HMAC_SHA256 = "1.2.840.113549.2.7", "1.2.840.113549.2.9"
_AES_256 = "2.16.840.1.101.3.4.1.42"
_NULL = b"\x05\x00"


class _Cipher(NamedTuple):
    """In CBC mode."""

    name: str
    module: str
    key_bytes: int
    block_bytes: int


_CIPHERS = {
    "2.16.840.1.101.3.4.1.2": _Cipher("AES-128-CBC", "AES", 16, 16),
    "2.16.840.1.101.3.4.1.22": _Cipher("AES-192-CBC", "AES", 24, 16),
    _AES_256: _Cipher("AES-256-CBC", "AES", 32, 16),
    "1.2.840.113549.3.7": _Cipher("3DES-CBC", "DES3", 24, 8),
}
_HMAC_HASHES = {
    _HMAC_SHA1: "sha1",
    "1.2.840.113549.2.8": "sha224",
    _HMAC_SHA256: "sha256",
    "1.2.840.113549.2.10": "sha384",
    "1.2.840.113549.2.11": "sha512",
    "1.2.840.113549.2.12": "sha512_224",
    "1.2.840.113549.2.13": "sha512_256",
}

ENCRYPTED_KEY = asn1.sequence({"algorithm": asn1.ALGORITHM, "data": univ.OctetString()})
_PBES2_PARAMETERS = asn1.sequence(
    {
        "kdf": asn1.ALGORITHM,
        "cipher": asn1.ALGORITHM,
    }
)
_PBKDF2_PARAMETERS = asn1.sequence(
    {
        "salt": univ.OctetString(),
        "iterations": univ.Integer(),
        "length?": univ.Integer(),
        "prf?": asn1.ALGORITHM,
    }
)
_SCRYPT_PARAMETERS = asn1.sequence(  # RFC 7914
    {
        "salt": univ.OctetString(),
        **{name: univ.Integer() for name in ("n", "r", "p", "length?")},
    }
)
_IV = asn1.choice({"iv": univ.OctetString()})


class _Pbkdf2(NamedTuple):
    salt: bytes
    iterations: int
    hash: str

    def derive(self, password: bytes, length: int) -> bytes:
        return hashlib.pbkdf2_hmac(self.hash, password, self.salt, self.iterations, length)

    def __str__(self) -> str:
        return f"PBKDF2 with {self.hash.upper().replace('_', '/')}, {self.iterations} iterations"


class _Scrypt(NamedTuple):
    salt: bytes
    n: int
    r: int
    p: int

    def derive(self, password: bytes, length: int) -> bytes:
        costs = {"n": self.n, "r": self.r, "p": self.p, "maxmem": 2 * MAX_SCRYPT_BYTES}
        return hashlib.scrypt(password, salt=self.salt, dklen=length, **costs)

    def __str__(self) -> str:
        return f"scrypt with N={self.n}, r={self.r}, p={self.p}"


@dataclass(frozen=True)
class Encrypted:
    """Make one with `parse`, which refuses what no passphrase could open."""

    kdf: _Pbkdf2 | _Scrypt
    cipher: _Cipher
    iv: bytes
    data: bytes

    def decrypt(self, password: bytes) -> bytes | None:
        """None if the padding is wrong. One wrong passphrase in 256 gets past that."""
        module = _module(self.cipher)
        try:
            key = self.kdf.derive(password, self.cipher.key_bytes)
        except (ValueError, MemoryError):
            raise InvalidKey(f"this machine cannot compute {self.kdf}") from None
        plain: bytes = module.new(key, module.MODE_CBC, self.iv).decrypt(self.data)
        padding = plain[-1:] * plain[-1]
        is_padded = 0 < len(padding) <= self.cipher.block_bytes and plain.endswith(padding)
        return plain.removesuffix(padding) if is_padded else None

    def __str__(self) -> str:
        return f"{self.cipher.name}; {self.kdf}"


def parse(der: bytes) -> Encrypted:
    outer = _parsed(der, ENCRYPTED_KEY)
    oid, parameters = asn1.algorithm(outer["algorithm"])
    if oid != _PBES2:
        raise _unsupported(f"a scheme other than PBES2 ({oid})")
    pbes2 = _parsed(parameters, _PBES2_PARAMETERS)
    oid, parameters = asn1.algorithm(pbes2["cipher"])
    if oid not in _CIPHERS:
        raise _unsupported(f"a cipher other than AES or 3DES in CBC mode ({oid})")
    cipher, iv, data = _CIPHERS[oid], bytes(_parsed(parameters, _IV)["iv"]), bytes(outer["data"])
    _require(len(iv) == cipher.block_bytes and len(data) > 0 == len(data) % cipher.block_bytes)
    return Encrypted(_kdf(*asn1.algorithm(pbes2["kdf"]), cipher.key_bytes), cipher, iv, data)


def encrypt(plain: bytes, password: bytes) -> bytes:
    """In OpenSSL's default form, with more iterations."""
    cipher = _CIPHERS[_AES_256]
    module = _module(cipher)
    kdf = _Pbkdf2(os.urandom(_SALT_BYTES), WRITTEN_ITERATIONS, _HMAC_HASHES[_HMAC_SHA256])
    key, iv = kdf.derive(password, cipher.key_bytes), os.urandom(cipher.block_bytes)
    missing = cipher.block_bytes - len(plain) % cipher.block_bytes
    data = module.new(key, module.MODE_CBC, iv).encrypt(plain + bytes([missing]) * missing)

    prf = {"oid": _HMAC_SHA256, "parameters": _NULL}
    pbkdf2 = {"salt": kdf.salt, "iterations": kdf.iterations, "prf": prf}
    pbes2 = {
        "kdf": {"oid": _PBKDF2, "parameters": asn1.encode(_PBKDF2_PARAMETERS, pbkdf2)},
        "cipher": {"oid": _AES_256, "parameters": asn1.encode(_IV, {"iv": iv})},
    }
    algorithm = {"oid": _PBES2, "parameters": asn1.encode(_PBES2_PARAMETERS, pbes2)}
    return asn1.encode(ENCRYPTED_KEY, {"algorithm": algorithm, "data": data})


def _kdf(oid: str, parameters: bytes | None, key_bytes: int) -> _Pbkdf2 | _Scrypt:
    if oid not in (_PBKDF2, _SCRYPT):
        raise _unsupported(f"a key derivation other than PBKDF2 or scrypt ({oid})")
    value = _parsed(parameters, _PBKDF2_PARAMETERS if oid == _PBKDF2 else _SCRYPT_PARAMETERS)
    _require(not value["length"].isValue or value["length"] == key_bytes)
    return _pbkdf2(value) if oid == _PBKDF2 else _scrypt(value)


def _pbkdf2(value: Any) -> _Pbkdf2:
    prf = str(value["prf"]["oid"]) if value["prf"].isValue else _HMAC_SHA1
    if prf not in _HMAC_HASHES:
        raise _unsupported(f"a hash other than SHA-1 or SHA-2 ({prf})")
    iterations = int(value["iterations"])
    _require(iterations > 0)
    if iterations > MAX_ITERATIONS:
        raise InvalidKey(f"its PBKDF2 asks for more than {MAX_ITERATIONS} iterations")
    return _Pbkdf2(bytes(value["salt"]), iterations, _HMAC_HASHES[prf])


def _scrypt(value: Any) -> _Scrypt:
    n, r, p = (int(value[name]) for name in "nrp")
    _require(n > 1 and n.bit_count() == 1 and r > 0 and p > 0)
    if (
        max(n, r, p) > MAX_SCRYPT_WORK  # first, as products of huge numbers are slow
        or r * p > _MAX_SCRYPT_LANES
        or n * r * p > MAX_SCRYPT_WORK
        or 128 * n * r > MAX_SCRYPT_BYTES
    ):
        raise InvalidKey("its scrypt asks for too much time or memory")
    return _Scrypt(bytes(value["salt"]), n, r, p)


def _module(cipher: _Cipher) -> ModuleType:
    try:
        return importlib.import_module(f"Cryptodome.Cipher.{cipher.module}")
    except ImportError:
        raise ValueError(
            "a passphrase needs PyCryptodome: install zqsig with its extra, [passphrase]"
        ) from None


def _parsed(der: bytes | None, kind: Any) -> Any:
    value = asn1.parse(der or b"", kind)
    _require(value is not None)
    return value


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise InvalidKey("the encrypted key is damaged")


def _unsupported(what: str) -> InvalidKey:
    return InvalidKey(
        f"the key is encrypted with {what}; `openssl pkcs8 -topk8 -v2 aes-256-cbc` converts it"
    )
