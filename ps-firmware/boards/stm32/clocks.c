/* Full speed from the internal 16 MHz oscillator, so that any board will do, whatever its crystal.
 * If the PLL does not lock, the chip stays at 16 MHz. The supply must be at least 2.7 V. */
#include <stdbool.h>

#include "stm32.h"

enum { CONTROL = 0x00, PLL = 0x04, CONFIGURATION = 0x08 };
enum { AHB1_ENABLE = 0x30, AHB2_ENABLE = 0x34, APB1_ENABLE = 0x40 };
enum { OSCILLATOR_MHZ = 16, MHZ_PER_WAIT_STATE = 30, MOST_POLLS = 100000 };

static bool at_full_speed;
static bool is_emulated;
static bool has_core_coupled_ram;

static volatile uint32_t *rcc(uint32_t offset) {
  return zq_register(ZQ_RCC_BASE + offset);
}

static bool becomes(const volatile uint32_t *watched, uint32_t mask, uint32_t value) {
  for (unsigned poll = 0; poll < MOST_POLLS; poll++) {
    if ((*watched & mask) == value) return true;
  }
  return false;
}

/* 2 MHz go in, the loop runs at twice the CPU's speed, and its second output gives 48 MHz. */
static bool start_pll(void) {
  enum { FIELDS = 0x0F437FFF, ON = 1 << 24, LOCKED = 1 << 25 };
  enum { M = OSCILLATOR_MHZ / 2, N = ZQ_FULL_SPEED_MHZ, Q = 2 * ZQ_FULL_SPEED_MHZ / 48 };
  *rcc(PLL) = (*rcc(PLL) & ~(uint32_t)FIELDS) | M | N << 6 | Q << 24;
  *rcc(CONTROL) |= ON;
  return becomes(rcc(CONTROL), LOCKED, LOCKED);
}

static bool slow_the_flash(void) {
  enum { LATENCY = 0x7, PREFETCH_AND_CACHES = 0x700 };
  enum { WAIT_STATES = (ZQ_FULL_SPEED_MHZ - 1) / MHZ_PER_WAIT_STATE };
  *zq_register(ZQ_FLASH_BASE) = WAIT_STATES | PREFETCH_AND_CACHES;
  return becomes(zq_register(ZQ_FLASH_BASE), LATENCY, WAIT_STATES);
}

void zq_clocks_start(void) {
  enum { APB1_QUARTER = 5 << 10, APB2_HALF = 4 << 13, USE_PLL = 0x2, IN_USE = 0xC };
  enum { GPIOA = 1 << 0, CORE_COUPLED_RAM = 1 << 20, RNG = 1 << 6, USART2 = 1 << 17 };
  *rcc(CONFIGURATION) = APB1_QUARTER | APB2_HALF;
  /* On a chip, this register shows the oscillator that runs it. QEMU is always at full speed. */
  is_emulated = at_full_speed = *rcc(CONTROL) == 0;
  if (!is_emulated && start_pll() && slow_the_flash()) {
    *rcc(CONFIGURATION) |= USE_PLL;
    at_full_speed = becomes(rcc(CONFIGURATION), IN_USE, USE_PLL << 2);
  }
  *rcc(AHB1_ENABLE) |= GPIOA;
  *rcc(AHB2_ENABLE) |= RNG;
  *rcc(APB1_ENABLE) |= USART2;
#ifdef ZQ_HAS_BUFFER_RAM
  *rcc(AHB1_ENABLE) |= CORE_COUPLED_RAM;
  has_core_coupled_ram = (*rcc(AHB1_ENABLE) & CORE_COUPLED_RAM) != 0;
#endif
  (void)*rcc(APB1_ENABLE); /* a peripheral wakes a few cycles after its clock */
}

bool zq_is_emulated(void) {
  return is_emulated;
}

bool zq_has_core_coupled_ram(void) {
  return has_core_coupled_ram;
}

uint32_t zq_cpu_hz(void) {
  return (at_full_speed ? ZQ_FULL_SPEED_MHZ : OSCILLATOR_MHZ) * 1000000U;
}

uint32_t zq_usart_hz(void) {
  return zq_cpu_hz() / 4;
}
