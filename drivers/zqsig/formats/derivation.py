"""From a passphrase to a key, at a cost that is judged before any of it is spent."""

import hashlib
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any, NamedTuple

from pyasn1_modules import rfc7914, rfc8018

from zqsig.errors import InvalidKey
from zqsig.formats import asn1

# What a file may ask for: each limit is some seconds of a desktop's time.
MAX_ITERATIONS = 10_000_000
MAX_OLDER_ITERATIONS = 3_000_000  # whose loop is in Python, and runs up to three times
MAX_SCRYPT_WORK = 1 << 23  # N r p
MAX_SCRYPT_BYTES = 256 << 20  # 128 N r
_MAX_SCRYPT_LANES = 1024  # r p, whose cost the two limits above do not bound when N is small

# PKCS#12 tells an empty passphrase from none. To an HMAC, a zero byte is the same as either.
NO_PASSPHRASE = b"\0"

_KEY, _IV, _MAC = 1, 2, 3  # what PKCS#12's derivation is asked for
_HASHES = {  # by the identifiers of the HMAC, and of the hash itself
    oid: name
    for last, own, name in (
        (7, "1.3.14.3.2.26", "sha1"),
        (8, "2.16.840.1.101.3.4.2.4", "sha224"),
        (9, "2.16.840.1.101.3.4.2.1", "sha256"),
        (10, "2.16.840.1.101.3.4.2.2", "sha384"),
        (11, "2.16.840.1.101.3.4.2.3", "sha512"),
        (12, "2.16.840.1.101.3.4.2.5", "sha512_224"),
        (13, "2.16.840.1.101.3.4.2.6", "sha512_256"),
    )
    for oid in (f"1.2.840.113549.2.{last}", own)
}


class Derivation(NamedTuple):
    name: str
    cost: float  # as a share of its limit
    derive: Callable[[bytes, int], bytes]  # from a passphrase and a length


def parse(algorithm: Any) -> tuple[Derivation, int | None]:
    """PBKDF2 or scrypt, and the key's length if the file states one."""
    oid = algorithm["algorithm"]
    if oid not in (rfc8018.id_PBKDF2, rfc7914.id_scrypt):
        raise unsupported(f"a key derivation other than PBKDF2 or scrypt ({oid})")
    is_scrypt = oid == rfc7914.id_scrypt
    kind = rfc7914.Scrypt_params() if is_scrypt else rfc8018.PBKDF2_params()
    value = asn1.require(algorithm["parameters"], kind, "encrypted key")
    length = int(value["keyLength"]) if value["keyLength"].isValue else None
    return _scrypt(value) if is_scrypt else _pbkdf2(value), length


def hash_of(algorithm: Any) -> str:
    if (oid := str(algorithm["algorithm"])) not in _HASHES:
        raise unsupported(f"a hash other than SHA-1 or SHA-2 ({oid})")
    return _HASHES[oid]


def pbkdf1(hash: str, salt: bytes, count: int) -> Derivation:
    def derive(password: bytes, length: int) -> bytes:
        return _iterated(hash, password + salt, count)[:length]

    return _counted("PBKDF1", hash, count, MAX_OLDER_ITERATIONS, derive)


def pkcs12(hash: str, salt: bytes, count: int, key_bytes: int = 0) -> Derivation:
    """RFC 7292, appendix B, which no library offers: a key and then an IV, or else a MAC's key."""
    block = hashlib.new(hash).block_size

    def repeated(data: bytes, length: int) -> bytes:
        return bytes(islice(cycle(data), length + -length % block))

    def stream(purpose: int, text: bytes, length: int) -> bytes:
        state, made = repeated(salt, len(salt)) + repeated(text, len(text)), b""
        while len(made) < length:
            made += (digest := _iterated(hash, bytes([purpose]) * block + state, count))
            step = int.from_bytes(repeated(digest, block), "big") + 1
            parts = (
                int.from_bytes(state[i : i + block], "big") for i in range(0, len(state), block)
            )
            state = b"".join(((part + step) % 256**block).to_bytes(block, "big") for part in parts)
        return made[:length]

    def derive(password: bytes, length: int) -> bytes:
        text = f"{password.decode(errors='replace')}\0".encode("utf-16-be")
        text = b"" if password == NO_PASSPHRASE else text
        if not key_bytes:
            return stream(_MAC, text, length)
        return stream(_KEY, text, key_bytes) + stream(_IV, text, length - key_bytes)

    return _counted("PKCS#12's derivation", hash, count, MAX_OLDER_ITERATIONS, derive)


def require(is_sound: bool) -> None:
    if not is_sound:
        raise InvalidKey("the encrypted key is damaged")


def unsupported(what: str) -> InvalidKey:
    return InvalidKey(
        f"the key is encrypted with {what}; `openssl pkcs8 -topk8 -v2 aes-256-cbc` converts it"
    )


def _pbkdf2(value: Any) -> Derivation:
    require(value["salt"].getName() == "specified")
    salt, count = bytes(value["salt"]["specified"]), int(value["iterationCount"])
    hash = hash_of(value["prf"])

    def derive(password: bytes, length: int) -> bytes:
        return hashlib.pbkdf2_hmac(hash, password, salt, count, length)

    return _counted("PBKDF2", hash, count, MAX_ITERATIONS, derive)


def _scrypt(value: Any) -> Derivation:
    n, r, p = (int(value[place]) for place in (1, 2, 3))
    require(n > 1 and n.bit_count() == 1)
    if (
        max(n, r, p) > MAX_SCRYPT_WORK  # first, as products of huge numbers are slow
        or r * p > _MAX_SCRYPT_LANES
        or n * r * p > MAX_SCRYPT_WORK
        or 128 * n * r > MAX_SCRYPT_BYTES
    ):
        raise InvalidKey("its scrypt asks for too much time or memory")
    name, salt = f"scrypt with N={n}, r={r}, p={p}", bytes(value["salt"])

    def derive(password: bytes, length: int) -> bytes:
        costs = {"n": n, "r": r, "p": p, "maxmem": 2 * MAX_SCRYPT_BYTES}
        try:
            return hashlib.scrypt(password, salt=salt, dklen=length, **costs)
        except (ValueError, MemoryError):
            raise InvalidKey(f"this machine cannot compute {name}") from None

    return Derivation(name, n * r * p / MAX_SCRYPT_WORK, derive)


def _counted(
    name: str, hash: str, count: int, limit: int, derive: Callable[[bytes, int], bytes]
) -> Derivation:
    require(count > 0)
    if count > limit:
        raise InvalidKey(f"{name} is asked for more than {limit} iterations")
    name = f"{name} with {hash.upper().replace('_', '/')}, {count} iterations"
    return Derivation(name, count / limit, derive)


def _iterated(hash: str, data: bytes, count: int) -> bytes:
    blank = hashlib.new(hash)
    for _ in range(count):
        (state := blank.copy()).update(data)
        data = state.digest()
    return data
