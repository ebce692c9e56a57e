/* STM32F407xG. The service's stack and frames lie in the core-coupled RAM, so that SRAM can lend
 * nearly all of itself in one block. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 768K /* the last two sectors are the vault's */
  BUFFERS (rw) : ORIGIN = 0x10000000, LENGTH = 64K
  SRAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}
