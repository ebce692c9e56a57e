/* A whole firmware that verifies one scheme. As in a product, what it trusts is in its flash, and
 * all else comes over the link: for each case the number of bytes, and then those. It answers with
 * the verdict. */
#include "image.h"

#include "bare.h"

int main(void) {
  static zqsig_stream stream;
  static uint8_t buffer[64];
  for (const zqsig_stream_setup *setup = setups; setup->scheme != NULL; setup++) {
    uint32_t left = 0;
    zq_bare_read(&left, sizeof left);
    zqsig_stream_start(&stream, setup);
    while (left > 0) {
      zqsig_stream_want want;
      size_t count = left < sizeof buffer ? left : sizeof buffer;
      if (zqsig_stream_wants(&stream, &want) && want.bytes < count) count = (size_t)want.bytes;
      if (zq_bare_read(buffer, count) != count) return 1;
      zqsig_stream_take(&stream, buffer, count);
      left -= count;
    }
    buffer[0] = (uint8_t)zqsig_stream_finish(&stream);
    zq_bare_write(buffer, 1);
  }
  return 0;
}
