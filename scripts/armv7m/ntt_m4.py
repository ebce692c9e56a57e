"""ML-DSA's transforms on the Cortex-M4, by Montgomery products with twiddles that carry 2^32.

A product by b takes three instructions. Two tricks do better:

- With b / q mod 2^32 at hand too, `smmlar` and `smmlsr` add the product to another coefficient
  as they form it, and a whole butterfly takes four. The two 64-bit products have equal low words,
  so they round alike unless that word is 2^31, which a twiddle with few factors of 2 rules out.
- With uw and -vw at hand, two products of a group are summed before they are reduced, and a
  group takes 17. This serves the inverse, and the pass that uses each twiddle once.
"""

from functools import partial

from scripts.armv7m.listing import Listing, register_list
from scripts.armv7m.passes import DATA, MODULUS, SPARE, TWIDDLES, Pass, Store, blocks, transform
from scripts.tables.mldsa import MONTGOMERY, Q, centred

Q_INVERSE = pow(Q, -1, MONTGOMERY)
SCALE = MONTGOMERY * pow(256, -1, Q)
W, U, V, UW, MINUS_VW = BLOCK = ("r8", "r9", "r10", "r11", "r12")
MINUS_Q_INVERSE = "lr"
OVER_Q = {W: "r11", U: "r12", V: "lr"}  # in the first three passes of the forward transform
BLOCK_BYTES = 4 * len(BLOCK)


def _row(w: int, u: int, v: int, scale: int = 1) -> list[int]:
    row = [centred(twiddle * scale * MONTGOMERY) for twiddle in (w, u, v, u * w, -v * w)]
    # Coefficients are below 2^26, so five factors of 2 are safe.
    return [b if b % 64 else b - Q if b > 0 else b + Q for b in row]


def reduce(out: Listing, low: str, high: str, spare: str) -> None:
    """Divide a 64-bit value by 2^32 mod q. The result is in `high`, and `low` becomes 0."""
    out(f"mul {spare}, {low}, {MINUS_Q_INVERSE}", f"smlal {low}, {high}, {spare}, {MODULUS}")


def _forward_group(out: Listing, store: Store) -> None:
    x = list(DATA)
    for i, j, twiddle in ((0, 2, W), (1, 3, W), (0, 1, U), (2, 3, V)):
        out(f"mul {SPARE}, {x[j]}, {OVER_Q[twiddle]}", f"smmlar {x[j]}, {x[j]}, {twiddle}, {x[i]}")
        out(f"smmlsr {x[j]}, {SPARE}, {MODULUS}, {x[j]}", f"rsb {x[i]}, {x[j]}, {x[i]}, lsl #1")
        x[i], x[j] = x[j], x[i]
    for index, register in enumerate(x):
        store(register, index)


def _last_forward_group(out: Listing, store: Store) -> None:
    x0, x1, x2, x3 = DATA
    out(f"smull {x2}, {W}, {x2}, {W}")
    reduce(out, x2, W, SPARE)
    out(f"sub {x2}, {x0}, {W}", f"add {x0}, {x0}, {W}")
    for index, even, first, second in ((2, x2, V, MINUS_VW), (0, x0, U, UW)):
        out(f"smull {first}, {W}, {x1}, {first}", f"smlal {first}, {W}, {x3}, {second}")
        reduce(out, first, W, SPARE)
        out(f"sub {SPARE}, {even}, {W}", f"add {even}, {even}, {W}")
        store(SPARE, index + 1)
        store(even, index)


def _inverse_group(out: Listing, store: Store, *, last: bool = False) -> None:
    """The last pass also scales, and lifts into [0, q); its twiddles carry the scale."""
    x0, x1, x2, x3 = DATA

    def finish(low: str, high: str, spare: str, index: int) -> None:
        reduce(out, low, high, spare)
        if last:
            out(f"and {spare}, {MODULUS}, {high}, asr #31", f"add {high}, {high}, {spare}")
        store(high, index)

    out(f"add {SPARE}, {x0}, {x1}", f"sub {x1}, {x1}, {x0}")
    out(f"add {x0}, {x2}, {x3}", f"sub {x3}, {x3}, {x2}")
    out(f"sub {x2}, {x0}, {SPARE}", f"add {x0}, {x0}, {SPARE}")
    if last:
        out(f"constant {SPARE}, {SCALE * MONTGOMERY % Q}", f"smull {SPARE}, {x0}, {x0}, {SPARE}")
        finish(SPARE, x0, TWIDDLES, 0)
    else:
        store(x0, 0)
    out(f"smull {x0}, {x2}, {x2}, {W}")
    finish(x0, x2, SPARE, 2)
    for index, first, second in ((1, V, U), (3, MINUS_VW, UW)):
        out(f"smull {x0}, {x2}, {x1}, {first}", f"smlal {x0}, {x2}, {x3}, {second}")
        finish(x0, x2, SPARE, index)


def _block_loads(step: int) -> list[str]:
    loads = [f"ldr {register}, [{TWIDDLES}, #{4 * i}]" for i, register in enumerate(BLOCK)]
    return [*loads[1:], f"ldr {W}, [{TWIDDLES}], #{step}"]


def _forward(out: Listing) -> None:
    start = [
        f"ldr {U}, [{TWIDDLES}, #4]",
        f"ldr {V}, [{TWIDDLES}, #8]",
        f"ldr {W}, [{TWIDDLES}], #{BLOCK_BYTES}",
        f"ldr {SPARE}, ={Q_INVERSE}",
        *(f"mul {over_q}, {twiddle}, {SPARE}" for twiddle, over_q in OVER_Q.items()),
    ]
    passes = [
        Pass(64, _forward_group, start, setup=[f"ldr {TWIDDLES}, =twiddles"]),
        Pass(16, _forward_group, start),
        Pass(4, _forward_group, start),
        Pass(
            1,
            _last_forward_group,
            group_loads=_block_loads(BLOCK_BYTES),
            setup=[f"constant {MINUS_Q_INVERSE}, {-Q_INVERSE}"],
        ),
    ]
    transform(out, ("zq_mldsa_ntt", "zq_mldsa_ntt_public"), passes, unrolled=2)


def _inverse(out: Listing) -> None:
    backwards = _block_loads(-BLOCK_BYTES)
    setup = [
        f"ldr {TWIDDLES}, =twiddles + 84 * {BLOCK_BYTES}",
        f"constant {MINUS_Q_INVERSE}, {-Q_INVERSE}",
    ]
    scaled = [f"ldr {TWIDDLES}, =scaled_twiddles", f"ldm {TWIDDLES}, {register_list(BLOCK)}"]
    passes = [
        Pass(1, _inverse_group, group_loads=backwards, setup=setup),
        Pass(4, _inverse_group, backwards),
        Pass(16, _inverse_group, backwards),
        Pass(64, partial(_inverse_group, last=True), scaled),
    ]
    transform(out, ("zq_mldsa_inverse_ntt", "zq_mldsa_inverse_ntt_public"), passes, unrolled=2)


def generate() -> str:
    out = Listing(__name__, "ZQ_M4")
    _forward(out)
    _inverse(out)
    out.table("twiddles", "word", [_row(*block) for block in blocks()])
    w, u, v = next(blocks())
    out.table("scaled_twiddles", "word", [_row(w, u, v, SCALE)])
    return out.text()
