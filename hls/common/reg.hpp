// Explicit pipelining.
#pragma once

#ifdef ZQ_HLSFLOW
#include <hls_hooks.h>
#endif

namespace zq {

// The same value, one pipeline stage later. Each field of a struct or array moves on by itself,
// and a constant stays a constant. In C simulation this is the identity.
template <class T>
T reg(const T &value) {
#ifdef ZQ_HLSFLOW
  T late = value;
  __hls_reg(&late, sizeof late);
  return late;
#else
#pragma HLS PIPELINE II = 1
#pragma HLS INLINE off
#pragma HLS INTERFACE ap_ctrl_none register port = return
  return value;
#endif
}

}  // namespace zq
