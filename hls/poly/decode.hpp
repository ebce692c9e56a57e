// Bytes to coefficients: unpacking, and the rejection samplers for matrices and secrets.
#pragma once

#include <hls_stream.h>

#include "common/bytes.hpp"
#include "common/ring.hpp"
#include "poly/format.hpp"

namespace zq {

struct DecodeCommand {
  Format format;  // u1 to eta4
};

// Words come in their natural order. If the string was too short, the last one is `starved`,
// holds nothing of use, and may come early.
struct SampleBeat {
  Word word;
  bool last;
  bool starved;
};

}  // namespace zq

// Each command takes one whole string, in a time that depends only on its length and format.
void zq_decode(hls::stream<zq::DecodeCommand> &commands, hls::stream<zq::StringBeat> &in,
               hls::stream<zq::SampleBeat> &out);
