// A kernel of several stages that never blocks: it asks for its output's credit itself.
#include "common/kernel.hpp"
#include "common/reg.hpp"

void zq_credit(hls::stream<ap_uint<8>> &in, hls::stream<ap_uint<8>> &out) {
  ZQ_KERNEL;
  ap_uint<8> word = 0;
  if (!out.full() && in.read_nb(word)) out.write(zq::after<3>(ap_uint<8>(word + 1)));
}
