// Explicit pipelining. Vitis HLS picks its own stages, so there these are the identity, as they are
// in C simulation.
#pragma once

#ifdef ZQ_HLSFLOW
#include <hls_hooks.h>
#endif

namespace zq {

// The same value, one pipeline stage later. Each field of a struct or array moves on by itself,
// and a constant stays a constant.
template <class T>
T reg(const T &value) {
  T late = value;  // NOLINT(performance-unnecessary-copy-initialization)
#ifdef ZQ_HLSFLOW
  __hls_reg(&late, sizeof late);
#endif
  return late;
}

// The value, that many pipeline stages later.
template <int Stages, class T>
T after(const T &value) {
  T late = value;
  for (int i = 0; i < Stages; ++i) late = reg(late);
  return late;
}

// The same value, on wires that synthesis may not fold into the logic on either side.
template <class T>
T keep(const T &value) {
  T kept = value;  // NOLINT(performance-unnecessary-copy-initialization)
#ifdef ZQ_HLSFLOW
  __hls_keep(&kept, sizeof kept);
#endif
  return kept;
}

}  // namespace zq
