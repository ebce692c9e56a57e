"""The loops of ML-DSA's transforms: four passes over the coefficients, each of two layers.

A pass takes groups of four coefficients, `stride` apart. A block is `stride` such groups with the
same twiddles: w for the outer layer, and u and v for the inner layer's two halves. Since the
inverse of a twiddle is minus its mirror image, the inverse reads the same table backwards.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scripts.armv7m.listing import Listing
from scripts.tables.mldsa import ZETA, Q, bit_reversed

POLYNOMIAL, TWIDDLES, MODULUS, SPARE = "r0", "r1", "r2", "r3"
DATA = ("r4", "r5", "r6", "r7")
LAST_ROUND, START, SAVED_TWIDDLES = "[sp]", "[sp, #4]", "[sp, #8]"
FRAME = 12

Store = Callable[[str, int], None]  # a register, and which of the group's four it holds


def blocks() -> Iterator[tuple[int, ...]]:
    """Each block's w, u and v, in the order of the forward transform."""
    for count in (1, 4, 16, 64):
        for k in range(count, 2 * count):
            yield tuple(pow(ZETA, bit_reversed(index), Q) for index in (k, 2 * k, 2 * k + 1))


@dataclass(frozen=True)
class Pass:
    stride: int
    group: Callable[[Listing, Store], None]  # computes on DATA, and stores the results
    block_start: Sequence[str] = ()
    group_loads: Sequence[str] = ()  # these join the run that loads DATA
    block_end: Sequence[str] = ()
    setup: Sequence[str] = ()


def _group(out: Listing, pass_: Pass, first: int, *, tests: bool, advance: int) -> None:
    """`first` is the byte offset of its first coefficient."""
    offsets = [first + 4 * pass_.stride * i for i in range(4)]
    loads = [f"ldr {r}, [{POLYNOMIAL}, #{offset}]" for r, offset in zip(DATA, offsets, strict=True)]
    if tests:  # nothing else in the loop sets the flags
        out(f"ldr {SPARE}, {LAST_ROUND}", *loads, *pass_.group_loads, f"cmp {POLYNOMIAL}, {SPARE}")
    else:
        out(*loads, *pass_.group_loads)

    def store(register: str, index: int) -> None:
        if advance and index == 0:
            out(f"str {register}, [{POLYNOMIAL}], #{advance}")
            offsets[:] = (offset - advance for offset in offsets)
        else:
            out(f"str {register}, [{POLYNOMIAL}, #{offsets[index]}]")

    pass_.group(out, store)


def _pass(out: Listing, pass_: Pass, unrolled: int) -> None:
    """A round of the loop takes its groups from last to first, so the final one moves on.

    `unrolled` is the number of groups in a round, where a block has more than four.
    """
    stride = pass_.stride
    out.note(f"Stride {stride}.")
    out(f"ldr {POLYNOMIAL}, {START}", *pass_.setup)
    if stride == 1:
        out(f"add {SPARE}, {POLYNOMIAL}, #1024 - 16", f"str {SPARE}, {LAST_ROUND}")
        out(".balign 4", "1:")
        for last in (False, True):
            out(*pass_.block_start)
            _group(out, pass_, 0, tests=last, advance=16)
            out(*pass_.block_end)
        out("bne 1b")
        return

    whole_block = stride == 4
    groups = stride if whole_block else unrolled
    if whole_block:
        out(f"add {SPARE}, {POLYNOMIAL}, #1024 - 64", f"str {SPARE}, {LAST_ROUND}")
        out(".balign 4", "1:", *pass_.block_start)
    else:
        out("2:", *pass_.block_start, f"add {SPARE}, {POLYNOMIAL}, #{4 * (stride - groups)}")
        out(f"str {SPARE}, {LAST_ROUND}", ".balign 4", "1:")
    for index in reversed(range(groups)):
        advance = 0 if index else 64 if whole_block else 4 * groups
        _group(out, pass_, 4 * index, tests=index == groups - 1, advance=advance)
    out(*((*pass_.block_end, "bne 1b") if whole_block else ("bne 1b", *pass_.block_end)))
    if stride == 16:
        out(f"ldr {SPARE}, {START}", f"add {POLYNOMIAL}, {POLYNOMIAL}, #{12 * stride}")
        out(f"add {SPARE}, {SPARE}, #1024", f"cmp {POLYNOMIAL}, {SPARE}", "bne 2b")


def transform(out: Listing, names: Sequence[str], passes: Sequence[Pass], unrolled: int) -> None:
    with out.function(*names, frame=FRAME):
        out(f"str {POLYNOMIAL}, {START}", f"constant {MODULUS}, {Q}")
        for pass_ in passes:
            _pass(out, pass_, unrolled)
