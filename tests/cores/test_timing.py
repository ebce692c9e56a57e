"""The cycle model, on sequences whose cycles are worked out from the manuals' tables."""

import pytest

from zqsig.errors import DeviceError
from zqsig.sim import bare

# Each sequence starts on a word boundary, with these registers. r1 points at words that hold r1.
SETUP = """
  ldr r1, =buffer
  mov r2, r1
  .irp at, 0, 4, 8, 12
  str r1, [r1, #\\at]
  .endr
  movs r3, #4
  movs r4, #1
  ldr r5, =0x12345678
  mvn r6, #6
  movw r7, #0x8000
"""

BOTH = {
    "adds r0, r3, r4; eor r0, r0, r5, ror #7; ubfx r0, r0, #1, #3; mul r0, r5, r5": 4,
    "movw r0, #1; movt r0, #2; rbit r0, r0; clz r0, r0; sxth r0, r0; ssat r0, #4, r0": 6,
    # The manuals' own four examples of pipelined loads.
    "ldr r0, [r1]; ldr r1, [r2]": 3,
    "ldr r0, [r1, r3]; str r0, [r2, #20]": 3,
    "ldr r0, [r1, r3]; str r1, [r2, r3]": 3,
    "ldr r0, [r1, r3]; ldr r1, [r2]; ldr r2, [r2, #4]": 4,
    "ldr r0, [r1]": 2,
    "ldr r0, [r1]; adds r4, #1; ldr r0, [r1]": 2 + 1 + 2,
    "ldr r0, [r1]; ldr r0, [r0]": 2 + 2,
    "ldr r0, [r1], #4; ldrh r0, [r1], #2; ldrsb r0, [r1, #1]!": 2 + 1 + 1,
    "str r0, [r1]; strb r0, [r1, #1]; str r0, [r1], #4": 3,
    "str r0, [r1, r3]; str.w r0, [r1, r3, lsl #2]": 2 + 2,
    "str r0, [r1]; ldr r0, [r2]": 1 + 2,
    "ldr r0, =0x11223344; ldr r0, [sp]": 2 + 1,
    "ldr r0, [r1]; ldrd r4, r5, [r1]; ldr r0, [r1]; strd r4, r5, [r1, #8]": 2 + 3 + 2 + 3,
    "ldm r1!, {r4-r6}; stm r2, {r4-r11}; push {r4}; pop {r4}": 4 + 9 + 2 + 2,
    # An address that the instruction before has computed.
    "adds r1, #4; ldr r0, [r1]": 1 + 3,
    "adds r1, #4; nop; ldr r0, [r1]": 1 + 1 + 2,
    "lsl.w r3, r3, #1; str r0, [r1, r3]": 1 + 3,
    "adds r0, #4; str r0, [r1]": 1 + 1,
    "cmp r1, #4; ldr r0, [r1]; tst.w r1, #4; ldr r0, [r1]": 1 + 2 + 1 + 2,
    # Unaligned data.
    "ldr r0, [r1, #1]": 4,
    "ldr r0, [r1, #2]": 3,
    "ldrh r0, [r1, #1]": 3,
    "ldrh r0, [r1, #2]": 2,
    "ldr r0, [r1, r4]; nop; ldr r0, [r1, r4, lsl #2]": 4 + 1 + 2,
    "str r0, [sp, #-5]": 3,
    "ldr r0, [r1], #3; ldr r0, [r1], #3; ldr r0, [r1], #3; ldr r0, [r1, #-1]": 2 + 3 + 2 + 1,
    "ldr r0, [r1]; adds r1, #2; nop; ldr r0, [r1]": 2 + 1 + 1 + 3,
    "ldr r0, [r1]; ldrb r0, [r1], #1; ldr r0, [r1]": 2 + 1 + 3,
    # Branches.
    "b.n 1f; nop; 1: nop": 2 + 1,
    "b.n 1f; 1: nop": 2 + 1,
    "b.n 1f; nop; nop; 1: nop.w": 3 + 1,
    "cmp r3, r3; bne 1f; nop; 1: nop": 4,
    "cbz r3, 1f; cbnz r3, 1f; nop; 1: nop": 1 + 2 + 1,
    "1: subs r3, #1; bne 1b": 3 * 3 + 2,
    "bl 1f; b.n 2f; 1: bx lr; 2: nop": 2 + 3 + 2 + 1,
    "bl 1f; b.n 2f; 1: push {r4, lr}; pop {r4, pc}; 2: nop": 2 + 3 + 6 + 2 + 1,
    "bl 1f; b.n 2f; 1: push {lr}; ldr pc, [sp], #4; 2: nop": 2 + 2 + 5 + 2 + 1,
    "tbb [pc, r4]; .byte 1, 2; nop; nop": 6 + 1,
    # IT is folded onto a 16-bit instruction, and a failed condition takes one cycle.
    "cmp r3, r3; ite eq; moveq r0, #1; movne r0, #2": 3,
    "cmp.w r3, r3; ite eq; moveq r0, #1; movne r0, #2": 4,
    "cmp r3, r3; itt ne; ldmne r1, {r4-r7}; udivne r0, r5, r4": 3,
    "cmp r3, r3; it eq; ldmeq r1, {r4-r7}": 1 + 5,
    "cmp r3, r3; it ne; bxne lr": 2,
    "cmp r3, r3; it eq; beq.n 1f; nop; 1: nop": 1 + 2 + 1,
    # Divides, by the bits of their quotient: none, 3, 27, 32 and 3.
    "udiv r0, r4, r3": 2,
    "udiv r0, r3, r4": 3,
    "udiv r0, r5, r3": 11,
    "udiv r0, r6, r4": 12,
    "sdiv r0, r6, r4": 3,
}
M3 = {
    "mla r0, r5, r5, r0; mls r0, r3, r3, r0": 4,
    "umull r8, r9, r3, r7": 3,
    "umull r8, r9, r5, r3": 4,
    "umull r8, r9, r5, r6": 5,
    "smull r8, r9, r6, r3": 3,
    "smull r8, r9, r6, r7": 4,
    "umlal r8, r9, r3, r4": 4,
    "smlal r8, r9, r6, r5": 6,
    "smlal r8, r9, r5, r5": 7,
}
M4_ONLY = {
    "umaal r8, r9, r5, r5": 1,
    "smlald r8, r9, r5, r5": 1,
    "smlalbb r8, r9, r5, r5": 1,
    "smulwb r0, r5, r5": 1,
    "smlabt r0, r5, r5, r0": 1,
    "smmulr r0, r5, r5": 1,
    "usad8 r0, r5, r6": 1,
    "uadd16 r0, r5, r5": 1,
    "qadd r0, r5, r5": 1,
    "sel r0, r5, r5": 1,
    "pkhtb r0, r5, r5, asr #16": 1,
    "uxtb16 r0, r5": 1,
    "sxtah r0, r5, r5": 1,
    "usat16 r0, #3, r5": 1,
    "vmov s0, r1; vmov r0, s0; ldr r0, [r0]": 1 + 1 + 3,
    "vmov s0, s1, r4, r5": 2,
    "vldr s0, [r1]; vstr d0, [r1]; vldm r1, {s0-s3}": 2 + 3 + 5,
    "vadd.f32 s0, s1, s2; vmla.f32 s3, s4, s5; vdiv.f32 s6, s7, s8": 1 + 3 + 14,
}
M4 = {sequence: len(sequence.split(";")) for sequence in M3} | M4_ONLY


def program(folder, core, sequences):
    lines = [".syntax unified; .cpu cortex-m4; .fpu fpv4-sp-d16; .thumb"]
    lines += [".bss; .balign 8; buffer: .space 64"]
    lines += [".text; .global main; .type main, %function; main: push {r3-r11, lr}"]
    for sequence in sequences:
        lines += [SETUP, "movs r0, #0; .balign 4; bl zq_region_begin; nop.w", sequence]
        lines += ["nop; bl zq_region_end; b 9f; .ltorg; 9:"]
    source = folder / "sequences.S"
    source.write_text("\n".join([*lines, "movs r0, #0; pop {r3-r11, pc}\n"]))
    return bare.build(core, [source], library=False)


@pytest.mark.parametrize(("core", "expected"), [("m3", BOTH | M3), ("m4", BOTH | M4)])
def test_sequences_take_the_manuals_cycles(tmp_path, core, expected):
    empty, *regions = program(tmp_path, core, ["", *expected]).run().regions
    cycles = [region.cycles - empty.cycles for region in regions]
    assert dict(zip(expected, cycles, strict=True)) == expected


def test_a_loop_costs_the_same_each_time_round(tmp_path):
    """A pair of instructions is worked out when first seen, and looked up after."""
    body = "ldr r0, [r1]; ldr r0, [r1, #2]; adds r2, #0; str r0, [r2]; subs r3, #1; bne 1b"
    loops = [f"movs r3, #{turns}; 1: {body}" for turns in (1, 2, 102)]
    one, two, many = (each.cycles for each in program(tmp_path, "m4", loops).run().regions)
    assert (two - one, many - two) == (10, 1000)


@pytest.mark.parametrize("sequence", M4_ONLY)
def test_the_m3_refuses_what_it_lacks(tmp_path, sequence):
    with pytest.raises(DeviceError, match=r"lacks the instruction|Invalid instruction|took a trap"):
        program(tmp_path, "m3", [sequence]).run()


@pytest.mark.parametrize("access", ["ldreq r0, [r1]", "streq r0, [r1]"])
def test_a_conditional_access_to_a_new_page_leaves_no_condition_behind(tmp_path, access):
    """Unicorn writes back the IT state when it misses its TLB, and never clears it."""
    miss = f"sub r1, sp, #0x8000; cmp r3, r3; it eq; {access}"
    sequences = [f"{miss}; b 1f; 1: movs r3, #1; bne 2f; udf #0; 2:"] * 2
    first, second = program(tmp_path, "m4", sequences).run().regions
    assert first.instructions == second.instructions
