"""Transforms mod 12289 of 16-bit coefficients, in passes of three layers, by Plantard products.

For a twiddle w, let b = -w 2^32 mod q, centred, and store b / q mod 2^32. If p is a times that,
mod 2^32, then p q / 2^32 lies within |a b| / 2^32 of an integer, which is a w mod q, centred.
The M4 rounds to it in one instruction, which can also add: a butterfly takes three. The M3 takes
the top half of p, and a butterfly takes five. Both are exact for |a| < 21 q.
"""

from collections.abc import Iterator, Sequence

from scripts.armv7m.listing import Listing

Q = 12289
ROOT = 7  # of order 2048; its square serves 512 coefficients
POLYNOMIAL, TWIDDLES, MODULUS = "r0", "r1", "r2"
DATA = tuple(f"r{number}" for number in range(3, 11))
SPARE, THREE = "r12", "lr"  # the M4 needs neither for a product, and keeps twiddles there
LAST_GROUP, START = "[sp]", "[sp, #4]"
ROW_BYTES = 4 * 7
SCALE = 7  # the place past the row, in the last pass of the inverse


def _plantard(w: int) -> int:
    b = (Q // 2 - w * 2**32) % Q - Q // 2
    return b * pow(Q, -1, 2**32) % 2**32


def _twiddle(index: int) -> int:
    return pow(ROOT, int(f"{index:010b}"[::-1], 2), Q)


def _row(block: int) -> list[int]:
    """A block's twiddles, as a heap: one for its outer layer, two for the next, then four."""
    return [_twiddle((block << depth) + i) for depth in range(3) for i in range(1 << depth)]


class Core:
    def __init__(self, out: Listing, m4: bool) -> None:
        self.out = out
        self.m4 = m4

    def start(self) -> None:
        self.out(f"str {POLYNOMIAL}, {START}", f"movw {MODULUS}, #{Q}")
        if not self.m4:
            self.out(f"mov {THREE}, #3")

    def round_off(self, p: str) -> None:
        if self.m4:
            self.out(f"smmulr {p}, {p}, {MODULUS}")
        else:
            self.out(
                f"add {p}, {THREE}, {p}, asr #16", f"mul {p}, {p}, {MODULUS}", f"asr {p}, {p}, #16"
            )

    def multiply(self, a: str, twiddle: str) -> None:
        self.out(f"mul {a}, {a}, {twiddle}")
        self.round_off(a)

    def reduce(self, a: str) -> None:
        """To the centred residue. Overwrites SPARE."""
        self.out(f"ldr {SPARE}, ={_plantard(1)}")
        self.multiply(a, SPARE)

    def lift(self, a: str, spare: str) -> None:
        self.out(f"and {spare}, {MODULUS}, {a}, asr #31", f"add {a}, {a}, {spare}")

    def forward(self, x: list[str], i: int, j: int, twiddle: str) -> None:
        if self.m4:
            self.out(f"mul {x[j]}, {x[j]}, {twiddle}", f"smmlar {x[j]}, {x[j]}, {MODULUS}, {x[i]}")
            self.out(f"rsb {x[i]}, {x[j]}, {x[i]}, lsl #1")
            x[i], x[j] = x[j], x[i]
        else:
            self.out(f"mul {SPARE}, {x[j]}, {twiddle}", f"add {SPARE}, {THREE}, {SPARE}, asr #16")
            self.out(f"mul {SPARE}, {SPARE}, {MODULUS}", f"sub {x[j]}, {x[i]}, {SPARE}, asr #16")
            self.out(f"add {x[i]}, {x[i]}, {SPARE}, asr #16")

    def inverse(self, x: list[str], i: int, j: int, twiddle: str) -> None:
        self.out(f"add {x[i]}, {x[i]}, {x[j]}", f"rsb {x[j]}, {x[i]}, {x[j]}, lsl #1")
        self.multiply(x[j], twiddle)

    def twiddles(self, places: Sequence[int]) -> Iterator[str]:
        """The first is in r11 already. Loads the others, as many at a time as there is room for."""
        yield "r11"
        room = ("r11", SPARE, THREE) if self.m4 else ("r11",)
        for first in range(1, len(places), len(room)):
            run = list(zip(room, places[first:], strict=False))
            self.out(*(f"ldr {register}, [{TWIDDLES}, #{4 * place}]" for register, place in run))
            yield from (register for register, _ in run)


def _butterflies(inverse: bool) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Each twiddle's place in a row, with its pairs. The inverse has the mirror image's row."""
    for depth in (2, 1, 0) if inverse else (0, 1, 2):
        half = 4 >> depth
        for part in range(1 << depth):
            place = (2 << depth) - 2 - part if inverse else (1 << depth) - 1 + part
            yield place, [(i, i + half) for i in range(2 * half * part, 2 * half * part + half)]


def _group(core: Core, n: int, stride: int, inverse: bool) -> None:
    """Sums alone grow, so reducing x0 keeps every stored value below 2.6 q, within 16 bits."""
    out, x = core.out, list(DATA)
    outermost = stride == n // 8
    steps = list(_butterflies(inverse))
    places = [place for place, _ in steps] + [SCALE] * (inverse and outermost)
    out(f"ldr {SPARE}, {LAST_GROUP}", f"ldr r11, [{TWIDDLES}, #{4 * places[0]}]")
    out(*(f"ldrsh {register}, [{POLYNOMIAL}, #{2 * stride * i}]" for i, register in enumerate(x)))
    out(f"cmp {POLYNOMIAL}, {SPARE}")
    if not inverse and not outermost:
        core.reduce(x[0])
    twiddles = core.twiddles(places)
    for (_, pairs), twiddle in zip(steps, twiddles, strict=False):
        for pair in pairs:
            (core.inverse if inverse else core.forward)(x, *pair, twiddle)
    if inverse and outermost:  # the last twiddle has scaled the other four
        scale = next(twiddles)
        for register in x[:4]:
            core.multiply(register, scale)
        for register in x:
            core.lift(register, SPARE)
    elif inverse:
        core.reduce(x[0])
    out(*(f"strh {x[i]}, [{POLYNOMIAL}, #{2 * stride * i}]" for i in range(1, 8)))
    out(f"strh {x[0]}, [{POLYNOMIAL}], #{16 if stride == 1 else 2}")


def _pass(core: Core, n: int, stride: int, inverse: bool) -> None:
    out = core.out
    next_row = f"{'sub' if inverse else 'add'} {TWIDDLES}, {TWIDDLES}, #{ROW_BYTES}"
    out.note(f"Stride {stride}.")
    out(f"ldr {POLYNOMIAL}, {START}", "2:")
    out(f"add {SPARE}, {POLYNOMIAL}, #{2 * n - 16 if stride == 1 else 2 * stride - 2}")
    out(f"str {SPARE}, {LAST_GROUP}", ".balign 4", "1:")
    _group(core, n, stride, inverse)
    out(*((next_row, "bne 1b") if stride == 1 else ("bne 1b", next_row)))
    if 1 < stride < n // 8:
        out(f"ldr {SPARE}, {START}", f"add {POLYNOMIAL}, {POLYNOMIAL}, #{14 * stride}")
        out(f"add {SPARE}, {SPARE}, #{2 * n}", f"cmp {POLYNOMIAL}, {SPARE}", "bne 2b")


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
            _pass(core, n, stride, inverse=False)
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
            _pass(core, n, stride, inverse=True)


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
                f"constant r11, {_plantard(-(2**32))}",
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
    core = Core(out, m4)
    _multiply(core)
    rows = [_row(block) for count in (1, 8, 64) for block in range(count, 2 * count)]
    for n in (512, 1024):
        _transforms(core, n)
        scale = pow(n, -1, Q)
        scaled = [rows[0][0] * scale, *rows[0][1:], scale]
        out.table(f"scaled_twiddles_{n}", "word", [list(map(_plantard, scaled))])
    out.table("twiddles", "word", [list(map(_plantard, row)) for row in rows])
    tenth = [_plantard(_twiddle(index)) for index in range(512, 1024)]
    out.table("tenth_layer", "word", [tenth[i : i + 8] for i in range(0, 512, 8)])
    return out.text()
