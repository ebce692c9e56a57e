"""ML-DSA's transforms on the Cortex-M3, by Barrett products: a b - t q, for t near a b / q.

For public data, t is the high word of a long multiply, and the product lies in (-q/4, 5q/4).

For secrets, t comes from 32-bit multiplies. Write a = a1 2^15 + a0 and b 2^30 / q = B1 2^15 + B0.
Then t = a1 B1 + ((a0 B1 + a1 B0) >> 15). The middle sum fits a word, and mod 2^32 it equals
a B1 + a1 (B0 - B1 2^15), so a0 is never formed. The product lies in (-q/2, 3q/2), wider on each
side by q |a| / 2^31.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from scripts.armv7m.listing import Listing
from scripts.armv7m.passes import (
    DATA,
    MODULUS,
    SAVED_TWIDDLES,
    SPARE,
    TWIDDLES,
    Pass,
    Store,
    blocks,
    transform,
)
from scripts.tables.mldsa import MONTGOMERY, Q, centred

SCALE = MONTGOMERY * pow(256, -1, Q)
CONSTANTS = ("r8", "r9", "r10", "r11", "r12", "lr")
W, U, V, SCALED_W, SCALE_ALONE = range(5)  # a block's twiddles; only the last block has five


def _rounded(b: int, bits: int) -> int:
    return (2 * (b << bits) + Q) // (2 * Q)


@dataclass(frozen=True)
class Multiplier:
    """`resident` twiddles stay in registers through a block. Others are loaded for each use."""

    public: bool
    resident: bool = False

    @property
    def words(self) -> int:
        return 2 if self.public else 3

    def row(self, twiddles: Sequence[int]) -> list[int]:
        row = []
        for b in map(centred, twiddles):
            high, low = divmod(_rounded(b, 30) + 2**14, 2**15)
            row += [b, _rounded(b, 32)] if self.public else [b, high, low - 2**14 - (high << 15)]
        return row

    def _registers(self, twiddle: int) -> Sequence[str]:
        first = self.words * twiddle if self.resident else 0
        return CONSTANTS[first : first + self.words]

    def loads(self, twiddle: int) -> list[str]:
        places = enumerate(self._registers(twiddle), self.words * twiddle)
        return [f"ldr {register}, [{TWIDDLES}, #{4 * place}]" for place, register in places]

    def fetch(self, out: Listing, twiddle: int) -> None:
        if not self.resident:
            out(*self.loads(twiddle))

    def multiply(self, out: Listing, a: str, twiddle: int, spare: str) -> None:
        other = TWIDDLES if self.resident else CONSTANTS[-1]
        if self.public:
            b, fraction = self._registers(twiddle)
            out(f"smull {other}, {spare}, {a}, {fraction}")
        else:
            b, high, middle = self._registers(twiddle)
            out(f"asr {spare}, {a}, #15", f"mul {other}, {a}, {high}")
            out(f"mla {other}, {spare}, {middle}, {other}", f"mul {spare}, {spare}, {high}")
            out(f"add {spare}, {spare}, {other}, asr #15")
        out(f"mul {a}, {a}, {b}", f"mls {a}, {spare}, {MODULUS}, {a}")

    def pass_(self, stride: int, inverse: bool, setup: Sequence[str] = ()) -> Pass:
        group = partial(_inverse_group if inverse else _forward_group, self, stride)
        step = f"{'sub' if inverse else 'add'} {TWIDDLES}, {TWIDDLES}, #{12 * self.words}"
        if not self.resident:
            return Pass(stride, group, (), self.loads(V if inverse else W), [step], setup=setup)
        start = [
            *self.loads(W),
            *self.loads(U),
            *self.loads(V),
            step,
            f"str {TWIDDLES}, {SAVED_TWIDDLES}",
        ]
        return Pass(stride, group, start, (), [f"ldr {TWIDDLES}, {SAVED_TWIDDLES}"], setup=setup)


def _forward_group(multiplier: Multiplier, stride: int, out: Listing, store: Store) -> None:
    x, spare = list(DATA), SPARE
    if stride == 1:
        # Each output is x0 and two products, so this brings them all below 4.2 q.
        out(f"asr {spare}, {x[0]}, #23", f"mls {x[0]}, {spare}, {MODULUS}, {x[0]}")
    for i, j, twiddle in ((0, 2, W), (1, 3, W), (0, 1, U), (2, 3, V)):
        if twiddle != W:
            multiplier.fetch(out, twiddle)
        multiplier.multiply(out, x[j], twiddle, spare)
        out(f"sub {spare}, {x[i]}, {x[j]}", f"add {x[i]}, {x[i]}, {x[j]}")
        x[j], spare = spare, x[j]
    for index, register in enumerate(x):
        store(register, index)


def _inverse_group(multiplier: Multiplier, stride: int, out: Listing, store: Store) -> None:
    """No output exceeds the sum of the inputs' bounds, so all stay below 256 q < 2^31."""
    x, spare = list(DATA), SPARE
    last = stride == 64  # its u and v carry the scale, which leaves x0 and x2 to be scaled
    for i, j, twiddle in ((0, 1, V), (2, 3, U), (1, 3, W), (0, 2, SCALED_W if last else W)):
        if (i, j) != (0, 1) and (twiddle, i) != (W, 0):
            multiplier.fetch(out, twiddle)
        out(f"sub {spare}, {x[j]}, {x[i]}", f"add {x[i]}, {x[i]}, {x[j]}")
        x[j], spare = spare, x[j]
        multiplier.multiply(out, x[j], twiddle, spare)
    if last:
        multiplier.fetch(out, SCALE_ALONE)
        multiplier.multiply(out, x[0], SCALE_ALONE, spare)
    for index, register in enumerate(x):
        if last:
            out(f"add {spare}, {register}, #1 << 22", f"asr {spare}, {spare}, #23")
            out(f"mls {register}, {spare}, {MODULUS}, {register}")
            out(
                f"and {spare}, {MODULUS}, {register}, asr #31",
                f"add {register}, {register}, {spare}",
            )
        store(register, index)


def _transforms(out: Listing, public: bool) -> None:
    suffix = "_public" if public else ""
    loading, best = Multiplier(public), Multiplier(public, resident=public)

    first = [f"ldr {TWIDDLES}, =twiddles{suffix}"]
    passes = [
        best.pass_(64, False, first),
        best.pass_(16, False),
        best.pass_(4, False),
        loading.pass_(1, False),
    ]
    transform(out, [f"zq_mldsa_ntt{suffix}"], passes, unrolled=4)

    final = [f"ldr {TWIDDLES}, =twiddles{suffix} + 84 * {12 * best.words}"]
    scaled = [f"ldr {TWIDDLES}, =scaled_twiddles{suffix}"]
    passes = [
        loading.pass_(1, True, final),
        best.pass_(4, True),
        best.pass_(16, True),
        loading.pass_(64, True, scaled),
    ]
    transform(out, [f"zq_mldsa_inverse_ntt{suffix}"], passes, unrolled=4)

    out.table(f"twiddles{suffix}", "word", [best.row(block) for block in blocks()])
    w, u, v = next(blocks())
    out.table(
        f"scaled_twiddles{suffix}", "word", [best.row([w, u * SCALE, v * SCALE, w * SCALE, SCALE])]
    )


def generate() -> str:
    out = Listing(__name__, "ZQ_M3")
    for public in (False, True):
        _transforms(out, public)
    return out.text()
