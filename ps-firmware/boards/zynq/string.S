@ memcpy and memset in NEON, 64 bytes a turn. Byte-sized elements need no alignment, and neither
@ function touches a byte outside its range: the next cache line may belong to the logic.
  .syntax unified
  .arm

  .macro begin name
  .section .text.\name, "ax"
  .global \name
  .type \name, %function
\name:
  mov r3, r0
  .endm

  @ Runs `load` and `store` while r2 has `bytes` left, and keeps the remainder in r2.
  .macro while_left bytes, load, store
  subs r2, r2, #\bytes
  blo 2f
1:
  \load
  \store
  subs r2, r2, #\bytes
  bhs 1b
2:
  adds r2, r2, #\bytes
  bxeq lr
  .endm

  .macro load_64
  vld1.8 {d0-d3}, [r1]!
  vld1.8 {d4-d7}, [r1]!
  .endm

  .macro store_64
  vst1.8 {d0-d3}, [r3]!
  vst1.8 {d4-d7}, [r3]!
  .endm

  @ Keys pass through memcpy, and the next task switch would save these registers on a stack.
  .macro clear_registers
  .irp register, q0, q1, q2, q3
  vmov.i8 \register, #0
  .endr
  .endm

  begin memcpy
  push {lr}
  bl copy
  clear_registers
  pop {pc}
copy:
  while_left 64, load_64, store_64
  while_left 8, "vld1.8 {d0}, [r1]!", "vst1.8 {d0}, [r3]!"
  while_left 1, "ldrb r12, [r1], #1", "strb r12, [r3], #1"

  begin memset
  vdup.8 q0, r1
  vmov q1, q0
  vmov q2, q0
  vmov q3, q0
  while_left 64, , store_64
  while_left 8, , "vst1.8 {d0}, [r3]!"
  while_left 1, , "strb r1, [r3], #1"
