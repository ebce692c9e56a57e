// BLISS's rounding, responses, norms and inner product: the combine command, a pair a cycle.
#pragma once

#include <hls_stream.h>

#include "poly/sparse.hpp"

namespace zq {
namespace ring512 {

// The fields of the combine command; or, with `pass`, the end of a term of the sparse product.
struct CombineCommand {
  bool pass;
  ap_uint<3> formula;
  bool with_vector;
  ap_uint<2> dropped;  // less 8
  ap_uint<14> bound;
};

}  // namespace ring512
}  // namespace zq

// One call is one cycle. A pass takes one pair of v, and gives a beat that writes nothing.
void zq_combine(hls::stream<zq::ring512::CombineCommand> &commands, hls::stream<zq::Bytes> &a,
                hls::stream<zq::Bytes> &b, hls::stream<zq::ring512::SmallPair> &v,
                hls::stream<zq::BytesBeat> &out);
