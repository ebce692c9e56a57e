/* STM32F207xG. What data and stacks leave of SRAM is lent. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 768K /* the last two sectors are the vault's */
  SRAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}
REGION_ALIAS("BUFFERS", SRAM)
