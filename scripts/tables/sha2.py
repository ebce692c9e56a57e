"""The constants of SHA-2."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from scripts.tables.c_text import array, header, words


def primes() -> Iterator[int]:
    return (n for n in count(2) if all(n % divisor for divisor in range(2, n)))


def root_fractions(degree: int, how_many: int) -> list[int]:
    """The first 64 bits after the point of a root of each of the first primes."""
    fractions = []
    for prime in islice(primes(), how_many):
        root = 0
        for bit in reversed(range(72)):
            if (root | 1 << bit) ** degree <= prime << (64 * degree):
                root |= 1 << bit
        fractions.append(root % 2**64)
    return fractions


def sha2_tables() -> str:
    return header(
        "ZQ_SHA2_TABLES_H",
        words(
            "Fractions of the primes' cube roots.",
            "zq_sha2_round_constants",
            root_fractions(3, 80),
        ),
        words(
            "Fractions of the primes' square roots, from which every initial value comes.",
            "zq_sha2_square_roots",
            root_fractions(2, 16),
        ),
    )


def sha256_tables() -> str:
    def halves(comment: str, name: str, fractions: Sequence[int]) -> str:
        return array(comment, "uint32_t", name, [f"0x{value >> 32:08X}U" for value in fractions], 6)

    return header(
        "ZQ_SHA256_TABLES_H",
        halves("Of the primes' cube roots.", "zq_sha256_round_constants", root_fractions(3, 64)),
        halves("Of their square roots.", "zq_sha256_initial_value", root_fractions(2, 8)),
    )
