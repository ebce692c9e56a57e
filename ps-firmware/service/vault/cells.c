#include "cells.h"

#include <string.h>

#include "common/bytes.h"
#include "common/secret.h"
#include "common/try.h"
#include "crc.h"

enum { PIECE_BYTES = 128 };

static uint32_t piece_of(uint32_t left) {
  return left < PIECE_BYTES ? left : PIECE_BYTES;
}

zqsig_status zq_cells_read(const zq_flash *flash, uint32_t at, uint8_t *bytes, uint32_t count) {
  return flash->read(at, bytes, count) ? ZQSIG_OK : ZQSIG_FLASH_FAULT;
}

zqsig_status zq_cells_program(const zq_flash *flash, uint32_t at, const uint8_t *bytes,
                              uint32_t count) {
  uint8_t piece[PIECE_BYTES];
  bool sound = true;
  for (uint32_t done = 0; sound && done < count; done += PIECE_BYTES) {
    const uint32_t size = piece_of(count - done);
    memset(piece, ZQ_BLANK, sizeof piece);
    memcpy(piece, bytes + done, size);
    sound = flash->program(at + done, piece, zq_whole_words(size)) &&
            flash->read(at + done, piece, size) && zq_equal(piece, bytes + done, size);
  }
  zq_wipe(piece, sizeof piece);
  return sound ? ZQSIG_OK : ZQSIG_FLASH_FAULT;
}

zqsig_status zq_cells_zero(const zq_flash *flash, uint32_t at, uint32_t count) {
  static const uint8_t zeros[PIECE_BYTES];
  for (uint32_t done = 0; done < count; done += PIECE_BYTES) {
    ZQ_TRY(zq_cells_program(flash, at + done, zeros, piece_of(count - done)));
  }
  return ZQSIG_OK;
}

zqsig_status zq_cells_copy(const zq_flash *flash, uint32_t to, uint32_t from, uint32_t count) {
  uint8_t piece[PIECE_BYTES];
  zqsig_status status = ZQSIG_OK;
  for (uint32_t done = 0; status == ZQSIG_OK && done < count; done += PIECE_BYTES) {
    const uint32_t size = piece_of(count - done);
    status = zq_cells_read(flash, from + done, piece, size);
    if (status == ZQSIG_OK) status = zq_cells_program(flash, to + done, piece, size);
  }
  zq_wipe(piece, sizeof piece);
  return status;
}

zqsig_status zq_cells_erase(const zq_flash *flash, uint32_t base) {
  bool blank = false;
  if (!flash->erase(base != 0)) return ZQSIG_FLASH_FAULT;
  ZQ_TRY(zq_cells_are_blank(flash, base, flash->sector_bytes, &blank));
  return blank ? ZQSIG_OK : ZQSIG_FLASH_FAULT;
}

zqsig_status zq_cells_are_blank(const zq_flash *flash, uint32_t at, uint32_t count, bool *blank) {
  uint8_t piece[PIECE_BYTES] = {0};
  uint32_t ones = UINT32_MAX;
  zqsig_status status = ZQSIG_OK;
  for (uint32_t done = 0; status == ZQSIG_OK && done < count; done += PIECE_BYTES) {
    const uint32_t size = piece_of(count - done);
    status = zq_cells_read(flash, at + done, piece, size);
    for (uint32_t i = 0; i < size; i += 4) ones &= zq_load32(piece + i);
  }
  zq_wipe(piece, sizeof piece);
  *blank = ones == UINT32_MAX;
  return status;
}

zqsig_status zq_cells_crc(const zq_flash *flash, uint32_t at, uint32_t count, uint32_t *crc) {
  uint8_t piece[PIECE_BYTES] = {0};
  zqsig_status status = ZQSIG_OK;
  for (uint32_t done = 0; status == ZQSIG_OK && done < count; done += PIECE_BYTES) {
    const uint32_t size = piece_of(count - done);
    status = zq_cells_read(flash, at + done, piece, size);
    *crc = zq_crc32(*crc, piece, size);
  }
  zq_wipe(piece, sizeof piece);
  return status;
}
