"""Rainbow and GeMSS. A random public map is mended, in a few coefficients, to fit a random
signature."""

import hashlib
from functools import reduce
from itertools import combinations_with_replacement
from operator import xor
from random import Random

_RAINBOW_VARIABLES, _RAINBOW_COLUMN_BYTES = 100, 32
_PASSES, _VARIABLES, _EQUATIONS, _COLUMN_EQUATIONS = 4, 186, 162, 160


def _times_4(a: int, b: int) -> int:
    product = (a if b & 1 else 0) ^ (a << 1 if b & 2 else 0)
    return product ^ 7 if product & 4 else product


def _times_16(a: int, b: int) -> int:
    highs = _times_4(a >> 2, b >> 2)
    high = highs ^ _times_4(a >> 2, b & 3) ^ _times_4(a & 3, b >> 2)
    return high << 2 | _times_4(a & 3, b & 3) ^ _times_4(2, highs)


def rainbow(chance: Random, message: bytes) -> tuple[bytes, bytes]:
    times = [[_times_16(a, b) for b in range(16)] for a in range(16)]
    scaled = [bytes(row[byte >> 4] << 4 | row[byte & 15] for byte in range(256)) for row in times]
    # With x[0] = 1, the first column is added as it is.
    x = [1, *(chance.randrange(16) for _ in range(_RAINBOW_VARIABLES - 1))]
    monomials = [times[a][b] for a, b in combinations_with_replacement(x, 2)][1:]
    columns = [chance.randbytes(_RAINBOW_COLUMN_BYTES) for _ in monomials]
    salt = chance.randbytes(16)
    target = hashlib.sha256(hashlib.sha256(message).digest() + salt).digest()
    terms = (column.translate(scaled[m]) for column, m in zip(columns, monomials, strict=True))
    first = reduce(xor, (int.from_bytes(term, "little") for term in (target, *terms)))
    key = first.to_bytes(_RAINBOW_COLUMN_BYTES, "little") + b"".join(columns)
    return key, bytes(a | b << 4 for a, b in zip(x[::2], x[1::2], strict=True)) + salt


def gemss(chance: Random, message: bytes) -> tuple[bytes, bytes]:
    monomials = list(combinations_with_replacement(range(_VARIABLES), 2))
    columns = {monomial: chance.getrandbits(_EQUATIONS) for monomial in monomials}
    constant = chance.getrandbits(_EQUATIONS)
    # Variable k is 1 at point k alone, so its own coefficients set that point's image.
    points = [chance.getrandbits(_VARIABLES - _PASSES) << _PASSES | 1 << k for k in range(_PASSES)]
    digest = message
    for k in reversed(range(_PASSES)):
        digest = hashlib.sha3_256(digest).digest()
        following = points[k + 1] if k + 1 < _PASSES else 0
        wanted = (following ^ int.from_bytes(digest, "little")) % 2**_EQUATIONS
        ones = [i for i in range(_VARIABLES) if points[k] >> i & 1]
        terms = (columns[monomial] for monomial in combinations_with_replacement(ones, 2))
        columns[k, k] ^= reduce(xor, terms, constant ^ wanted)

    upper = [constant, *(columns[monomial] for monomial in monomials)]
    lower = [constant, *(columns[j, i] for i in range(_VARIABLES) for j in range(i + 1))]
    key = b"".join(
        (column % 2**_COLUMN_EQUATIONS).to_bytes(_COLUMN_EQUATIONS // 8, "little")
        for column in upper
    )
    for equation in range(_COLUMN_EQUATIONS, _EQUATIONS):
        bits = "".join(str(column >> equation & 1) for column in reversed(lower))
        key += int(bits, 2).to_bytes(len(lower) // 8, "little")
    signature = points[0] % 2**_EQUATIONS
    for k, point in enumerate(points):
        signature |= point >> _EQUATIONS << _EQUATIONS + k * (_VARIABLES - _EQUATIONS)
    return key, signature.to_bytes(33, "little")
