/* Four tasks of an application, which make mixed requests of the service while feature 0 is on, and
 * check each answer against software. soak.py provisions the board, and reads `soak_counts`. */
#include <string.h>

#include "FreeRTOS.h"
#include "application.h"
#include "board.h"
#include "task.h"

#define SET ZQSIG_MLDSA_44

enum { TASKS = 4, MESSAGES = 4, PAUSE_TICKS = 40, STACK_BYTES = ZQSIG_SERVICE_STACK_BYTES + 1024 };
enum { SIGNING_SLOT = 0, VERIFYING_SLOT = 1 };
enum { RUNNING = 0, ALWAYS_ON = 1, ALWAYS_OFF = 2 };
enum { SIGN, SIGN_HEDGED, VERIFY, REFUSE, KEYGEN, HASH, FEATURE, WITHHOLD, KINDS };
enum { SIGNATURE_BYTES = ZQSIG_MLDSA_SIGNATURE_BYTES(SET) };

typedef struct {
  uint8_t public_key[ZQSIG_MLDSA_PUBLIC_KEY_BYTES(SET)];
  uint8_t private_key[ZQSIG_MLDSA_PRIVATE_KEY_BYTES(SET)];
} key_pair;

typedef struct {
  uint32_t right[KINDS];
  uint32_t faults; /* of the logic, reported as such */
  uint32_t wrong;
  uint32_t overlaps; /* times that it ran while a task above it had the logic */
  uint32_t spare_stack_bytes;
} counts;

volatile counts soak_counts[TASKS];

typedef struct {
  StaticTask_t task;
  StackType_t stack[STACK_BYTES / sizeof(StackType_t)];
  _Alignas(8) uint8_t workspace[ZQSIG_MLDSA_WORKSPACE_BYTES(SET)];
  zqsig_mldsa software;
  uint32_t chance;
  unsigned priority;
  key_pair keys, made;
  uint8_t expected[MESSAGES][SIGNATURE_BYTES];
  uint8_t signature[SIGNATURE_BYTES];
  uint8_t digest[64];
} worker;

static worker workers[TASKS];
static volatile unsigned priority_in_logic;
static const uint8_t seed[ZQSIG_MLDSA_SEED_BYTES];

static unsigned pick(worker *self, unsigned choices) {
  self->chance = self->chance * 1664525U + 1013904223U;
  return (self->chance >> 16) % choices;
}

static zqsig_mldsa_message message(const worker *self, unsigned number) {
  return (zqsig_mldsa_message){.data = self->keys.public_key,
                               .data_bytes = 100 * number + (size_t)(self - workers)};
}

static zqsig_status keygen(const zqsig_mldsa *mldsa, key_pair *pair) {
  return zqsig_mldsa_keygen(mldsa, pair->public_key, sizeof pair->public_key, pair->private_key,
                            sizeof pair->private_key, seed);
}

static zqsig_status keygen_in_logic(zqsig_accel *accel, void *context) {
  worker *const self = context;
  if (priority_in_logic != 0) return ZQSIG_BAD_ARGUMENT; /* two tasks have it at once */
  priority_in_logic = self->priority;
  memset(&self->made, 0, sizeof self->made);
  const zqsig_status status = keygen(&(zqsig_mldsa){.set = SET, .accel = accel}, &self->made);
  priority_in_logic = 0;
  return status;
}

static zqsig_status hash(zqsig_accel *accel, void *context) {
  worker *const self = context;
  return zqsig_hash_digest(accel, ZQSIG_SHAKE256, self->digest, sizeof self->digest,
                           self->signature, 300);
}

/* Sets whether the answer is right, if the status is not a fault. */
static zqsig_status request(worker *self, unsigned kind, bool *is_right) {
  const unsigned number = pick(self, MESSAGES);
  const zqsig_mldsa_message text = message(self, number);
  const unsigned slot = pick(self, 4) == 0 ? SIGNING_SLOT : VERIFYING_SLOT;
  uint8_t *const signature = self->signature;
  size_t bytes = SIGNATURE_BYTES;
  zqsig_status status;
  switch (kind) {
    case SIGN:
    case SIGN_HEDGED:
      status = zqsig_service_sign(
          SIGNING_SLOT, &text, kind == SIGN ? zqsig_mldsa_deterministic : NULL, signature, &bytes);
      *is_right = status == ZQSIG_OK &&
                  (memcmp(signature, self->expected[number], bytes) == 0) == (kind == SIGN) &&
                  zqsig_mldsa_verify(&self->software, signature, bytes, self->keys.public_key,
                                     sizeof self->keys.public_key, &text) == ZQSIG_OK;
      return status;
    case WITHHOLD: { /* the signature overwrites its message, and so is wrong */
      static const uint8_t zeros[SIGNATURE_BYTES];
      const zqsig_mldsa_message overlaid = {.data = signature, .data_bytes = 32};
      memset(signature, 1, overlaid.data_bytes);
      status = zqsig_service_sign(SIGNING_SLOT, &overlaid, NULL, signature, &bytes);
      *is_right = status == ZQSIG_FAULTY_RESULT && memcmp(signature, zeros, sizeof zeros) == 0;
      return status;
    }
    case VERIFY:
    case REFUSE:
      memcpy(signature, self->expected[number], bytes);
      if (kind == REFUSE) signature[pick(self, SIGNATURE_BYTES)] ^= 1U << pick(self, 8);
      status = zqsig_service_verify(slot, &text, signature, bytes);
      *is_right = status == (kind == VERIFY ? ZQSIG_OK : ZQSIG_INVALID_SIGNATURE);
      return status;
    case KEYGEN:
      status = zqsig_service_with_accel(ZQSIG_OFFLOAD_FULL, keygen_in_logic, self);
      *is_right = status == ZQSIG_OK && memcmp(&self->made, &self->keys, sizeof self->made) == 0;
      return status;
    case HASH: {
      uint8_t digest[sizeof self->digest];
      status = zqsig_service_with_accel(ZQSIG_OFFLOAD_KECCAK, hash, self);
      memcpy(digest, self->digest, sizeof digest);
      *is_right = status == ZQSIG_OK && hash(NULL, self) == ZQSIG_OK &&
                  memcmp(digest, self->digest, sizeof digest) == 0;
      return status;
    }
    default:
      status = zqsig_service_feature(number % 2 == 0 ? ALWAYS_ON : ALWAYS_OFF);
      *is_right = status == (number % 2 == 0 ? ZQSIG_OK : ZQSIG_NOT_ACTIVATED);
      return status;
  }
}

static void work(void *context) {
  /* The cheaper kinds come more often. */
  static const uint8_t mix[] = {SIGN,   SIGN_HEDGED, VERIFY, VERIFY,  REFUSE,  REFUSE,
                                KEYGEN, HASH,        HASH,   FEATURE, FEATURE, WITHHOLD};
  worker *const self = context;
  volatile counts *const count = &soak_counts[self - workers];
  (void)keygen(&self->software, &self->keys);
  for (unsigned number = 0; number < MESSAGES; number++) {
    const zqsig_mldsa_message text = message(self, number);
    (void)zqsig_mldsa_sign(&self->software, self->expected[number], SIGNATURE_BYTES,
                           self->keys.private_key, sizeof self->keys.private_key, &text,
                           zqsig_mldsa_deterministic, NULL);
  }
  for (;;) {
    vTaskDelay(PAUSE_TICKS - xTaskGetTickCount() % PAUSE_TICKS); /* all wake at once, and contend */
    count->overlaps += priority_in_logic > self->priority;
    if (zqsig_service_feature(RUNNING) != ZQSIG_OK) continue;
    const unsigned kind = mix[pick(self, sizeof mix)];
    bool is_right = false;
    zq_board_call_begins(0); /* injected faults start within a call */
    const zqsig_status status = request(self, kind, &is_right);
    if (status >= ZQSIG_ACCEL_TIMEOUT && status <= ZQSIG_ACCEL_FAULT) {
      count->faults++;
    } else if (is_right) {
      count->right[kind]++;
    } else {
      count->wrong++;
    }
    count->spare_stack_bytes = uxTaskGetStackHighWaterMark(NULL) * sizeof(StackType_t);
  }
}

void zqsig_application_start(void) {
  static const unsigned priorities[TASKS] = {1, 2, 3, 3};
  for (unsigned i = 0; i < TASKS; i++) {
    worker *const self = &workers[i];
    self->software = (zqsig_mldsa){
        .set = SET, .workspace = self->workspace, .workspace_bytes = sizeof self->workspace};
    self->chance = i + 1;
    self->priority = priorities[i];
    xTaskCreateStatic(work, "soak", sizeof self->stack / sizeof *self->stack, self, self->priority,
                      self->stack, &self->task);
  }
}
