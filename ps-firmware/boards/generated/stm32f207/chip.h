/* Generated from ps-firmware/boards/chips.toml by scripts/chips. Do not edit. */
#ifndef ZQ_CHIP_H
#define ZQ_CHIP_H

#define ZQ_CHIP "stm32f207"
#define ZQ_FULL_SPEED_MHZ 120
#define ZQ_STORE_BASE 0x080C0000U
#define ZQ_SECTOR_BYTES 131072
#define ZQ_STORE_FIRST_SECTOR 10

#endif
