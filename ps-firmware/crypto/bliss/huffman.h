/* A set's Huffman code for the pair (|z1| >> 8, z2). */
#ifndef ZQ_BLISS_HUFFMAN_H
#define ZQ_BLISS_HUFFMAN_H

#include <stdint.h>

typedef struct {
  /* At (z2 + reach) * rows + (|z1| >> 8): the codeword, above a byte that holds its length. */
  const uint32_t *words;
  /* By the next 8 bits: z2 * 4096 + (|z1| & 0x700) + the length, or 0 if the codeword is longer. */
  const int16_t *short_words;
  uint8_t rows;
  uint8_t reach; /* the largest |z2| */
} zq_huffman_code;

#endif
