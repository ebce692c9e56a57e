// The constant-time Gaussian sampler of BLISS, shared by two Keccak cores.
#pragma once

#include <hls_stream.h>

#include "common/bytes.hpp"

namespace zq {

constexpr int kGaussWordsIn = 640;
constexpr int kGaussWordsOut = 64;

struct GaussCommand {
  ap_uint<2> set;  // 0, 1, 2 for I, III, IV
};

}  // namespace zq

// Each command takes kGaussWordsIn words, whose `last` is ignored, and gives 256 samples: 16 bits
// each, the first lowest. One stream can take a word a cycle, and two share one draw a cycle in
// turns. A stream without input holds up nothing; an output that is not taken holds up both.
void zq_gauss(hls::stream<zq::GaussCommand> &commands0, hls::stream<zq::StringBeat> &in0,
              hls::stream<zq::BytesBeat> &out0, hls::stream<zq::GaussCommand> &commands1,
              hls::stream<zq::StringBeat> &in1, hls::stream<zq::BytesBeat> &out1);
