"""Transforms mod 12289, by the passes of plantard.py. Its products are exact for |a| < 21 q."""

from scripts.armv7m.listing import Listing
from scripts.armv7m.plantard import (
    DATA,
    MODULUS,
    POLYNOMIAL,
    ROW_BYTES,
    START,
    THREE,
    TWIDDLES,
    Core,
    scaled_row,
    three_layers,
    twiddle_rows,
)
from scripts.tables.kem import RING_12289 as RING

Q = RING.q


def _tenth_layer(core: Core, inverse: bool) -> None:
    out, x = core.out, list(DATA[:4])
    first, second, end = DATA[4:7]
    step = -4 if inverse else 4
    out.note("Neighbours.")
    out(f"ldr {POLYNOMIAL}, {START}", f"ldr {TWIDDLES}, =tenth_layer + {4 * 511 * inverse}")
    out(f"add {end}, {POLYNOMIAL}, #2048", ".balign 4", "1:")
    out(*(f"ldrsh {register}, [{POLYNOMIAL}, #{2 * i}]" for i, register in enumerate(x)))
    out(f"ldr {second}, [{TWIDDLES}, #{step}]", f"ldr {first}, [{TWIDDLES}], #{2 * step}")
    for i, twiddle in ((0, first), (2, second)):
        (core.inverse if inverse else core.forward)(x, i, i + 1, twiddle)
    out(
        *(f"strh {register}, [{POLYNOMIAL}], #2" for register in x),
        f"cmp {POLYNOMIAL}, {end}",
        "bne 1b",
    )


def _transforms(core: Core, n: int) -> None:
    out, strides = core.out, (n // 8, n // 64, n // 512)
    with out.function(f"zq_ntt12289_forward_{n}", frame=8):
        core.start()
        out(f"ldr {TWIDDLES}, =twiddles")
        for stride in strides:
            three_layers(core, n, stride, inverse=False)
        if n == 1024:
            _tenth_layer(core, inverse=False)
    with out.function(f"zq_ntt12289_inverse_{n}", frame=8):
        core.start()
        if n == 1024:
            _tenth_layer(core, inverse=True)
        out(f"ldr {TWIDDLES}, =twiddles + 72 * {ROW_BYTES}")
        for stride in reversed(strides):
            if stride == strides[0]:
                out(f"ldr {TWIDDLES}, =scaled_twiddles_{n}")
            three_layers(core, n, stride, inverse=True)


def _multiply(core: Core) -> None:
    """The M4 reduces by Barrett's method. The M3's first product leaves a factor for the second."""
    out = core.out
    pairs = list(zip(DATA[1:4:2], DATA[2:5:2], strict=True))
    with out.function("zq_ntt12289_multiply"):
        out("add r3, r0, r2, lsl #1", f"movw {MODULUS}, #{Q}")
        if core.m4:
            out(f"constant r11, {round(2**32 / Q)}")
        else:
            out(
                f"mov {THREE}, #3",
                f"constant r10, {pow(Q, -1, 2**32)}",
                f"constant r11, {RING.factor(-(2**32))}",
            )
        out(".balign 4", "1:")
        for i, (a, b) in enumerate(pairs):
            out(f"ldrsh {a}, [r0, #{2 * i}]", f"ldrsh {b}, [r1], #2")
        for a, b in pairs:
            out(f"mul {a}, {a}, {b}")
            if core.m4:
                out(f"smmulr {b}, {a}, r11", f"mls {a}, {b}, {MODULUS}, {a}")
            else:
                core.multiply(a, "r10")
                core.multiply(a, "r11")
            core.lift(a, b)
            out(f"strh {a}, [r0], #2")
        out("cmp r0, r3", "bne 1b")


def generate(m4: bool) -> str:
    out = Listing(__name__, "ZQ_M4" if m4 else "ZQ_M3")
    core = Core(out, m4, RING)
    _multiply(core)
    for n in (512, 1024):
        _transforms(core, n)
        out.table(f"scaled_twiddles_{n}", "word", scaled_row(RING, pow(n, -1, Q)))
    out.table("twiddles", "word", twiddle_rows(RING, 3))
    tenth = [RING.factor(RING.twiddle(index)) for index in range(512, 1024)]
    out.table("tenth_layer", "word", [tenth[i : i + 8] for i in range(0, 512, 8)])
    return out.text()
