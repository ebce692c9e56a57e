"""ML-DSA's sampling, packing and rounding loops, and the two ends of its products by c."""

from collections.abc import Iterator, Sequence

from scripts.armv7m import fields
from scripts.armv7m.listing import REGISTERS, Listing, register_list
from scripts.tables.mldsa import Q


def _coefficients(
    out: Listing, base: str, count: int, held: Sequence[str], *, moving: bool
) -> Iterator[tuple[int, str]]:
    """Load them in runs. Unless `moving`, the caller moves `base` past each, by storing it."""
    for first in range(0, count, len(held)):
        run = held[: count - first]
        out(f"ldm {base}{'!' if moving else ''}, {register_list(run)}")
        yield from enumerate(run, first)


def _keep_uniform(out: Listing) -> None:
    words, candidates = ("r5", "r6", "r7"), ("r4", "r5", "r6", "r7")
    with out.function("zq_mldsa_keep_uniform"):
        out("mov r8, r0", "add r9, r0, r1, lsl #2", "sub r10, r9, #16", "add r11, r2, r3")
        out(f"constant r1, {Q}", "b 3f", ".balign 4", "1:")
        out(*(f"load_word {word}, r2, {4 * i}, r3" for i, word in enumerate(words)), "adds r2, #12")
        out("ubfx r4, r5, #0, #23", "lsrs r5, r5, #24", "bfi r5, r6, #8, #15")
        out("lsrs r6, r6, #16", "bfi r6, r7, #16, #7", "ubfx r7, r7, #8, #23")
        out.note("Nearly always, all four are kept and there is room for more.")
        out("cmp r0, r10", "itttt lo", *(f"cmplo {c}, r1" for c in candidates), "bhs 2f")
        out(*(f"str {c}, [r0], #4" for c in candidates), "cmp r2, r11", "bne 1b", "b 4f", "2:")
        for candidate in candidates:
            out(
                "cmp r0, r9",
                "beq 4f",
                f"cmp {candidate}, r1",
                "it lo",
                f"strlo {candidate}, [r0], #4",
            )
        out("3:", "cmp r2, r11", "bne 1b", "4:", "sub r0, r0, r8", "lsrs r0, r0, #2")


def _unpack(out: Listing, bits: int) -> None:
    with out.function(f"zq_mldsa_unpack_{bits}"):
        out("add r2, r0, #1024", ".balign 4", "1:")
        for _ in fields.read(out, "r1", bits, fields.period(bits), "r3", REGISTERS[4:]):
            out(f"rsb r3, r3, #1 << {bits - 1}", "str r3, [r0], #4")
        out("cmp r0, r2", "bne 1b")


def _pack(out: Listing, bits: int) -> None:
    count = fields.period(bits)
    with out.function(f"zq_mldsa_pack_{bits}"):
        out("add r2, r1, #1024", ".balign 4", "1:")
        for index, value in _coefficients(out, "r1", count, REGISTERS[4:12], moving=True):
            out(f"rsb {value}, {value}, #1 << {bits - 1}")
            fields.write(out, "r0", bits, index, value, "r3", "lr")
        out(f"adds r0, #{bits * count // 8}", "cmp r1, r2", "bne 1b")


def _decompose(out: Listing, values: int, bits: int) -> None:
    """The high part is r / (2 gamma2), with halves rounded down; `values` wraps round to 0."""
    step = (Q - 1) // values
    count = fields.period(bits)
    with out.function(f"zq_mldsa_decompose_{values}"):
        out("add r2, r1, #1024", f"constant r12, {step}", "#if ZQ_M4")
        out(f"constant r10, {2**48 // step}", "mov r11, #1 << 15", "#else")
        out(f"constant r10, {-(-(2**35) // step)}", f"constant r11, {step // 2 - 1}", "#endif")
        out(".balign 4", "1:")
        for index, value in _coefficients(out, "r1", count, REGISTERS[4:8], moving=False):
            out(
                f"high_part r8, {value}",
                f"mls {value}, r8, r12, {value}",
                f"rsb r9, r8, #{values - 1}",
            )
            out(
                f"add {value}, {value}, r9, asr #31",
                f"str {value}, [r1], #4",
                "bic r8, r8, r9, asr #31",
            )
            fields.write(out, "r0", bits, index, "r8", "r3", "lr")
        out(f"adds r0, #{bits * count // 8}", "cmp r1, r2", "bne 1b")


def _high_part(out: Listing) -> None:
    """A product by the reciprocal. The M3 first takes out the 2^9 that divides 2 gamma2."""
    out(
        "",
        ".macro high_part high, r",
        "#if ZQ_M4",
        r"smmla \high, \r, r10, r11",
        r"lsr \high, \high, #16",
    )
    out("#else", r"add \high, \r, r11", r"lsr \high, \high, #9", r"mul \high, \high, r10")
    out(r"lsr \high, \high, #26", "#endif", ".endm")


def _exceeds(out: Listing, name: str, operation: str = "") -> None:
    """Counts the coefficients for which a + bound - 1, taken as unsigned, is above 2 bound - 2."""
    held, others = (REGISTERS[4:8], REGISTERS[8:12]) if operation else (REGISTERS[4:12], ())
    with out.function(name):
        out(
            "subs r1, #1", "add r12, r1, r1", "add r12, r12, #1", "add lr, r0, #1024", "movs r3, #0"
        )
        out(".balign 4", "1:")
        for index, value in _coefficients(out, "r0", 8, held, moving=not operation):
            if operation:
                if index % len(held) == 0:
                    out(f"ldm r2!, {register_list(others)}")
                out(
                    f"{operation} {value}, {value}, {others[index % len(held)]}",
                    f"str {value}, [r0], #4",
                )
            out(f"add {value}, {value}, r1", f"cmp {value}, r12", "adc r3, r3, #0")
        out("cmp r0, lr", "bne 1b", "negs r0, r3", "asrs r0, r0, #31")


def _secret_windows(out: Listing, eta: int, bits: int) -> None:
    count = fields.period(bits)
    with out.function(f"zq_mldsa_secret_windows_{eta}"):
        out.note("Coefficient i + 64 k goes to byte k of word 256 + i.")
        out("add r2, r0, #1024", "add r12, r2, #4", "1:", "add lr, r2, #256", ".balign 4", "2:")
        for _ in fields.read(out, "r1", bits, count, "r3", REGISTERS[4:8]):
            out("strb r3, [r2], #4")
        out("cmp r2, lr", "bne 2b", "sub r2, r2, #255", "cmp r2, r12", "bne 1b")
        out.note(
            "Each step of 64 words back moves the bytes up, and brings the last round negated."
        )
        out("add r2, r0, #256", ".balign 4", "3:")
        words = REGISTERS[4:8]
        out(*(f"ldr {word}, [r0, #{1024 + 4 * i}]" for i, word in enumerate(words)))
        for word in words:
            out(f"rsb r3, {word}, #{0x01010101 * 2 * eta:#010x}")
            for steps in (1, 2, 3):
                out(f"lsl r1, {word}, #{8 * steps}", f"orr r1, r1, r3, lsr #{32 - 8 * steps}")
                out(f"str r1, [r0, #{1024 - 256 * steps}]")
            out("str r3, [r0], #4")
        out("cmp r0, r2", "bne 3b")


def _spread(out: Listing, parts: int) -> None:
    words, others = REGISTERS[4:8], REGISTERS[8:12]
    with out.function(f"zq_mldsa_spread_{parts}"):
        out("add r2, r0, #256", ".balign 4", "1:")
        for part, held in enumerate((words, others)[:parts]):
            out(*(f"ldr {r}, [r0, #{768 - 256 * part + 4 * i}]" for i, r in enumerate(held)))
        for word, other in zip(words, others, strict=True):
            out(*(f"eor {r}, {r}, #0x80808080" for r in (word, other)[:parts]))
            for byte in (3, 2, 1, 0):
                out(f"sbfx r1, {word}, #{8 * byte}, #8")
                if parts == 2:
                    out(f"sbfx r3, {other}, #{8 * byte}, #8", "add r1, r1, r3")
                out(f"str r1, [r0, #{256 * byte}]" if byte else "str r1, [r0], #4")
        out("cmp r0, r2", "bne 1b")


def generate() -> str:
    out = Listing(__name__, "ZQ_ARMV7M")
    _keep_uniform(out)
    for bits in (13, 18, 20):
        _unpack(out, bits)
        _pack(out, bits)
    _high_part(out)
    _decompose(out, 44, 6)
    _decompose(out, 16, 4)
    _exceeds(out, "zq_mldsa_exceeds")
    _exceeds(out, "zq_mldsa_add_exceeds", "add")
    _exceeds(out, "zq_mldsa_subtract_exceeds", "sub")
    _secret_windows(out, 2, 3)
    _secret_windows(out, 4, 4)
    _spread(out, 1)
    _spread(out, 2)
    return out.text()
