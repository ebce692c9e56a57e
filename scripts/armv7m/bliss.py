"""BLISS's table scan, and the loops of its products over the integers. All take constant time."""

from collections.abc import Callable

from scripts.armv7m.listing import Listing

ENTRY, COUNTS, ZERO, SPARE = "r0", "r1", "r12", "lr"
DRAWS = (("r2", "r3"), ("r4", "r5"), ("r6", "r7"), ("r8", "r9"))  # of two samples; low word first
DRAW_BYTES = 10
TABLE, SAMPLE, RANDOM, LAST_SAMPLE, END = (f"[sp, #{4 * i}]" for i in range(5))
LARGE, COUNT, MULTIPLIER = 4, 5, 6  # offsets in zq_gauss_table


def _compare(out: Listing, entries: int) -> None:
    """COUNTS has a byte for each draw, of the entries that are not above it, and turns round."""
    out(".balign 4", "2:")
    for _ in range(entries):
        out(f"ldm {ENTRY}!, {{r10, r11}}")
        for low, high in DRAWS:
            out(
                f"cmp {low}, r10",
                f"sbcs {SPARE}, {high}, r11",
                f"adc {COUNTS}, {ZERO}, {COUNTS}, ror #8",
            )
    out(
        "3:",
        f"ldr {SPARE}, {END}",
        f"sub {SPARE}, {SPARE}, {ENTRY}",
        f"cmp {SPARE}, #{8 * entries}",
        "bhs 2b",
    )


def _scan(out: Listing, count_offset: int) -> None:
    """Compare the draws with each entry up to the one that a field of the table counts to."""
    out(f"ldr r10, {TABLE}", "ldr r11, [r10]", f"ldrb r10, [r10, #{count_offset}]")
    out("add r10, r11, r10, lsl #3", f"str r10, {END}")
    for entries in (12, 1):
        out("b 3f")
        _compare(out, entries)


def _gauss(out: Listing) -> None:
    starts = [(DRAW_BYTES * i, *draw) for i, draw in enumerate(DRAWS)]
    with out.function("zq_gauss_samples_armv7m", frame=20):
        out("add r3, r1, r3, lsl #1", "stm sp, {r0-r3}", f"mov {ZERO}, #0", "b 4f", "1:")
        out.note("The large entries meet the top 63 bits of r.")
        out(f"ldr {ENTRY}, {TABLE}", f"ldr r10, {RANDOM}", f"ldr {ENTRY}, [{ENTRY}]")
        for start, low, high in starts:
            out(
                f"load_word {low}, r10, {start + 2}, r11",
                f"load_word {high}, r10, {start + 6}, r11",
            )
        out(*(f"bic {high}, {high}, #1 << 31" for _, high in DRAWS), f"movs {COUNTS}, #0")
        _scan(out, LARGE)

        out.note("The others meet r itself, or all ones if it has over 63 bits.")
        out(f"ldr r10, {RANDOM}")
        for start, low, high in starts:
            out(f"sub {SPARE}, {ZERO}, {high}, lsr #15")
            out(f"load_word {low}, r10, {start}, r11", f"load_word {high}, r10, {start + 4}, r11")
            out(*(f"orr {word}, {word}, {SPARE}, asr #31" for word in (low, high)))
            out(f"bic {high}, {high}, #1 << 31")
        _scan(out, COUNT)

        out(f"ldr r10, {RANDOM}", f"ldr r11, {TABLE}")
        out(*(f"ldrsb {sign}, [r10, #{start + DRAW_BYTES - 1}]" for start, _, sign in starts))
        out(f"ldrb r0, [r11, #{COUNT}]", f"ldrb r11, [r11, #{MULTIPLIER}]")
        for index, (draw, sign) in enumerate(DRAWS):
            out(f"ubfx {draw}, {COUNTS}, #{8 * (index + 1) % 32}, #8", f"sub {draw}, r0, {draw}")
            out(f"eor {draw}, {draw}, {sign}, asr #31", f"sub {draw}, {draw}, {sign}, asr #31")
        out(
            f"ldr r1, {SAMPLE}",
            f"ldr r3, {LAST_SAMPLE}",
            "mla r2, r4, r11, r2",
            "mla r6, r8, r11, r6",
        )
        out("strh r2, [r1], #2", "strh r6, [r1], #2", f"str r1, {SAMPLE}")
        out(f"add r10, r10, #{4 * DRAW_BYTES}", f"str r10, {RANDOM}", "4:", "cmp r1, r3", "bne 1b")


def _loop(out: Listing, step: int, body: Callable[[], None]) -> None:
    """Run `body` while r2 counts at least `step` more coefficients."""
    out(f"subs r2, #{step}", "blo 2f", ".balign 4", "1:")
    body()
    out(f"subs r2, #{step}", "bhs 1b", "2:", f"adds r2, #{step}")


def _two_arrays(
    out: Listing,
    use: Callable[[str, str], None],
    use_words: Callable[[str, str], None],
    *,
    writes: bool,
) -> None:
    """Walk r0 and r1 together. If it `writes`, using a value moves r0 past it."""
    pairs = [(f"r{4 + i}", f"r{8 + i}") for i in range(4)]

    def run(count: int, width: int) -> Callable[[], None]:
        load = "ldr" if width == 4 else "ldrsh"

        def body() -> None:
            for i, (a, b) in enumerate(pairs[:count]):
                out(f"{load} {a}, " + (f"[r0, #{width * i}]" if writes else f"[r0], #{width}"))
                out(f"{load} {b}, [r1], #{width}")
            for pair in pairs[:count]:
                (use_words if width == 4 else use)(*pair)

        return body

    out("#if ZQ_M4 && defined(__ARM_FEATURE_UNALIGNED)")
    out.note("Align the first array. The second may stay a cycle a word slower.")
    out("cbz r2, 3f", "tst r0, #2", "beq 3f", "subs r2, #1")
    run(1, 2)()
    out("3:")
    _loop(out, 8, run(4, 4))
    out("#else")
    _loop(out, 4, run(4, 2))
    out("#endif")
    _loop(out, 1, run(1, 2))


def _dot(out: Listing) -> None:
    with out.function("zq_bliss_dot_armv7m"):
        out("movs r3, #0")
        _two_arrays(
            out,
            lambda a, b: out(f"mla r3, {a}, {b}, r3"),
            lambda a, b: out(f"smlad r3, {a}, {b}, r3"),
            writes=False,
        )
        out("mov r0, r3")


def _add_signed(out: Listing) -> None:
    def add(v: str, s: str) -> None:
        out(f"mla {v}, {s}, r3, {v}", f"strh {v}, [r0], #2")

    def add_words(v: str, s: str) -> None:
        out(
            f"eor {s}, {s}, r12",
            f"ssub16 {s}, {s}, r12",
            f"sadd16 {v}, {v}, {s}",
            f"str {v}, [r0], #4",
        )

    with out.function("zq_bliss_add_signed_armv7m"):
        out("asr r12, r3, #31")
        _two_arrays(out, add, add_words, writes=True)


def generate() -> str:
    out = Listing(__name__, "ZQ_ARMV7M")
    _gauss(out)
    _dot(out)
    _add_signed(out)
    return out.text()
