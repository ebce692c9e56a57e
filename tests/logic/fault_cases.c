/* Every fault gives its error, leaves no output, and the next job works. */
#include <string.h>

#include "accel/offload.h"
#include "rig.h"

static example in_logic(const rig *r, const example *e) {
  example copy = snapshot(e);
  copy.mldsa.accel = r->accel;
  return copy;
}

static void check_fails(rig *r, example *e, zqsig_status expected) {
  example failing = in_logic(r, e);
  CHECK(sign(&failing) == expected);
  CHECK(all_zero(failing.signature, e->params->signature_bytes));
  if (expected != ZQSIG_LOOP_LIMIT) { /* whose jobs ended well, and so leave their public lists */
    CHECK(all_zero(r->board->ddr, ZQSIG_DMA_BYTES) &&
          all_zero(r->port.dma_memory, ZQSIG_DMA_BYTES));
  }
  set_faults(r, (zq_overlay_faults){0});
  r->on_read = NULL;
  r->on_list = NULL;
  r->stuck_interrupt = false;
  CHECK(sign(&failing) == ZQSIG_OK && same_outputs(&failing, e));
}

TEST(bus_errors_and_resets) {
  rig *r = open_rig(1);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  const uint32_t moments[] = {1, 7, 19};
  for (size_t i = 0; i < COUNT(moments); i++) {
    set_faults(r, (zq_overlay_faults){.read_error_burst = moments[i], .stall_percent = 20});
    check_fails(r, &e, ZQSIG_ACCEL_BUS_ERROR);
    set_faults(r, (zq_overlay_faults){.write_error_burst = moments[i], .stall_percent = 20});
    check_fails(r, &e, ZQSIG_ACCEL_BUS_ERROR);
    set_faults(r, (zq_overlay_faults){.reset_cycle = 600 + 150 * moments[i]});
    check_fails(r, &e, ZQSIG_ACCEL_RESET);
  }
}

TEST(an_error_leaves_nothing_of_the_key_in_the_logic) {
  enum { PAGES = 64, SLOTS = 16 };
  rig *r = open_rig(12);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  e.mldsa.accel = r->accel;
  set_faults(r, (zq_overlay_faults){.write_error_burst = 1}); /* as the signature leaves */
  CHECK(sign(&e) == ZQSIG_ACCEL_BUS_ERROR);
  set_faults(r, (zq_overlay_faults){0});
  uint8_t *const found = allocate((size_t)PAGES * PAGE_BYTES);
  read_pages(r, found, PAGES);
  CHECK(all_zero(found, (size_t)PAGES * PAGE_BYTES));
  read_slots(r, found, SLOTS);
  CHECK(all_zero(found, (size_t)SLOTS * SLOT_BYTES));
}

TEST(a_silent_bus_times_out) {
  rig *r = open_rig(2);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  set_faults(r, (zq_overlay_faults){.silent_from_burst = 9});
  check_fails(r, &e, ZQSIG_ACCEL_TIMEOUT);
}

static uint32_t change_mask;
static uint32_t changed_register;

static uint32_t change_register(rig *r, uint32_t offset, uint32_t value) {
  (void)r;
  return offset == changed_register && value != 0 ? value ^ change_mask : value;
}

static uint32_t read_zeros(rig *r, uint32_t offset, uint32_t value) {
  (void)r, (void)offset, (void)value;
  return 0;
}

TEST(another_bitstream_is_never_written_to) {
  example e = make_example(ZQSIG_MLDSA_44, 0);
  const uint32_t registers[] = {ZQ_REG_ID, ZQ_REG_VERSION};
  for (size_t i = 0; i < COUNT(registers); i++) {
    rig *r = power_on(3);
    changed_register = registers[i];
    change_mask = 1U << 17;
    r->on_read = change_register;
    CHECK(zqsig_driver_open(&r->driver, &r->port) == ZQSIG_ACCEL_ABSENT);
    e.mldsa.accel = zqsig_driver_accel(&r->driver, ZQSIG_OFFLOAD_FULL);
    CHECK(verify(&e) == ZQSIG_ACCEL_ABSENT && r->writes == 0);
  }
  rig *r = power_on(3);
  r->port.dma_address += ZQ_WORD_BYTES;
  CHECK(zqsig_driver_open(&r->driver, &r->port) == ZQSIG_BAD_ARGUMENT && r->writes == 0);
}

TEST(events_out_of_turn_and_stuck_interrupts) {
  rig *r = open_rig(4);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  changed_register = ZQ_REG_EVENT;
  const uint32_t changes[] = {1U << ZQ_EVENT_TAG_SHIFT, ZQ_EVENT_KIND_MASK};
  for (size_t i = 0; i < COUNT(changes); i++) {
    change_mask = changes[i];
    r->on_read = change_register;
    check_fails(r, &e, ZQSIG_ACCEL_FAULT);
  }
  r->stuck_interrupt = true;
  r->on_read = read_zeros;
  check_fails(r, &e, ZQSIG_ACCEL_TIMEOUT);

  /* Interrupts that mean nothing do no harm. */
  r->stuck_interrupt = true;
  check_against_software(r, &e);
}

/* The memory still holds the result of the same call, made a moment ago. */
TEST(a_result_that_never_arrives_is_a_fault) {
  const unsigned settings[] = {ZQSIG_OFFLOAD_FULL, ZQSIG_OFFLOAD_NTT, ZQSIG_OFFLOAD_KECCAK};
  zqsig_status (*const operations[])(example *) = {verify, sign, keygen};
  rig *r = open_rig(5);
  const example made = make_example(ZQSIG_MLDSA_44, 0);
  for (size_t i = 0; i < COUNT(settings) * COUNT(operations); i++) {
    example e = in_logic(r, &made);
    (void)zqsig_driver_accel(&r->driver, settings[i / COUNT(operations)]);
    r->on_list = NULL;
    CHECK(i >= COUNT(operations) || operations[i](&e) == ZQSIG_OK);
    r->on_list = drop_stores;
    CHECK(operations[i % COUNT(operations)](&e) == ZQSIG_ACCEL_FAULT);
  }
}

TEST(a_dead_sponge_does_not_accept_a_zero_challenge) {
  rig *r = open_rig(8);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  e.mldsa.accel = r->accel;
  memset(e.signature, 0, e.params->challenge_bytes);
  r->on_list = drop_squeezes;
  CHECK(verify(&e) == ZQSIG_INVALID_SIGNATURE);
}

TEST(a_fault_during_verification_is_no_verdict) {
  rig *r = open_rig(9);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  e.mldsa.accel = r->accel;
  set_faults(r, (zq_overlay_faults){.write_error_burst = 1});
  CHECK(verify(&e) == ZQSIG_ACCEL_BUS_ERROR);
}

static unsigned starving_format;
static unsigned starved_words;

/* Cuts short every sample of one format that has the given budget, or any if that is 0. */
static void starve(rig *r, zq_command *commands, size_t count) {
  (void)r;
  for (size_t i = 0; i < count; i++) {
    const zq_command command = commands[i];
    const unsigned words = ZQ_GET(SAMPLE_WORDS, command);
    if (ZQ_GET(SAMPLE_OP, command) == ZQ_OP_SAMPLE &&
        ZQ_GET(SAMPLE_FORMAT, command) == starving_format) {
      if (starved_words == UINT32_MAX) starved_words = words;
      if (starved_words == 0 || words == starved_words) {
        commands[i] = command - ZQ_SET(SAMPLE_WORDS, words - 2);
      }
    }
  }
}

TEST(a_starved_job_runs_again_with_more) {
  rig *r = open_rig(6);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  const unsigned formats[] = {ZQ_FORMAT_MOD_Q, ZQ_FORMAT_ETA2, ZQ_FORMAT_BALL};
  r->on_list = starve;
  for (size_t i = 0; i < COUNT(formats); i++) {
    starving_format = formats[i];
    starved_words = UINT32_MAX;
    check_against_software(r, &e);
    CHECK(starved_words != UINT32_MAX);
  }
  starved_words = 0;
  example failing = in_logic(r, &e);
  CHECK(verify(&failing) == ZQSIG_LOOP_LIMIT);
  check_fails(r, &e, ZQSIG_LOOP_LIMIT);
}

static uint32_t say_starved(rig *r, uint32_t offset, uint32_t value) {
  (void)r;
  return offset == ZQ_REG_EVENT && value != 0 ? value | 1U << ZQ_EVENT_STARVED_SHIFT : value;
}

TEST(a_starved_step_is_a_fault) {
  rig *r = open_rig(10);
  static int32_t poly[ZQ_MLDSA_N];
  r->on_read = say_starved;
  CHECK(zq_offload_ntt(r->accel, poly, 1) == ZQSIG_ACCEL_FAULT);
}

TEST(a_job_that_starves_and_then_fails_is_not_run_again) {
  rig *r = open_rig(13);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  e.mldsa.accel = r->accel;
  r->on_read = say_starved;
  set_faults(r, (zq_overlay_faults){.write_error_burst = 1});
  CHECK(verify(&e) == ZQSIG_ACCEL_BUS_ERROR);
}

TEST(a_wipe_must_end_in_its_own_event) {
  rig *r = open_rig(11);
  r->on_read = say_starved;
  CHECK(zqsig_driver_wipe(&r->driver) == ZQSIG_ACCEL_FAULT && !r->accel->ready);
}

static uint32_t reject_all(rig *r, uint32_t offset, uint32_t value) {
  (void)r;
  const bool report = offset == ZQ_REG_EVENT && ZQ_GET(EVENT_KIND, value) == ZQ_EVENT_KIND_REPORT;
  return report ? value | 1U << ZQ_EVENT_REJECTED_SHIFT : value;
}

/* Only the reports are left to run, or 821 attempts would take long. */
static void keep_reports(rig *r, zq_command *commands, size_t count) {
  (void)r;
  for (size_t i = 0; i < count; i++) {
    if (ZQ_GET(REPORT_OP, commands[i]) != ZQ_OP_REPORT) commands[i] = zq_load(0, 0, 1);
  }
}

TEST(endless_rejection_ends_and_shows_nothing) {
  rig *r = open_rig(7);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  example failing = in_logic(r, &e);
  r->on_read = reject_all;
  r->on_list = keep_reports;
  CHECK(sign(&failing) == ZQSIG_LOOP_LIMIT && all_zero(failing.signature, 100));
  r->on_read = NULL;
  r->on_list = NULL;
  check_against_software(r, &e);
}
