// A testbench for kernels with the streams `in` and `out`. It has no model: the C++ under
// Xilinx's headers is itself the reference for the Verilog.
#pragma once

#include "common/testbench.hpp"

namespace zq::tb {

// Half of all values are zero, all ones, or next to where the sign changes.
template <class T>
void randomise(T &scalar, int width) {
  const int kind = random_below(8);
  ap_uint<256> bits = 0;
  for (int i = 0; i < width; i += 64) bits = (bits << 64) | (kind < 4 ? random_word() : 0);
  if (kind >= 6) bits[width - 1] = true;
  if (kind % 2 == 1) bits = ~bits;
  if constexpr (std::is_class_v<T>) {
    scalar = bits;
  } else {
    scalar = static_cast<T>(width == 1 ? bits.to_uint64() & 1 : bits.to_uint64());
  }
}

template <class In, class Out>
int feed_randomly(void (*top)(hls::stream<In> &, hls::stream<Out> &)) {
  constexpr int kWords = 400;
  Port<In> in("in");
  Port<Out> out("out");
  Kernel kernel([&] { top(in, out); });
  for (int i = 0; i < kWords; ++i) {
    In word;
    for_each_scalar(word, [](auto &scalar, int width) { randomise(scalar, width); });
    in.put(word);
  }
  while (!in.empty()) kernel.tick();
  int words = 0;
  for (; !out.empty(); ++words) out.take();
  kernel.finish(in, out);
  return passed(words, kWords);
}

}  // namespace zq::tb
