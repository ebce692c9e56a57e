/* Which assembly this build has. C and assembly both include this file.
 *
 * ZQ_ARMV7M  A Cortex-M3 or later: the *_armv7m.S files.
 * ZQ_M4      One with the DSP extension, whose long multiplies take constant time: *_m4.S.
 * ZQ_M3      One without: *_m3.S.
 *
 * Each is 0 or 1, and defining ZQSIG_NO_ASSEMBLY makes all of them 0. No routine uses the FPU.
 * Byte strings may have any alignment; under -mno-unaligned-access they are moved byte by byte. */
#ifndef ZQ_ARMV7M_H
#define ZQ_ARMV7M_H

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && __ARM_ARCH_ISA_THUMB == 2 && \
    defined(__ARMEL__) && defined(__ELF__) && !defined(ZQSIG_NO_ASSEMBLY)
#define ZQ_ARMV7M 1
#else
#define ZQ_ARMV7M 0
#endif

#if ZQ_ARMV7M && defined(__ARM_FEATURE_DSP)
#define ZQ_M4 1
#define ZQ_M3 0
#else
#define ZQ_M4 0
#define ZQ_M3 ZQ_ARMV7M
#endif

#ifdef __ASSEMBLER__
// clang-format off
#ifdef __linux__
  .section .note.GNU-stack, "", %progbits
#endif

#if ZQ_ARMV7M
  .syntax unified
  .thumb

/* A section for each function and table lets the linker drop what a firmware does not call. */
.macro function name, alias
  .section .text.\name, "ax", %progbits
  .balign 4
  .global \name
  .type \name, %function
\name:
  .ifnb \alias
  .global \alias
  .thumb_set \alias, \name
  .endif
.endm

.macro table name
  .section .rodata.\name, "a", %progbits
  .balign 4
  .type \name, %object
\name:
.endm

.macro end name
  .ltorg
  .size \name, . - \name
.endm

.macro constant register, value
  movw \register, #(\value) & 0xFFFF
  .if (\value) & 0xFFFF0000
  movt \register, #((\value) >> 16) & 0xFFFF
  .endif
.endm

/* `low` gets the low halves of `low` and `high`, and `new_high` their high halves. On the M3,
 * r12 must hold 0xFFFF. */
.macro swap_halves low, new_high, high
#if ZQ_M4
  pkhtb \new_high, \high, \low, asr #16
#else
  bic \new_high, \high, r12
  orr \new_high, \new_high, \low, lsr #16
#endif
  bfi \low, \high, #16, #16
.endm

/* Words of a byte string. Both may overwrite `spare`, and neither touches the flags. */
.macro load_word register, base, offset, spare
#ifdef __ARM_FEATURE_UNALIGNED
  ldr \register, [\base, #\offset]
#else
  ldrb \register, [\base, #\offset]
  .irp byte, 1, 2, 3
  ldrb \spare, [\base, #\offset + \byte]
  orr \register, \register, \spare, lsl #8 * \byte
  .endr
#endif
.endm

.macro store_word register, base, offset, spare
#ifdef __ARM_FEATURE_UNALIGNED
  str \register, [\base, #\offset]
#else
  strb \register, [\base, #\offset]
  .irp byte, 1, 2, 3
  lsr \spare, \register, #8 * \byte
  strb \spare, [\base, #\offset + \byte]
  .endr
#endif
.endm
#endif
// clang-format on
#endif

#endif
