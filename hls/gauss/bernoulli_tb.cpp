#include "gauss/bernoulli.hpp"

#include "gauss/model.hpp"

extern "C" {
// NOLINTBEGIN(bugprone-suspicious-include)
#include "bliss/leaky_bernoulli.c"
#include "bliss/random_bits.c"
// NOLINTEND(bugprone-suspicious-include)
#include "bliss/leaky_power_tables.h"

const zq_power_table *zq_power_table_of(unsigned level) {
  return &zq_power_tables[level];
}

zqsig_status zq_sponge_squeeze(zqsig_sponge * /*sponge*/, uint8_t * /*out*/, size_t /*bytes*/) {
  zq::tb::expect(false, "the model stays within the bytes that it is given");
  return ZQSIG_BAD_ARGUMENT;
}
}

namespace zq::tb {
namespace {

using Bits = std::vector<bool>;

Bits stream;
std::vector<int32_t> samples;

void append(Bits &bits, uint64_t value, int count) {
  for (int i = 0; i < count; ++i) bits.push_back((value >> i & 1) != 0);
}

std::vector<uint8_t> packed(const Bits &bits) {
  std::vector<uint8_t> bytes((bits.size() + 7) / 8);
  for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= static_cast<int>(bits[i]) << i % 8;
  return bytes;
}

// Lets the C sampler take one sample from `start` and random bits after it.
void add_sample(Bits start) {
  for (int i = 0; i < 24; ++i) append(start, random_word(), 64);
  const std::vector<uint8_t> bytes = packed(start);
  zq_random_bits bits{};
  bits.next = bytes.data();
  bits.end = bytes.data() + bytes.size();
  samples.push_back(zq_bernoulli_sampler.sample(0, &bits));
  const auto used = 8 * (bits.next - bytes.data()) - bits.pooled;
  stream.insert(stream.end(), start.begin(), start.begin() + used);
}

// The bits that choose x and y.
Bits candidate(int x, int y) {
  Bits bits;
  for (int i = 0; i < x; ++i) append(bits, 1, 1 + 2 * i);
  append(bits, y << 1, 9);
  return bits;
}

// Passes the rows above `row`, and then meets its entry plus `offset`.
void add_threshold(int row, int offset) {
  const zq_power_table &table = zq_power_tables[0];
  int x = 0;
  int y = 0;
  const auto exponent = [&] { return y * (y + 2 * table.k * x); };
  while ((exponent() >> row & 1) == 0) {
    x = random_below(16);
    y = random_below(table.k);
  }
  Bits bits = candidate(x, y);
  for (int i = table.bernoulli_rows - 1; i >= row; --i) {
    if ((exponent() >> i & 1) == 0) continue;
    Wide uniform = 0;
    for (int limb = 0; limb < ZQ_LIMBS; ++limb)
      uniform = uniform << 32 | table.powers[4 * i + limb];
    uniform += i == row ? offset : -1;
    for (int shift = 120; shift >= 0; shift -= 8) append(bits, uniform >> shift & 0xFF, 8);
  }
  add_sample(bits);
}

int run(bool only_rate) {
  constexpr int kRandom = 2000;
  Port<ap_uint<8>> in("in");
  Port<ap_int<13>> out("out");
  Kernel kernel([&] { zq_bernoulli(in, out); });
  for (int row = 0; row < 21 && !only_rate; ++row) {
    // The exponent is a square mod 4, so row 1 is never used.
    for (const int offset : {-1, 0, 1}) add_threshold(row == 1 ? 0 : row, offset);
    add_sample(candidate(row, 0));
    add_sample(candidate(0, row % 2 == 0 ? 0 : 255 - row / 4));
  }
  for (int i = 0; i < kRandom; ++i) add_sample({});
  const int64_t calls = check_samples(kernel, in, out, packed(stream), samples);
  const auto count = static_cast<int64_t>(samples.size());
  return only_rate ? report_rate(count, calls) : passed(count, 21 * 5 + kRandom);
}

}  // namespace
}  // namespace zq::tb

int main(int count, char ** /*arguments*/) {
  return zq::tb::run(count > 1);
}
