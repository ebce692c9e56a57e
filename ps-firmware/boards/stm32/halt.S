@ zq_board_halt. It is not C, since it wipes the stacks, and since the caller's may be broken.
  .syntax unified
  .thumb

  .section .text.zq_board_halt, "ax"
  .global zq_board_halt
  .type zq_board_halt, %function
zq_board_halt:
  cpsid i
  ldr r0, =zq_main_stack_top
  mov sp, r0
  bl zq_buffers_clear       @ they may lie outside SRAM

  ldr r0, =zq_sram_start
  ldr r1, =zq_arena_end
  movs r2, #0
1:
  str r2, [r0], #4
  cmp r0, r1
  blo 1b

  ldr r0, =zq_sram_start    @ zeros for the registers
#ifdef __ARM_FP
  vldmia r0, {d0-d15}
#endif
  ldmia r0, {r0-r12}
2:
  bl zq_board_idle
  b 2b
