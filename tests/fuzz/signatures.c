/* The verifiers that are not streamed. An input is a specimen's number, options, a form and a hash,
 * and edits. */
#include <string.h>

#include "bliss/steps.h"
#include "fuzz.h"
#include "glp/params.h"
#include "schemes.h"

enum { SIGNATURE, KEY, MESSAGE, CONTEXT, EDITED_PARTS, FRAMING = SCHEME + 1 };
enum { OTHER_FRAMING = 1, SMALL = 2, PREPARED = 4, IN_PIECES = 8 };

#define SPAN(part) claim->parts[part].data, claim->parts[part].size

static unsigned set_of(const specimen *claim) {
  return claim->parts[SCHEME].data[1];
}

/* ---- ML-DSA ---- */

static zqsig_status mu_in_pieces(const zqsig_mldsa *mldsa, const specimen *claim,
                                 zqsig_mldsa_message *message) {
  uint8_t *const mu = allocate(ZQSIG_MLDSA_MU_BYTES);
  bytes rest = claim->parts[MESSAGE];
  message->data_bytes = take_bytes(&rest, 1).size;
  zqsig_mldsa_mu stream;
  (void)zqsig_mldsa_mu_start(&stream, mldsa, SPAN(KEY), message);
  for (size_t size = 0; rest.size > 0; size++) {
    const bytes piece = take_bytes(&rest, size);
    (void)zqsig_mldsa_mu_update(&stream, piece.data, piece.size);
  }
  *message =
      (zqsig_mldsa_message){.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = ZQSIG_MLDSA_MU_BYTES};
  return zqsig_mldsa_mu_finish(&stream, mu);
}

static bool is_valid_mldsa(const specimen *claim, zqsig_mldsa_variant variant, unsigned options) {
  const zqsig_mldsa mldsa = mldsa_for(set_of(claim), variant, ZQSIG_MLDSA_CALL_VERIFY);
  const uint8_t *const framing = claim->parts[FRAMING].data;
  zqsig_mldsa_message message = {framing[0], framing[1], SPAN(MESSAGE), SPAN(CONTEXT)};
  const bool has_pieces = message.form == ZQSIG_MLDSA_PURE || message.form == ZQSIG_MLDSA_INTERNAL;
  if (options & IN_PIECES && has_pieces && mu_in_pieces(&mldsa, claim, &message) != ZQSIG_OK) {
    return false;
  }
  if (!(options & PREPARED)) {
    return zqsig_mldsa_verify(&mldsa, SPAN(SIGNATURE), SPAN(KEY), &message) == ZQSIG_OK;
  }
  const size_t size = ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(mldsa.set);
  zqsig_mldsa_prepared key;
  return zqsig_mldsa_prepare_public(&mldsa, &key, allocate(size), size, SPAN(KEY)) == ZQSIG_OK &&
         zqsig_mldsa_verify_prepared(&mldsa, SPAN(SIGNATURE), &key, &message) == ZQSIG_OK;
}

static bool judge_mldsa(const specimen *claim, unsigned options) {
  const bool is_valid = is_valid_mldsa(claim, ZQSIG_MLDSA_PORTABLE, 0);
  CHECK(is_valid ==
        is_valid_mldsa(claim, options & SMALL ? ZQSIG_MLDSA_SMALL : ZQSIG_MLDSA_DEFAULT, options));
  return is_valid;
}

/* ---- BLISS ---- */

/* Whatever decodes has just one encoding. */
static bool bliss_decodes(const specimen *claim) {
  const zq_bliss_params *const params = zq_bliss_find_params(set_of(claim));
  int16_t *const z1 = allocate(ZQ_BLISS_N * sizeof *z1);
  int16_t *const z2 = allocate(ZQ_BLISS_N * sizeof *z2);
  uint16_t *const indices = allocate(params->kappa * sizeof *indices);
  if (!zq_bliss_decode(params, z1, z2, indices, SPAN(SIGNATURE))) return false;
  uint8_t *const again = allocate(params->max_signature_bytes);
  const size_t size = zq_bliss_encode(params, again, z1, z2, indices);
  CHECK(size == 0 ? claim->parts[SIGNATURE].size > params->max_signature_bytes
                  : same((bytes){again, size}, claim->parts[SIGNATURE]));
  return true;
}

static bool judge_bliss(const specimen *claim) {
  const uint8_t *const framing = claim->parts[FRAMING].data;
  const zqsig_bliss_message message = {framing[0], framing[1], SPAN(MESSAGE)};
  zqsig_bliss bliss = bliss_for(set_of(claim), ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES(set_of(claim)));
  const zqsig_status verdict = zqsig_bliss_verify(&bliss, SPAN(SIGNATURE), SPAN(KEY), &message);
  bliss.variant = ZQSIG_BLISS_PORTABLE;
  CHECK(verdict == zqsig_bliss_verify(&bliss, SPAN(SIGNATURE), SPAN(KEY), &message));
  CHECK(bliss_decodes(claim) || verdict != ZQSIG_OK);
  return verdict == ZQSIG_OK;
}

/* ---- GLP ---- */

static bool judge_glp(const specimen *claim) {
  const zqsig_glp tuned = glp_for(ZQSIG_GLP_DEFAULT);
  const zqsig_glp plain = glp_for(ZQSIG_GLP_PORTABLE);
  const zqsig_status verdict = zqsig_glp_verify(&tuned, SPAN(SIGNATURE), SPAN(KEY), SPAN(MESSAGE));
  CHECK(verdict == zqsig_glp_verify(&plain, SPAN(SIGNATURE), SPAN(KEY), SPAN(MESSAGE)));
  return verdict == ZQSIG_OK;
}

/* Its codes and exceptions are malleable, but its hash and z1 are not. */
static bytes rigid_part(bytes signature) {
  return take_bytes(&signature, ZQ_GLP_CODES_OFFSET);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bytes input = {data, size};
  const specimen *const sound = specimen_at(take_number(&input, 1));
  const unsigned options = take_number(&input, 1);
  const bytes framing = take_bytes(&input, 2);
  if (sound == NULL || framing.size < 2) return USELESS;
  const unsigned family = sound->parts[SCHEME].data[0];
  specimen claim = edited(sound, family == MLDSA ? EDITED_PARTS : CONTEXT, input);
  if (options & OTHER_FRAMING && family != GLP) claim.parts[FRAMING] = framing;

  const bool is_valid = family == MLDSA   ? judge_mldsa(&claim, options)
                        : family == BLISS ? judge_bliss(&claim)
                                          : judge_glp(&claim);
  bool kept[MAX_PARTS];
  for (size_t part = 0; part < MAX_PARTS; part++) {
    kept[part] = same(claim.parts[part], sound->parts[part]);
  }
  /* Another framing of other bytes may rightly suit the same signature. So may another key, unless
   * its hash is signed. */
  const bool binds_key = family == MLDSA && claim.parts[FRAMING].data[0] != ZQSIG_MLDSA_MU;
  if (kept[FRAMING] && (kept[KEY] || binds_key)) {
    const bool same_claim = kept[KEY] && kept[MESSAGE] && kept[CONTEXT];
    const bool may_be_bent = family == GLP && same(rigid_part(claim.parts[SIGNATURE]),
                                                   rigid_part(sound->parts[SIGNATURE]));
    CHECK(is_valid == (same_claim && (kept[SIGNATURE] || (may_be_bent && is_valid))));
  }
  free_all();
  return TRIED;
}
