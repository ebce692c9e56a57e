"""Fields of a few bits in a string of words, the least significant bit first."""

from collections.abc import Iterator, Sequence
from math import gcd

from scripts.armv7m.listing import Listing


def period(bits: int) -> int:
    """The fewest fields that fill whole words."""
    return 32 // gcd(32, bits)


def extract(out: Listing, field: str, words: Sequence[str], first_bit: int, bits: int) -> None:
    index, shift = divmod(first_bit, 32)
    if shift + bits <= 32:
        out(f"ubfx {field}, {words[index]}, #{shift}, #{bits}")
    else:
        out(f"lsr {field}, {words[index]}, #{shift}")
        out(f"bfi {field}, {words[index + 1]}, #{32 - shift}, #{shift + bits - 32}")


def read(
    out: Listing, base: str, bits: int, count: int, field: str, spare: Sequence[str]
) -> Iterator[int]:
    """Put each of `count` fields into `field` in turn, and move `base` past them."""
    total = bits * count // 32
    words = [spare[i % len(spare)] for i in range(total)]
    loaded = 0
    for index in range(count):
        first_bit = bits * index
        if (first_bit + bits - 1) // 32 >= loaded:
            fresh = range(loaded, min(total, first_bit // 32 + len(spare)))
            out(*(f"load_word {words[i]}, {base}, {4 * i}, {field}" for i in fresh))
            loaded = fresh.stop
        extract(out, field, words, first_bit, bits)
        yield index
    out(f"add {base}, {base}, #{4 * total}")


def write(
    out: Listing, base: str, bits: int, index: int, field: str, word: str, spare: str
) -> None:
    """Append field number `index`, which must fit its bits. `word` gathers them."""
    place, shift = divmod(bits * index, 32)
    out(f"orr {word}, {word}, {field}, lsl #{shift}" if shift else f"mov {word}, {field}")
    if shift + bits >= 32:
        out(f"store_word {word}, {base}, {4 * place}, {spare}")
    if shift + bits > 32:
        out(f"lsr {word}, {field}, #{32 - shift}")
