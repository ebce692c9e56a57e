"""GLP-I from its definition, with whole products and division. It shares only a with the C."""

import hashlib

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from scripts.tables.glp import A_VALUES

N, P, K, L, PSI = 512, 8383489, 16384, 16352, 42205
HALF, STEP = (P - 1) // 2, 2 * L + 1

_POWERS = np.array([pow(PSI, -exponent, P) for exponent in range(2 * N)])
# Row j gives N times coefficient j, from the values at the odd powers of PSI.
INTERPOLATION = _POWERS[np.outer(np.arange(N), 2 * np.arange(N) + 1) % (2 * N)]
A = INTERPOLATION @ np.array(A_VALUES) % P * pow(N, -1, P) % P


def times(f, g):
    whole = np.append(np.convolve(np.asarray(f, np.int64), np.asarray(g, np.int64)), 0)
    return whole[:N] - whole[N:]


def centre(x):
    return (np.asarray(x, np.int64) + HALF) % P - HALF


def high(x):
    return (centre(x) + L) // STEP


def oracle(u, message):
    return hashlib.sha512(high(u).astype(np.uint8).tobytes() + message).digest()[:20]


def challenge(digest):
    c, bits = np.zeros(N, np.int64), int.from_bytes(digest, "little")
    for i in range(32):
        e = bits >> 5 * i & 31
        c[16 * i + e % 16] = 1 if e < 16 else -1
    return c


def codes_for(u, z2):
    x = centre(np.asarray(u, np.int64) - z2)
    low = x - STEP * high(x) + z2
    return np.select([abs(x) > HALF - L, low > L, low < -L], [3, 1, 2])


def pack_pairs(values):
    return (np.reshape(values, (-1, 4)) @ [1, 4, 16, 64]).astype(np.uint8).tobytes()


def unpack_pairs(data):
    return (np.frombuffer(data, np.uint8)[:, None] >> np.array([0, 2, 4, 6]) & 3).ravel()


def pack_public(t):
    return b"".join(int(value).to_bytes(3, "little") for value in t)


def pack_signature(digest, z1, codes, exceptions):
    z1, slots = (np.array(v, "<i2").tobytes() for v in (z1, [*exceptions, *[0] * 6][:6]))
    return digest + z1 + pack_pairs(codes) + slots


def stream(key, number):
    counter_and_nonce = bytes(4) + number.to_bytes(4, "little") + b"zqsigGLP"
    return Cipher(algorithms.ChaCha20(key, counter_and_nonce), None).encryptor().update(bytes(2048))


def secret(private_key):
    return (1 - unpack_pairs(private_key)).reshape(2, N)


def public_key(private_key):
    s1, s2 = secret(private_key)
    return pack_public((times(A, s1) + s2) % P)


def keygen(seed):
    """The keys, and how many draws were discarded."""
    for draw in range(32):
        halves = np.frombuffer(stream(seed, draw), "<u2")
        if halves.max() < 0xFFFF:
            private_key = pack_pairs(halves % 3)
            return (public_key(private_key), private_key), draw
    raise AssertionError("every draw was discarded")


def sign(private_key, message, random):
    """The signature, and why each earlier attempt was rejected."""
    label = b"zqsig GLP-I masks".ljust(96, b"\0")
    key = hashlib.sha512(label + private_key + random + message).digest()[:32]
    s, reasons = secret(private_key), []
    for attempt in range(1024):
        words = np.frombuffer(stream(key, 2 * attempt) + stream(key, 2 * attempt + 1), "<u4")
        y = (words.astype(np.int64) % (2 * K + 1) - K).reshape(2, N)
        u = times(A, y[0]) + y[1]
        digest = oracle(u, message)
        z1, z2 = (y[half] + times(s[half], challenge(digest)) for half in (0, 1))
        codes = codes_for(u, z2)
        failed = {"mask": words.max() >= 4294967292, "z1": abs(z1).max() > L}
        failed |= {"z2": abs(z2).max() > L, "exceptions": (codes == 3).sum() > 6}
        if not any(failed.values()):
            return pack_signature(digest, z1, codes, z2[codes == 3]), reasons
        reasons.append(next(reason for reason in failed if failed[reason]))
    raise AssertionError("every attempt was rejected")


def fitted(message, z1=None, exceptions=None):
    """Meets the hash equation under the key t = 0, whatever the values, which are given by place.

    Only the check of a bound or a count can refuse it, and no change to its hash alters u.
    """
    rng = np.random.default_rng(0)
    response, codes = rng.integers(-L, L + 1, N), rng.integers(0, 3, N)
    z2 = np.array([0, L, -L])[codes]
    for place, value in (z1 or {}).items():
        response[place] = value
    for place, value in (exceptions or {}).items():
        codes[place], z2[place] = 3, value
    digest = oracle(times(A, response) + z2, message)
    return pack_signature(digest, response, codes, z2[codes == 3])
