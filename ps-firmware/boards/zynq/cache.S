@ Cache maintenance on whole lines: (context, start, bytes). CP15 reaches only L1; the PL310 takes
@ physical addresses, which here equal the virtual ones. Nothing else uses its registers, and each
@ line operation is atomic, so interrupts stay on.
@
@ The simulator follows the instructions between zq_cache_code and zq_cache_code_end.
  .syntax unified
  .arm

  .equ LINE_BYTES, 32
  .equ L2_BASE, 0xF8F02000
  .equ L2_SYNC, 0x730
  .equ L2_INVALIDATE, 0x770
  .equ L2_CLEAN, 0x7B0

  @ Runs one instruction for each line from r1 up to r2, with the line's address in r0.
  .macro for_each_line instruction:vararg
  mov r0, r1
1:
  \instruction
  add r0, r0, #LINE_BYTES
  cmp r0, r2
  blo 1b
  .endm

  .macro begin name
  .global \name
  .type \name, %function
\name:
  cmp r2, #0
  bxeq lr
  add r2, r1, r2
  movw r3, #:lower16:L2_BASE
  movt r3, #:upper16:L2_BASE
  .endm

  .section .text.zq_cache_code, "ax"
  .global zq_cache_code, zq_cache_code_end
zq_cache_code:

  @ Inner level first: its lines must have reached L2 before L2 writes back.
  begin zq_clean_cache
  for_each_line mcr p15, 0, r0, c7, c10, 1    @ DCCMVAC
  dsb
  for_each_line str r0, [r3, #L2_CLEAN]
  mov r0, #0
  str r0, [r3, #L2_SYNC]
  dsb
  bx lr

  @ Outer level first, or L1 could refill from a stale line of L2.
  begin zq_invalidate_cache
  for_each_line str r0, [r3, #L2_INVALIDATE]
  mov r0, #0
  str r0, [r3, #L2_SYNC]
  dsb
  for_each_line mcr p15, 0, r0, c7, c6, 1     @ DCIMVAC
  dsb
  bx lr

zq_cache_code_end:
