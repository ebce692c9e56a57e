#pragma once

#include "common/reg.hpp"

namespace zq {

// The value, that many pipeline stages later.
template <int Stages, class T>
T after(const T &value) {
  if constexpr (Stages == 0) {
    return value;
  } else {
    return reg(after<Stages - 1>(value));
  }
}

}  // namespace zq
