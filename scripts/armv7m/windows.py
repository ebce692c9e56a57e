"""Sums of windows on a table of words, which is what a product by a sparse polynomial comes to."""

from scripts.armv7m.listing import Listing

LIST, WINDOW = "r0", "r1"
LOADED = ("r2", "r3", "r4", "r5")
SUMS = ("r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr")
NEXT_SUMS, END, FIRST_WINDOW, START = (f"[sp, #{4 * i}]" for i in range(4))


def _window(out: Listing, operation: str) -> None:
    """Take eight words, move the window on, and fetch the next one."""
    out(*(f"ldr.w {LOADED[i]}, [{WINDOW}, #{4 * i}]" for i in (1, 2, 3)))
    out(f"ldr {LOADED[0]}, [{WINDOW}], #32", f"str {WINDOW}, [{LIST}], #4")
    out(*(f"{operation} {s}, {s}, {word}" for s, word in zip(SUMS[:4], LOADED, strict=True)))
    out(
        *(f"ldr {LOADED[i]}, [{WINDOW}, #{4 * i - 16}]" for i in range(4)),
        f"ldr {WINDOW}, [{LIST}]",
    )
    out(*(f"{operation} {s}, {s}, {word}" for s, word in zip(SUMS[4:], LOADED, strict=True)))


def _windows_until_null(out: Listing, operation: str) -> None:
    out(f"cmp {WINDOW}, #0", "beq 3f", ".balign 4", "2:")
    _window(out, operation)
    out(f"cbz {WINDOW}, 3f")
    _window(out, operation)
    out(f"cmp {WINDOW}, #0", "bne 2b", "3:")


def generate() -> str:
    out = Listing(__name__, "ZQ_ARMV7M")
    with out.function("zq_sum_windows", frame=16):
        out("add r1, r0, r1, lsl #2", "stm sp, {r0-r3}", "1:")
        out(f"ldr {LIST}, {FIRST_WINDOW}", *(f"ldr {total}, {START}" for total in SUMS))
        out(f"ldr {WINDOW}, [{LIST}]")
        _windows_until_null(out, "add")
        out(f"ldr {WINDOW}, [{LIST}, #4]!")
        _windows_until_null(out, "sub")
        out(f"ldr r0, {NEXT_SUMS}", f"ldr r1, {END}", *(f"str {total}, [r0], #4" for total in SUMS))
        out(f"str r0, {NEXT_SUMS}", "cmp r0, r1", "bne 1b")
    return out.text()
