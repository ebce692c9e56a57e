"""BLISS's table scan, and the loops of its products over the integers. All take constant time."""

from collections.abc import Callable

from scripts.armv7m.listing import Listing

ENTRY, END, SPARE = "r0", "r1", "lr"
DRAWS = (("r2", "r3", "r4"), ("r5", "r6", "r7"))  # low word, high word, minus the magnitude
ENTRIES = (("r8", "r9"), ("r10", "r11"))
RANDOM = "r12"
TABLE, SAMPLE, LAST_SAMPLE = "[sp]", "[sp, #4]", "[sp, #8]"
LARGE, COUNT, MULTIPLIER = 4, 5, 6  # offsets in zq_gauss_table


def _compare(out: Listing, entries: int) -> None:
    out(f"ldm {ENTRY}!, {{r8-r{7 + 2 * entries}}}")
    for entry_low, entry_high in ENTRIES[:entries]:
        for low, high, count in DRAWS:
            out(
                f"cmp {low}, {entry_low}",
                f"sbcs {SPARE}, {high}, {entry_high}",
                f"sbc {count}, {count}, #0",
            )


def _scan(out: Listing, count_offset: int) -> None:
    """Compare both draws with each entry up to the one that a field of the table counts to."""
    out(f"ldr r8, {TABLE}", "ldr r9, [r8]", f"ldrb r8, [r8, #{count_offset}]")
    out(f"add {END}, r9, r8, lsl #3", f"subs {END}, #64", "b 3f", ".balign 4", "2:")
    for _ in range(4):
        _compare(out, 2)
    out("3:", f"cmp {ENTRY}, {END}", "bls 2b", f"adds {END}, #64", "b 5f", ".balign 4", "4:")
    _compare(out, 1)
    out("5:", f"cmp {ENTRY}, {END}", "bne 4b")


def _gauss(out: Listing) -> None:
    with out.function("zq_gauss_samples_armv7m", frame=12):
        out("add r3, r1, r3, lsl #1", "stm sp, {r0, r1, r3}", f"mov {RANDOM}, r2", "b 6f", "1:")
        out.note("The large entries meet the top 63 bits of r.")
        out(f"ldr {ENTRY}, {TABLE}", f"ldr {ENTRY}, [{ENTRY}]")
        for start, (low, high, count) in zip((0, 10), DRAWS, strict=True):
            out(
                f"load_word {low}, {RANDOM}, {start + 2}, {SPARE}",
                f"load_word {high}, {RANDOM}, {start + 6}, {SPARE}",
            )
            out(f"bic {high}, {high}, #1 << 31", f"movs {count}, #0")
        _scan(out, LARGE)
        out.note("The others meet r itself, or all ones if it has over 63 bits.")
        for start, (low, high, _) in zip((0, 10), DRAWS, strict=True):
            out(f"lsr r8, {high}, #15", "neg r8, r8")
            out(
                f"load_word {low}, {RANDOM}, {start}, {SPARE}",
                f"load_word {high}, {RANDOM}, {start + 4}, {SPARE}",
            )
            out(
                f"orr {low}, {low}, r8, asr #31",
                f"orr {high}, {high}, r8, asr #31",
                f"bic {high}, {high}, #1 << 31",
            )
        _scan(out, COUNT)
        out(f"ldr r8, {TABLE}", f"ldrsb r2, [{RANDOM}, #9]", f"ldrsb r5, [{RANDOM}, #19]")
        out(f"ldrb r8, [r8, #{MULTIPLIER}]", f"ldr r1, {SAMPLE}", f"ldr r3, {LAST_SAMPLE}")
        for sign, _, count in DRAWS:
            out(f"eor {count}, {count}, {sign}, asr #31", f"rsb {count}, {count}, {sign}, asr #31")
        out(
            "mla r4, r7, r8, r4",
            "strh r4, [r1], #2",
            f"str r1, {SAMPLE}",
            f"add {RANDOM}, {RANDOM}, #20",
        )
        out("6:", "cmp r1, r3", "bne 1b")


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
