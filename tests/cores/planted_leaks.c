/* One known leak, or one innocent look-alike, chosen by the first byte of input. Each byte after it
 * is a secret. */
#include "bare.h"

static volatile uint32_t sink;
static _Alignas(8) volatile uint8_t table[256];

static void branches(uint32_t secret) {
  if (secret > 100) zq_bare_print("");
}

static void loads(uint32_t secret) {
  sink = table[secret];
}

static void stores(uint32_t secret) {
  table[secret] = 0;
}

static void loads_several(uint32_t secret) {
  __asm__ volatile("ldm %0, {r2, r3}" : : "r"(table + (secret & ~3U)) : "r2", "r3");
}

static void loads_a_vector(uint32_t secret) {
#ifdef __ARM_NEON
  __asm__ volatile("vld1.8 {d0[1]}, [%0]" : : "r"(table + secret) : "d0");
#else
  __asm__ volatile("ldrd r2, r3, [%0]" : : "r"(table + (secret & ~3U)) : "r2", "r3");
#endif
}

static void stores_on_a_condition(uint32_t secret) {
  __asm__ volatile("cmp %0, #100\n\tit hi\n\tstrhi %0, [%1]" : : "r"(secret), "r"(&sink) : "cc");
}

static void divides(uint32_t secret) {
  static volatile uint32_t divisor = 1; /* the shortest way through a dividing routine */
  sink = secret / divisor;
}

static void multiplies(uint32_t secret) {
  sink = (uint32_t)((uint64_t)(secret << 20) * (secret + 0x12345678) >> 32);
}

static void declassifies_a_secret_length(uint32_t secret) {
  static uint8_t bytes[256];
  zq_declassify(bytes, secret);
}

static void declassifies_too_little(uint32_t secret) {
  uint8_t halves[2] = {(uint8_t)secret, (uint8_t)secret};
  zq_declassify(halves, 1);
  sink = table[halves[1]];
}

static void declassifies_first(uint32_t secret) {
  zq_declassify(&secret, sizeof secret);
  branches(secret);
  loads(secret);
  divides(secret);
  multiplies(secret);
}

static void selects(uint32_t secret) {
  __asm__("cmp %0, #100\n\tite hi\n\tmovhi %0, #1\n\tmovls %0, #2" : "+r"(secret) : : "cc");
  sink = secret;
}

int main(void) {
  static void (*const volatile cases[])(uint32_t) = {branches,
                                                     loads,
                                                     stores,
                                                     loads_several,
                                                     loads_a_vector,
                                                     stores_on_a_condition,
                                                     divides,
                                                     multiplies,
                                                     declassifies_a_secret_length,
                                                     declassifies_too_little,
                                                     declassifies_first,
                                                     selects};
  uint8_t chosen = 0;
  zq_bare_read(&chosen, 1);
  for (uint8_t secret = 0; zq_bare_read(&secret, 1) == 1;) {
    zq_region_begin("planted");
    cases[chosen](secret);
    zq_region_end();
  }
  return 0;
}
