// The NTT for q = 12289 and n = 512, with the pointwise product: two coefficients a cycle.
#pragma once

#include <hls_stream.h>

#include "common/ring512.hpp"
#include "ntt/schedule.hpp"

namespace zq {
namespace ring512 {

struct NttSchedule : Schedule<kQ, 49, kIndexBits, 1> {
  // Two more than it takes to sort the lanes, so that two steps in a row make one word.
  static constexpr int kExitExchanges = 3;
  static constexpr Exchange exit_exchange(int number) { return {0, (number + 2) % 3}; }
};

// The fields of the ntt512 command.
struct NttCommand {
  bool inverse;
  bool product;
};

struct NttBeat {
  Bytes bytes;
  ap_uint<7> position;  // which word of the result this is
  bool last;
};

}  // namespace ring512
}  // namespace zq

// Each command takes kPairs pairs in the order of input_layout(). A forward product also takes the
// 128 words of `factors`, with their numbers bit-reversed. Calls without a command drain the
// pipeline.
void zq_ntt512(hls::stream<zq::ring512::NttCommand> &commands, hls::stream<zq::ring512::Pair> &in,
               hls::stream<zq::Bytes> &factors, hls::stream<zq::ring512::NttBeat> &out);
