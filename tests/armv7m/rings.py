"""Exact arithmetic in Z_q[x] / (x^n + 1), by definition, and inputs that strain it."""

import numpy as np


def evaluate(coefficients, root, q):
    """The values at the odd powers of `root`, in bit-reversed order."""
    n = len(coefficients)
    order = (int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n))
    points = np.array([pow(root, 2 * i + 1, q) for i in order])
    values = np.zeros(n, np.int64)
    for coefficient in coefficients[::-1]:
        values = (values * points + int(coefficient)) % q
    return values


def convolve(a, b):
    full = np.append(np.convolve(a.astype(np.int64), b.astype(np.int64)), 0)
    return full[: len(a)] - full[len(a) :]


def extremes(chance, least, most, n=256, dtype=np.int32):
    """Both ends of a range in every pattern that a butterfly can add up, then random values."""
    index = np.arange(n)
    patterns = [index < 0, index >= 0, *(index >> bit & 1 for bit in range(n.bit_length() - 1))]
    patterns += [chance.integers(0, 2, n) for _ in range(2)]
    cases = [np.where(pattern, least, most) for pattern in patterns]
    cases += [chance.integers(least, most + 1, n) for _ in range(2)]
    return [case.astype(dtype) for case in cases]
