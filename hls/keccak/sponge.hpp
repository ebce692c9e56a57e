// A Keccak sponge of any rate. One block is gathered while the last is permuted: 25 cycles a block.
#pragma once

#include <hls_stream.h>

#include "common/bytes.hpp"

namespace zq {

// The fields of the absorb and squeeze commands.
struct SpongeCommand {
  bool squeeze;
  bool first;
  bool raw;
  bool resume;
  bool permute;
  ap_uint<8> suffix;
  ap_uint<3> tail;
  ap_uint<5> rate;    // 1 to 25
  ap_uint<12> words;  // at least 1
  // For a sampler's seed, which is whole words with a suffix. Its absorb gives no beat.
  bool seed;
  bool has_nonce;
  ap_uint<16> nonce;  // between the seed and the suffix
};

}  // namespace zq

// One call is one cycle, and never blocks. An absorb gives one beat that writes nothing.
void zq_sponge(hls::stream<zq::SpongeCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::BytesBeat> &out);
