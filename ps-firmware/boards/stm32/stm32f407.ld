/* STM32F407xG. Data and stacks lie in the core-coupled RAM, which leaves all of SRAM to lend. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 768K /* the last two sectors are the vault's */
  DATA (rw) : ORIGIN = 0x10000000, LENGTH = 64K
  SRAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}
