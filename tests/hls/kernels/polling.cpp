// A kernel that never blocks.
#include <ap_int.h>
#include <hls_stream.h>

void zq_polling(hls::stream<ap_uint<8>> &in, hls::stream<ap_uint<8>> &out) {
#pragma HLS PIPELINE II = 1
  static ap_uint<8> held;
  static ap_uint<8> count = 5;
  static bool have;
#pragma HLS RESET variable = count
#pragma HLS RESET variable = have
  if (!have && !in.empty()) {
    held = in.read() + count++;
    have = true;
  }
  if (have && count[0]) {
    have = !out.write_nb(held);
  } else if (have && !out.full()) {
    out.write(~held);
    have = false;
  }
}
