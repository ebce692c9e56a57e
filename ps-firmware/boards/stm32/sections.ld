/* Follows the chip's memory.ld. What data and stacks leave of SRAM is lent. */
ENTRY(zq_reset)

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text .text.*)
    *(.rodata .rodata.*)
    . = ALIGN(8);
  } > FLASH

  /* For start-up and the handlers. It lies lowest, so that an overflow faults. */
  .stack (NOLOAD) : {
    zq_sram_start = .;
    . += 1K;
    zq_main_stack_top = .;
  } > SRAM

  .data : ALIGN(8) {
    zq_data_start = .;
    *(.data .data.*)
    zq_data_end = .;
  } > SRAM AT > FLASH
  zq_data_image = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(8) {
    zq_bss_start = .;
    *(.bss .bss.* COMMON)
    zq_bss_end = .;
  } > SRAM

  .buffers (NOLOAD) : ALIGN(8) {
    zq_buffers_start = .;
    *(.buffers)
    . = ALIGN(8);
    zq_buffers_end = .;
  } > BUFFERS

  .arena (NOLOAD) : ALIGN(8) {
    zq_arena_start = .;
    . += ORIGIN(SRAM) + LENGTH(SRAM) - ABSOLUTE(.);
    zq_arena_end = .;
  } > SRAM

  /DISCARD/ : { *(.ARM.exidx*) }
}

/* The self-test needs this much. */
ASSERT(SIZEOF(.arena) >= 40K, "error: the data leave less than 40 KiB for the service to lend")
