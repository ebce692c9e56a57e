#include "ntt/ntt512.hpp"

#include <cstdlib>
#include <vector>

#include "common/ring512_model.hpp"
#include "ntt/modular512.hpp"

namespace zq::tb {
namespace {

using ring512::kN;
using ring512::kPairs;
using ring512::kQ;

Port<ring512::NttCommand> commands("commands");
Port<ring512::Pair> in("in");
Port<Bytes> factors("factors");
Port<ring512::NttBeat> out("out");
Kernel kernel([] { zq_ntt512(commands, in, factors, out); });

int reversed(int number, int bits) {
  int result = 0;
  for (int bit = 0; bit < bits; ++bit) result |= (number >> bit & 1) << (bits - 1 - bit);
  return result;
}

// Entry i of a transform is the value at 49^(2 bitrev(i) + 1).
Block by_definition(const Block &poly, bool inverse) {
  constexpr int kOneOverN = 12265;
  std::array<int64_t, 1024> powers{1};
  for (int i = 1; i < 2 * kN; ++i) powers[i] = powers[i - 1] * 49 % kQ;
  const Block exponent = block_of([](int i) { return 2 * reversed(i, 9) + 1; });
  return block_of([&](int i) {
    int64_t sum = 0;
    for (int j = 0; j < kN; ++j) {
      sum += poly[j] * powers[(inverse ? -exponent[j] * i : exponent[i] * j) & (2 * kN - 1)];
    }
    return modulo(inverse ? sum * kOneOverN : sum, kQ);
  });
}

void submit(const Block &poly, bool inverse, bool product) {
  commands.put({inverse, product});
  const auto layout = ring512::NttSchedule::input_layout(inverse);
  for (int step = 0; step < kPairs; ++step) {
    in.put({{poly[layout.index(0, step)], poly[layout.index(1, step)]}});
  }
}

Block collect() {
  Block poly = block_of([](int) { return -1; });
  for (int word = 0; word < kN / 4; ++word) {
    const ring512::NttBeat beat = kernel.await(out);
    expect(beat.last == (word == kN / 4 - 1), "only the last word is marked");
    for (int i = 0; i < 4; ++i) {
      poly[beat.position.to_int() * 4 + i] =
          static_cast<uint16_t>(beat.bytes.to_uint64() >> 16 * i);
    }
  }
  return poly;
}

// Directions change while earlier polynomials are in flight, back to back and after gaps.
int check_transforms() {
  std::vector<Block> inputs = {block_of([](int) { return INT16_MIN; }),
                               block_of([](int) { return INT16_MAX; })};
  for (int bit = 0; bit < ring512::kIndexBits; bit += 2) {
    inputs.push_back(block_of([&](int i) { return (i >> bit & 1) != 0 ? INT16_MIN : INT16_MAX; }));
    inputs.push_back(block_between(INT16_MIN, INT16_MAX));
  }
  std::vector<Block> expected;
  for (const Block &poly : inputs) {
    const bool inverse_first = random_bit();
    for (const bool inverse : {inverse_first, !inverse_first}) {
      submit(poly, inverse, false);
      expected.push_back(by_definition(poly, inverse));
      kernel.tick(kPairs + (random_bit() ? 0 : random_between(1, 1 << random_below(9))));
    }
  }
  for (const Block &poly : expected) expect(collect() == poly, "the transform is as defined");
  return static_cast<int>(expected.size());
}

void check_product(const Block &a, const Block &b_hat) {
  for (int word = 0; word < kN / 4; ++word) factors.put(word_of(b_hat, reversed(word, 7)));
  submit(a, false, true);
  submit(collect(), true, true);
  const Block b = by_definition(b_hat, true);
  const Block schoolbook = block_of([&](int i) {
    int64_t sum = 0;
    for (int j = 0; j < kN; ++j) sum += int64_t{a[j]} * (j <= i ? b[i - j] : -b[kN + i - j]);
    return modulo(sum, kQ);
  });
  expect(collect() == schoolbook, "the product is the schoolbook's");
}

// The higher bits are only added in, so each value of the low ones is tried with one of three.
void check_reduction() {
  constexpr int64_t kR = int64_t{1} << kMontgomery512Bits;
  for (int64_t low = 0; low < kR; ++low) {
    const int64_t high = low % 3 == 0 ? random_between(-8192, 8191) : low % 3 == 1 ? -8192 : 8191;
    const int64_t product = high * kR + low;
    const int64_t result = montgomery512(product).to_int64();
    expect((result * kR - product) % kQ == 0, "the reduction is congruent");
    expect(2 * std::abs(result * kR - product) <= kQ * kR, "and within its bound");
  }
}

int run() {
  check_reduction();
  int cases = check_transforms();
  for (int i = 0; i < 3; ++i, ++cases) {
    check_product(block_between(INT16_MIN, INT16_MAX), block_between(0, kQ - 1));
  }
  kernel.tick(2 * kPairs);
  kernel.finish(commands, in, factors, out);
  return passed(cases, 2 * 12 + 3);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
