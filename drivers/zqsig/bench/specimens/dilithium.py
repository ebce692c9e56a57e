"""Dilithium2, round 3.1. It leaves out the rejection that only hides the key."""

from collections.abc import Iterable, Sequence
from hashlib import shake_128, shake_256
from random import Random

from zqsig.bench.specimens.ring import Ring

Q, N, RANK, ETA, TAU, OMEGA, DROPPED_BITS = 8380417, 256, 4, 2, 39, 80, 13
GAMMA1, GAMMA2, W1_VALUES = 2**17, (Q - 1) // 88, 44
Z_BOUND = GAMMA1 - TAU * ETA
RING = Ring(Q, N, 1753)


def pack(polys: Iterable[Sequence[int]], bits: int) -> bytes:
    numbers = (sum(x << bits * i for i, x in enumerate(poly)) for poly in polys)
    return b"".join(number.to_bytes(N * bits // 8, "little") for number in numbers)


def matrix_row(rho: bytes, row: int) -> list[list[int]]:
    def entry(column: int) -> list[int]:
        data = shake_128(rho + bytes([column, row])).digest(3 * 2 * N)
        draws = (int.from_bytes(data[i : i + 3], "little") % 2**23 for i in range(0, len(data), 3))
        return [draw for draw in draws if draw < Q][:N]

    return [entry(column) for column in range(RANK)]


def challenge(seed: bytes) -> list[int]:
    data = shake_256(seed).digest(8 + 2 * N)
    signs, places, c = int.from_bytes(data[:8], "little"), iter(data[8:]), [0] * N
    for count, i in enumerate(range(N - TAU, N)):
        place = next(place for place in places if place <= i)
        c[i], c[place] = c[place], -1 if signs >> count & 1 else 1
    return c


def high_bits(r: int, hint: bool = False) -> int:
    high = (r + GAMMA2 - 1) // (2 * GAMMA2)
    low = r - 2 * GAMMA2 * high - (high == W1_VALUES)
    return (high + hint * (1 if low > 0 else -1)) % W1_VALUES


def make(chance: Random, message: bytes) -> tuple[bytes, bytes]:
    def vector(bound: int) -> list[list[int]]:
        return [[chance.randint(-bound, bound) for _ in range(N)] for _ in range(RANK)]

    rho, s1, s2 = chance.randbytes(32), [*map(RING.forward, vector(ETA))], vector(ETA)
    rows = [matrix_row(rho, row) for row in range(RANK)]
    t = [RING.dot([*row, [1] * N], [*s1, RING.forward(e)]) for row, e in zip(rows, s2, strict=True)]
    t1 = [[(x + 2 ** (DROPPED_BITS - 1) - 1) >> DROPPED_BITS for x in poly] for poly in t]
    key = rho + pack(t1, 10)
    minus_t1 = [RING.forward([-x << DROPPED_BITS for x in poly]) for poly in t1]
    mu = shake_256(shake_256(key).digest(32) + message).digest(64)

    while True:
        y = [*map(RING.forward, vector(Z_BOUND - 1))]
        w1 = [[*map(high_bits, RING.dot(row, y))] for row in rows]
        seed = shake_256(mu + pack(w1, 6)).digest(32)
        c = RING.forward(challenge(seed))
        z_hat = [
            [a + b * x for a, b, x in zip(mask, secret, c, strict=True)]
            for mask, secret in zip(y, s1, strict=True)
        ]
        z = [[(x + Q // 2) % Q - Q // 2 for x in RING.inverse(poly)] for poly in z_hat]
        w = [RING.dot([*row, last], [*z_hat, c]) for row, last in zip(rows, minus_t1, strict=True)]
        hints = [[i for i in range(N) if high_bits(w[k][i]) != w1[k][i]] for k in range(RANK)]
        mended = all(high_bits(w[k][i], True) == w1[k][i] for k in range(RANK) for i in hints[k])
        is_short = all(abs(x) < Z_BOUND for poly in z for x in poly)
        if mended and is_short and sum(map(len, hints)) <= OMEGA:
            return key, encode(seed, z, hints)


def encode(seed: bytes, z: Iterable[Sequence[int]], hints: Sequence[Sequence[int]]) -> bytes:
    places = bytes(place for row in hints for place in row).ljust(OMEGA, b"\0")
    totals = bytes(sum(map(len, hints[: k + 1])) for k in range(RANK))
    return seed + pack(([GAMMA1 - x for x in poly] for poly in z), 18) + places + totals
