#pragma once

namespace zq {

// A payload with every field zero. `T{}` is not enough: Xilinx's ap_int and ap_uint have a
// constructor that leaves them unset, except in static storage.
template <class T>
T zero() {
  static const T kZero{};
  return kZero;
}

}  // namespace zq
