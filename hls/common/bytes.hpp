// How byte strings travel: as little-endian 64-bit words.
#pragma once

#include <ap_int.h>

namespace zq {

using Bytes = ap_uint<64>;

// A string whose end is marked.
struct StringBeat {
  Bytes bytes;
  bool last;
};

// Every command ends in a beat with `last`, even if it has nothing to write.
struct BytesBeat {
  Bytes bytes;
  bool write;
  bool last;
};

}  // namespace zq
