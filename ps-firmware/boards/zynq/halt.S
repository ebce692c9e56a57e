@ The start of zq_board_halt. It is not C, since it wipes the stack that it goes on with, and since
@ the caller's may be broken.
  .syntax unified
  .arm

  .equ SUPERVISOR_MODE, 0x13

  .section .text.zq_board_halt, "ax"
  .global zq_board_halt
  .type zq_board_halt, %function
zq_board_halt:
  cpsid if, #SUPERVISOR_MODE
  ldr r0, =zq_stacks_start
  ldr sp, =zq_supervisor_stack_top
  mov r1, #0
1:
  str r1, [r0], #4
  cmp sp, r0
  bhi 1b

  ldr r0, =zq_stacks_start    @ zeros for the registers
  vldmia r0, {d0-d15}
  vldmia r0, {d16-d31}
  ldmia r0, {r0-r12}
  b zq_finish_halt
