// The bit formats of packed polynomials: `enum format` in overlay/zqsig.rdl.
#pragma once

#include <ap_int.h>

#include "zqsig_regs.h"

namespace zq {

using Format = ap_uint<4>;

// Bits in one field.
constexpr int field_width(int format) {
  constexpr int kWidths[] = ZQ_FORMAT_BITS;
  return kWidths[format];
}

// A field holds this minus the value; or, if this is 0, the value itself.
constexpr int field_bias(int format) {
  switch (format) {
    case ZQ_FORMAT_S3:
    case ZQ_FORMAT_ETA2:
      return 2;
    case ZQ_FORMAT_S4:
    case ZQ_FORMAT_ETA4:
      return 4;
    case ZQ_FORMAT_S13:
    case ZQ_FORMAT_S18:
    case ZQ_FORMAT_S20:
      return 1 << (field_width(format) - 1);
    default:
      return 0;
  }
}

// A property of a format that is known only at run time, as a small ROM.
template <int Bits, class Property>
ap_uint<Bits> look_up(const Format &format, Property property) {
  ap_uint<Bits> value = 0;
  for (int known = ZQ_FORMAT_U1; known <= ZQ_FORMAT_ETA4; ++known) {
    if (format == known) value = property(known);
  }
  return value;
}

}  // namespace zq
