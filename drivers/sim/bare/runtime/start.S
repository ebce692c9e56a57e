@ Reset, and the functions that the simulator watches for by address.
  .syntax unified
  .section .vectors, "ax"

  .macro begin name
  .balign 4
  .global \name
  .type \name, %function
\name:
  .endm

#if __ARM_ARCH_PROFILE == 'M'
  .thumb
  .word zq_stack_end, zq_reset
  begin zq_reset
#else
  .arm
  begin zq_reset
  ldr sp, =zq_stack_end
  mov r0, #0xF << 20
  mcr p15, 0, r0, c1, c0, 2     @ CPACR: full access to NEON
  isb
  mov r0, #1 << 30
  vmsr fpexc, r0
#endif
  b zq_bare_start

  .irp name, zq_region_begin, zq_region_end, zq_declassify, zq_service
  begin \name
  bx lr
  .endr
