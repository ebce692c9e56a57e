// For the samplers' testbenches, which compile the C library's samplers in as their models.
#pragma once

#include <cstdint>
#include <iostream>
#include <vector>

#include "common/testbench.hpp"

#define _Static_assert static_assert  // NOLINT(bugprone-reserved-identifier,cert-dcl*)

namespace zq::tb {

using Wide = unsigned __int128;

// With any argument, a testbench only measures its kernel on random input, and prints this.
inline int report_rate(int64_t samples, int64_t calls) {
  std::cout << samples << " samples in " << calls << " cycles\n";
  return 0;
}

// Checks a kernel that turns bytes into samples, and gives the calls that it took.
template <class Call>
int64_t check_samples(Kernel<Call> &kernel, Port<ap_uint<8>> &in, Port<ap_int<13>> &out,
                      const std::vector<uint8_t> &bytes, const std::vector<int32_t> &samples) {
  for (const uint8_t byte : bytes) in.put(byte);
  int64_t calls = 0;
  for (const int32_t sample : samples) {
    for (int waited = 0; out.empty() && waited < 10000; ++waited, ++calls) kernel.tick();
    expect(out.take() == sample, "the sample is the C sampler's");
  }
  kernel.finish(in, out);
  return calls;
}

}  // namespace zq::tb
