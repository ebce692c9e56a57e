/* A set's Huffman code for the pair (|z1| >> 8, z2). A length counts the sign and the low byte of
 * z1, which come before the codeword. */
#ifndef ZQ_BLISS_HUFFMAN_H
#define ZQ_BLISS_HUFFMAN_H

#include <stdint.h>

enum { ZQ_HUFFMAN_ROWS = 8 };

typedef struct {
  /* At (z2 + reach) * ZQ_HUFFMAN_ROWS + (|z1| >> 8): the codeword from bit 22 down, the length in
   * the low 5 bits, and bit 8 of |z1| in bit 31. 0 for a pair that has no codeword. */
  const uint32_t *words;
  /* By the next 8 bits: z2 * 2^16 + (|z1| & 0x700) + the length, or 0 if the codeword is longer. */
  const int32_t *short_words;
  int32_t reach; /* the largest |z2| */
} zq_huffman_code;

#endif
