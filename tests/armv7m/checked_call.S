/* See caller.c. */
#include "common/armv7m.h"

function checked_call
  push {r2, r4-r11, lr}
  mov r12, r0
  ldm r1, {r0-r5}
  push {r4, r5}
  .irp n, 4, 5, 6, 7, 8, 9, 10, 11
  mov r\n, #0x11111111 * \n
  .endr
  blx r12
  ldr r2, [sp, #8]
  str r0, [r2]
  movs r0, #0
  .irp n, 4, 5, 6, 7, 8, 9, 10, 11
  eor r\n, r\n, #0x11111111 * \n
  orr r0, r0, r\n
  .endr
  add sp, sp, #12
  pop {r4-r11, pc}
end checked_call
