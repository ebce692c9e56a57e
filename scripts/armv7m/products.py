"""Sums of coefficient-wise products mod 8380417, with one Montgomery reduction for each sum."""

from collections.abc import Iterator, Sequence

from scripts.armv7m.listing import Listing
from scripts.tables.mldsa import MONTGOMERY, Q

Q_INVERSE = pow(Q, -1, MONTGOMERY)
OUT, END, INVERSE = "r0", "r3", "lr"
BASES = (("r1", "r2"), ("r11", "r12"))  # of a and b: an offset reaches only four polynomials


class LongSum:
    """A 64-bit sum, by long multiplies."""

    low, high, modulus = "r4", "r5", "r10"
    pairs: Sequence[tuple[str, str]] = (("r6", "r7"), ("r8", "r9"))
    first_pairs: Sequence[tuple[str, str]] = ((low, high), *pairs)

    def start(self, out: Listing) -> None:
        out(f"constant {self.modulus}, {Q}", f"constant {INVERSE}, {-Q_INVERSE}")

    def add(self, out: Listing, a: str, b: str, first: bool) -> None:
        out(f"{'smull' if first else 'smlal'} {self.low}, {self.high}, {a}, {b}")

    def reduce(self, out: Listing) -> str:
        out(f"mul r6, {self.low}, {INVERSE}", f"smlal {self.low}, {self.high}, r6, {self.modulus}")
        return self.high


class ShortSum(LongSum):
    """The same without long multiplies, from each factor and its top part, a1 = a >> 14.

    The low word of the sum is exact. The sums of a1 b1 and of a1 b + a b1 give its bits from 28
    on, short by under 9. That is close enough to round to the reduced value, which is an integer.
    """

    middle = "r10"
    pairs = first_pairs = (("r6", "r7"),)

    def start(self, out: Listing) -> None:
        out(f"constant {INVERSE}, {Q_INVERSE}")

    def add(self, out: Listing, a: str, b: str, first: bool) -> None:
        out(f"asr r8, {a}, #14", f"asr r9, {b}, #14")
        for total, x, y in ((self.low, a, b), (self.high, "r8", "r9"), (self.middle, "r8", b)):
            out(f"mul {total}, {x}, {y}" if first else f"mla {total}, {x}, {y}, {total}")
        out(f"mla {self.middle}, {a}, r9, {self.middle}")

    def reduce(self, out: Listing) -> str:
        low, high, middle = self.low, self.high, self.middle
        out(f"sub {middle}, {middle}, {high}, lsl #15", f"add {high}, {high}, {middle}, asr #14")
        out(f"mul {low}, {low}, {INVERSE}")  # times q / 2^28 = 2^-5 - 2^-15 + 2^-28:
        out(f"sub {high}, {high}, {low}, asr #5", f"add {high}, {high}, {low}, asr #15")
        out(
            f"sub {high}, {high}, {low}, asr #28",
            f"add {high}, {high}, #10",
            f"asr {high}, {high}, #4",
        )
        return high


def _runs(total: LongSum, count: int) -> Iterator[list[tuple[int, tuple[str, str]]]]:
    """The terms whose factors are loaded together. The pointers move on with terms 4 and 0."""
    terms, pairs = list(reversed(range(count))), total.first_pairs
    while terms:
        yield list(zip(terms, pairs, strict=False))
        terms, pairs = terms[len(pairs) :], total.pairs


def _sum(out: Listing, total: LongSum, count: int) -> str:
    for run in _runs(total, count):
        for term, pair in run:
            for register, base in zip(pair, BASES[term // 4], strict=True):
                out(
                    f"ldr {register}, "
                    + (f"[{base}, #{term % 4 * 1024}]" if term % 4 else f"[{base}], #4")
                )
        for term, pair in run:
            total.add(out, *pair, first=term == count - 1)
    return total.reduce(out)


def _dot(out: Listing, names: Sequence[str], total: LongSum) -> None:
    with out.function(*names):
        total.start(out)
        out(*(f"add {far}, {near}, #4096" for near, far in zip(*BASES, strict=True)))
        out("sub r4, r3, #1", f"add {END}, {OUT}, #1024", "tbh [pc, r4, lsl #1]", "10:")
        out(".hword " + ", ".join(f"({count}f - 10b) / 2" for count in range(1, 9)))
        for count in range(1, 9):
            out(".balign 4", f"{count}:")
            for _ in range(2 if count == 1 else 1):
                out(f"str {_sum(out, total, count)}, [{OUT}], #4")
            out(f"cmp {OUT}, {END}", f"bne {count}b", *(["b 9f"] if count < 8 else []))
        out("9:")


def generate() -> str:
    out = Listing(__name__, "ZQ_ARMV7M")
    out("#if ZQ_M4")
    _dot(out, ["zq_mldsa_dot", "zq_mldsa_dot_public"], LongSum())
    out("#else")
    _dot(out, ["zq_mldsa_dot"], ShortSum())
    _dot(out, ["zq_mldsa_dot_public"], LongSum())
    out("#endif")
    return out.text()
