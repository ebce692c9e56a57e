"""Falcon. The message's point c does not depend on the key, so h = (c - s1) / s2 fits any s."""

from collections.abc import Sequence
from hashlib import shake_256
from random import Random

from zqsig.bench.specimens.ring import Ring

Q, NONCE_BYTES = 12289, 40
SIGMA = {512: 165.7, 1024: 168.4}
NORM_BOUND = {512: 34034726, 1024: 70265242}


def make(n: int, chance: Random, message: bytes) -> tuple[bytes, bytes]:
    nonce = chance.randbytes(NONCE_BYTES)
    while True:
        s = [round(chance.gauss(0, SIGMA[n])) for _ in range(2 * n)]
        key = fitted_key(nonce + message, s[:n], s[n:])
        if key is not None and sum(x * x for x in s) <= NORM_BOUND[n]:
            return key, encode(nonce, s[n:])


def fitted_key(hashed: bytes, s1: Sequence[int], s2: Sequence[int]) -> bytes | None:
    """None if s2 has no inverse."""
    n = len(s1)
    ring = Ring(Q, n, pow(7, 1024 // n))
    data = shake_256(hashed).digest(4 * n)
    draws = (int.from_bytes(data[i : i + 2], "big") for i in range(0, len(data), 2))
    c = [draw for draw in draws if draw < 5 * Q][:n]
    divisor = ring.forward(s2)
    if 0 in divisor:
        return None
    difference = ring.forward([a - b for a, b in zip(c, s1, strict=True)])
    h = ring.dot([difference], [[pow(x, -1, Q) for x in divisor]])
    return bytes([n.bit_length() - 1]) + from_bits("".join(f"{x:014b}" for x in h))


def compressed(s2: Sequence[int]) -> str:
    return "".join(f"{x < 0:d}{abs(x) % 128:07b}{'0' * (abs(x) // 128)}1" for x in s2)


def encode(nonce: bytes, s2: Sequence[int]) -> bytes:
    return bytes([0x30 + len(s2).bit_length() - 1]) + nonce + from_bits(compressed(s2))


def from_bits(bits: str) -> bytes:
    return bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))
