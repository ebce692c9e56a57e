"""The constants of Keccak's permutation."""

from scripts.tables.c_text import array, header, words


def keccak_round_constants() -> list[int]:
    """FIPS 202, algorithms 5 and 6: an LFSR's output, spread over bits 2^j - 1."""
    register = 1
    constants = []
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = (register << 1) ^ (0x171 if register & 0x80 else 0)
        constants.append(constant)
    return constants


def keccak_rotations() -> list[int]:
    """FIPS 202, algorithm 2."""
    rotations = [0] * 25
    x, y = 1, 0
    for t in range(24):
        rotations[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return rotations


def keccak_places() -> list[int]:
    """FIPS 202, algorithm 3."""
    return [y + 5 * ((2 * x + 3 * y) % 5) for y in range(5) for x in range(5)]


def keccak_tables() -> str:
    return header(
        "ZQ_KECCAK_TABLES_H",
        words("iota: each round's constant", "zq_keccak_iota", keccak_round_constants()),
        array("rho: how far lane x + 5y turns", "uint8_t", "zq_keccak_rho", keccak_rotations(), 5),
        array("pi: where lane x + 5y goes", "uint8_t", "zq_keccak_pi", keccak_places(), 5),
    )
