/* Three tasks beside the service, which all want the logic at the same tick, and a fourth below
 * them that runs only when they sleep. test_application.py checks the signatures. */
#include <stdbool.h>

#include "FreeRTOS.h"
#include "application.h"
#include "task.h"

#define SET ZQSIG_MLDSA_44

enum { SIGNERS = 3, ROUNDS = 2 };
enum { STACK_WORDS = (ZQSIG_SERVICE_STACK_BYTES + 512) / sizeof(StackType_t) };

uint8_t signatures[SIGNERS][ROUNDS][ZQSIG_MLDSA_SIGNATURE_BYTES(SET)];

volatile struct {
  uint32_t done;
  uint32_t contended;  /* turns asked for while another task had the logic */
  uint32_t intruded;   /* turns given then */
  uint32_t slept;      /* turns during which the lowest task ran */
  uint32_t slept_idle; /* the same, of turns that left the logic alone */
} tally;

typedef struct {
  StaticTask_t task;
  StackType_t stack[STACK_WORDS];
  uint8_t seed[ZQSIG_MLDSA_SEED_BYTES]; /* its first byte is the signer's number */
  uint8_t round;
  uint8_t public_key[ZQSIG_MLDSA_PUBLIC_KEY_BYTES(SET)];
  uint8_t private_key[ZQSIG_MLDSA_PRIVATE_KEY_BYTES(SET)];
} signer;

static volatile bool logic_is_taken;
static volatile uint32_t ready;
static volatile uint32_t spins;

static zqsig_status sign(zqsig_accel *accel, void *context) {
  signer *const self = context;
  const zqsig_mldsa mldsa = {.set = SET, .accel = accel};
  const zqsig_mldsa_message message = {.data = &self->round, .data_bytes = 1};
  const uint32_t before = spins;
  tally.intruded += logic_is_taken;
  logic_is_taken = true;
  (void)zqsig_mldsa_keygen(&mldsa, self->public_key, sizeof self->public_key, self->private_key,
                           sizeof self->private_key, self->seed);
  const zqsig_status status = zqsig_mldsa_sign(
      &mldsa, signatures[self->seed[0]][self->round], sizeof **signatures, self->private_key,
      sizeof self->private_key, &message, zqsig_mldsa_deterministic, NULL);
  logic_is_taken = false;
  tally.slept += spins != before;
  tally.done++;
  return status;
}

/* Shows that the lowest task gets nothing from one that stays awake for a few ticks. */
static zqsig_status stay_awake(zqsig_accel *accel, void *context) {
  (void)accel;
  (void)context;
  const uint32_t before = spins;
  for (const TickType_t start = xTaskGetTickCount(); xTaskGetTickCount() - start < 2;) continue;
  tally.slept_idle += spins != before;
  ready++;
  return ZQSIG_OK;
}

static void take_turns(void *context) {
  signer *const self = context;
  (void)zqsig_service_with_accel(ZQSIG_OFFLOAD_FULL, stay_awake, NULL);
  for (; self->round < ROUNDS; self->round++) {
    do {
      vTaskDelay(1);
    } while (ready < SIGNERS || tally.done < self->round * SIGNERS);
    tally.contended += logic_is_taken;
    (void)zqsig_service_with_accel(ZQSIG_OFFLOAD_FULL, sign, self);
  }
  for (;;) vTaskDelay(portMAX_DELAY);
}

static void spin(void *unused) {
  (void)unused;
  while (tally.done < SIGNERS * ROUNDS) spins++;
  for (;;) vTaskDelay(portMAX_DELAY);
}

void zqsig_application_start(void) {
  static const unsigned priorities[SIGNERS] = {2, 3, ZQSIG_SERVICE_PRIORITY + 1};
  static signer signers[SIGNERS];
  static StaticTask_t task;
  static StackType_t stack[configMINIMAL_STACK_SIZE];
  xTaskCreateStatic(spin, "lowest", configMINIMAL_STACK_SIZE, NULL, 1, stack, &task);
  for (unsigned i = 0; i < SIGNERS; i++) {
    signer *const self = &signers[i];
    self->seed[0] = (uint8_t)i;
    xTaskCreateStatic(take_turns, "signer", STACK_WORDS, self, priorities[i], self->stack,
                      &self->task);
  }
}
