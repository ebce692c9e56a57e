/* The CPU and the logic each see a copy of the DMA memory, until a cache operation joins them. */
#include <string.h>

#include "../../drivers/zqsig/native/list.h"
#include "rig.h"

static bool is_wiped(const rig *r, size_t offset, size_t bytes) {
  return all_zero(r->board->ddr + offset, bytes) &&
         all_zero((const uint8_t *)r->port.dma_memory + offset, bytes);
}

TEST(opening_wipes_both_copies_of_the_memory) {
  CHECK(is_wiped(open_rig(1), 0, ZQSIG_DMA_BYTES));
}

/* The list shares a line with the end of the data, and so is a dirty neighbour. */
TEST(lengths_around_a_line_cross_whole_and_are_wiped) {
  rig *r = open_rig(2);
  uint8_t in[3 * ZQ_LINE_BYTES + 1];
  uint8_t out[sizeof in];
  for (size_t i = 0; i < 9; i++) {
    const size_t bytes = (i / 3 + 1) * ZQ_LINE_BYTES + i % 3 - 1;
    const unsigned words = zq_words((unsigned)bytes);
    const zq_command list[] = {zq_load(0, 0, words), zq_store(ZQ_OUTPUT, 0, words)};
    fill_random(in, bytes);
    CHECK(run_program(r, (program){list, COUNT(list), in, bytes, out, bytes}) == ZQSIG_OK);
    CHECK(same(in, out, bytes) && is_wiped(r, 0, bytes) && is_wiped(r, ZQ_INPUT_BYTES, bytes));
  }
}

/* The stand-in for DDR is told nothing but the wipes. */
TEST(a_coherent_port_is_cleaned_only_to_wipe) {
  rig *r = power_on(4);
  r->port.coherent = true;
  r->port.invalidate_cache = NULL;
  CHECK(zqsig_driver_open(&r->driver, &r->port) == ZQSIG_OK && is_wiped(r, 0, ZQSIG_DMA_BYTES));
  r->accel = zqsig_driver_accel(&r->driver, ZQSIG_OFFLOAD_FULL);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  check_against_software(r, &e);
  CHECK(all_zero(r->board->ddr, ZQSIG_DMA_BYTES));

  /* As if the caches had written the key back just before it was wiped. */
  memset(r->board->ddr, 0xFF, ZQSIG_DMA_BYTES);
  check_against_software(r, &e);
  CHECK(all_zero(r->board->ddr, e.params->private_key_bytes));
  CHECK(all_zero(r->board->ddr + ZQ_INPUT_BYTES, e.params->private_key_bytes));
}

static uint32_t read_nothing(void *context, uint32_t offset) {
  (void)context, (void)offset;
  return 0;
}

static uint64_t stopped_clock(void *context) {
  (void)context;
  return 0;
}

/* PYNQ's own buffer is coherent, so only this port can show a missing operation. */
TEST(a_users_list_gets_all_of_its_output) {
  zq_ip *ip = allocate(sizeof *ip);
  ip->wires = (zq_wires){.read = read_nothing, .microseconds = stopped_clock};
  CHECK(zqsig_driver_open(&ip->driver, &power_on(3)->port) == ZQSIG_OK);
  ip->accel = zqsig_driver_accel(&ip->driver, ZQSIG_OFFLOAD_FULL);

  const uint8_t word[ZQ_WORD_BYTES] = {1, 2, 3, 4, 5, 6, 7, 8};
  const size_t last = ZQ_OUTPUT_BYTES - sizeof word;
  const zq_command commands[] = {
      zq_load(0, 0, 1), zq_store(ZQ_OUTPUT + zq_words((unsigned)last), 0, 1), ZQ_OP_FINISH};
  uint32_t events[COUNT(commands)];
  zq_list list = {commands,        COUNT(commands), word, sizeof word, allocate(ZQ_OUTPUT_BYTES),
                  ZQ_OUTPUT_BYTES, events};
  CHECK(zq_list_run(&list, ip) == ZQSIG_OK);
  CHECK(all_zero(list.output, last) && same(list.output + last, word, sizeof word));
}
