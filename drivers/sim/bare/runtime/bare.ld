/* The stack takes all the RAM that the data leaves, and lies lowest, so that an overflow faults.
 * The builder defines zq_ram_bytes. */
zq_flash_start = 0x08000000;
zq_flash_end = zq_flash_start + 16M;
zq_ram_start = 0x20000000;
zq_ram_end = zq_ram_start + zq_ram_bytes;

PHDRS {
  code PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

ENTRY(zq_reset)

SECTIONS {
  .text zq_flash_start : {
    KEEP(*(.vectors))
    *(.text .text.*)
    *(.rodata .rodata.*)
    . = ALIGN(8);
  } :code

  zq_data_image = .;
  zq_stack_start = zq_ram_start;
  zq_stack_end = (zq_ram_end - SIZEOF(.data) - SIZEOF(.bss)) & ~(MAX(8, ALIGNOF(.bss)) - 1);

  .data zq_stack_end : AT(zq_data_image) {
    zq_data_start = .;
    *(.data .data.*)
    . = ALIGN(8);
    zq_data_end = .;
  } :data

  .bss ALIGN(zq_data_end, ALIGNOF(.bss)) (NOLOAD) : {
    zq_bss_start = .;
    *(.bss .bss.* COMMON)
    zq_bss_end = .;
  } :data

  /DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(zq_stack_end > zq_stack_start && zq_bss_end <= zq_ram_end,
       "error: the program's data does not fit its RAM")
