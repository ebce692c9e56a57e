// BLISS's sparse and greedy products, on a pair of polynomials: 16 coefficients a cycle.
#pragma once

#include <hls_stream.h>

#include "common/ring512.hpp"

namespace zq {
namespace ring512 {

struct SparseCommand {
  ap_uint<2> vector;  // 1 or 2: give out that polynomial of v. 0: do `term`
  ap_uint<2> term;    // enum term in overlay/zqsig.rdl
  ap_uint<3> skip;    // r begins this many bytes, and one more, into its 65 words
};

struct SmallPair {
  ap_int<9> lane[2];
};

}  // namespace ring512
}  // namespace zq

// One call is one cycle. A clear takes one word, and other terms 65. A term ends by giving one pair
// that means nothing. No count of cycles depends on the data.
void zq_sparse(hls::stream<zq::ring512::SparseCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::ring512::SmallPair> &out);
