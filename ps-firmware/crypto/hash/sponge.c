/* `position` counts the bytes of the present block that have been absorbed or squeezed. A sponge
 * whose suffix is 0 has been padded, and is squeezing. */
#include "hash/sponge.h"

#include "accel/offload.h"
#include "common/bytes.h"
#include "common/secret.h"
#include "hash/keccak.h"

static void xor_byte(zqsig_sponge *sponge, size_t at, uint8_t byte) {
  sponge->lanes[at / 8] ^= (uint64_t)byte << (8 * (at % 8));
}

static size_t fitting(const zqsig_sponge *sponge, size_t bytes) {
  const size_t room = (size_t)sponge->rate - sponge->position;
  return bytes < room ? bytes : room;
}

/* These two stop at the end of the block, and return how many bytes they moved. */
static size_t xor_in(zqsig_sponge *sponge, const uint8_t *in, size_t bytes) {
  const size_t count = fitting(sponge, bytes);
  for (size_t done = 0, at = sponge->position; done < count; at = sponge->position + done) {
    if (at % 8 == 0 && count - done >= 8) {
      sponge->lanes[at / 8] ^= zq_load64(in + done);
      done += 8;
    } else {
      xor_byte(sponge, at, in[done++]);
    }
  }
  sponge->position = (uint8_t)(sponge->position + count);
  return count;
}

static size_t copy_out(zqsig_sponge *sponge, uint8_t *out, size_t bytes) {
  const size_t count = fitting(sponge, bytes);
  for (size_t done = 0, at = sponge->position; done < count; at = sponge->position + done) {
    if (at % 8 == 0 && count - done >= 8) {
      zq_store64(out + done, sponge->lanes[at / 8]);
      done += 8;
    } else {
      out[done++] = (uint8_t)(sponge->lanes[at / 8] >> (8 * (at % 8)));
    }
  }
  sponge->position = (uint8_t)(sponge->position + count);
  return count;
}

static bool offloaded(const zqsig_sponge *sponge) {
  return zq_offloads(sponge->accel, ZQSIG_OFFLOAD_KECCAK);
}

static void record(zqsig_sponge *sponge, zqsig_status status) {
  if (status != ZQSIG_OK) {
    zq_sponge_fail(sponge, status);
  }
}

static void permute(zqsig_sponge *sponge) {
  if (offloaded(sponge)) {
    record(sponge, zq_offload_squeeze(sponge->accel, sponge->lanes, sponge->rate, NULL, 1));
  } else {
    zq_keccak_permute(sponge->lanes);
  }
  sponge->position = 0;
}

void zq_sponge_start(zqsig_sponge *sponge, zqsig_accel *accel, uint8_t rate, uint8_t suffix) {
  *sponge = (zqsig_sponge){.accel = accel, .status = ZQSIG_OK, .rate = rate, .suffix = suffix};
}

void zq_sponge_absorb(zqsig_sponge *sponge, const uint8_t *in, size_t bytes) {
  if (sponge->suffix == 0 || (in == NULL && bytes > 0)) {
    zq_sponge_fail(sponge, ZQSIG_BAD_ARGUMENT);
    return;
  }
  for (size_t done = 0; done < bytes && zq_sponge_status(sponge) == ZQSIG_OK;) {
    if (sponge->position == 0 && bytes - done >= sponge->rate && offloaded(sponge)) {
      const size_t blocks = (bytes - done) / sponge->rate;
      record(sponge,
             zq_offload_absorb(sponge->accel, sponge->lanes, sponge->rate, in + done, blocks));
      done += blocks * sponge->rate;
    } else {
      done += xor_in(sponge, in + done, bytes - done);
      if (sponge->position == sponge->rate) {
        permute(sponge);
      }
    }
  }
}

zqsig_status zq_sponge_squeeze(zqsig_sponge *sponge, uint8_t *out, size_t bytes) {
  if (out == NULL && bytes > 0) {
    zq_sponge_fail(sponge, ZQSIG_BAD_ARGUMENT);
    return sponge->status;
  }
  if (zq_sponge_status(sponge) == ZQSIG_OK && sponge->suffix != 0) {
    xor_byte(sponge, sponge->position, sponge->suffix);
    xor_byte(sponge, sponge->rate - 1U, 0x80);
    sponge->suffix = 0;
    sponge->position = sponge->rate;
  }
  for (size_t done = 0; done < bytes && zq_sponge_status(sponge) == ZQSIG_OK;) {
    if (sponge->position < sponge->rate) {
      done += copy_out(sponge, out + done, bytes - done);
    } else if (bytes - done >= sponge->rate && offloaded(sponge)) {
      const size_t blocks = (bytes - done) / sponge->rate;
      record(sponge,
             zq_offload_squeeze(sponge->accel, sponge->lanes, sponge->rate, out + done, blocks));
      done += blocks * sponge->rate;
    } else {
      permute(sponge);
    }
  }
  if (zq_sponge_status(sponge) != ZQSIG_OK) {
    zq_wipe(out, bytes);
  }
  return zq_sponge_status(sponge);
}

zqsig_status zq_sponge_finish(zqsig_sponge *sponge, uint8_t *out, size_t bytes) {
  const zqsig_status status = zq_sponge_squeeze(sponge, out, bytes);
  zq_wipe(sponge, sizeof *sponge);
  return status;
}

void zq_sponge_fail(zqsig_sponge *sponge, zqsig_status status) {
  const zqsig_status earlier = zq_sponge_status(sponge);
  sponge->status = earlier == ZQSIG_OK ? status : earlier;
  zq_wipe(sponge->lanes, sizeof sponge->lanes);
}

zqsig_status zq_sponge_status(const zqsig_sponge *sponge) {
  return sponge->rate == 0 ? ZQSIG_BAD_ARGUMENT : sponge->status;
}

zqsig_status zq_shake256(zqsig_accel *accel, uint8_t *out, size_t out_bytes, const uint8_t *in,
                         size_t in_bytes) {
  zqsig_sponge sponge;
  zq_shake256_start(&sponge, accel);
  zq_sponge_absorb(&sponge, in, in_bytes);
  return zq_sponge_finish(&sponge, out, out_bytes);
}
