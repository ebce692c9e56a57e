#include "poly/combine.hpp"

#include <cstdlib>

#include "common/ring512_model.hpp"
#include "zqsig_regs.h"

namespace zq::tb {
namespace {

using ring512::kN;
using ring512::kQ;

Port<ring512::CombineCommand> commands("commands");
Port<Bytes> a("a");
Port<Bytes> b("b");
Port<ring512::SmallPair> v("v");
Port<BytesBeat> out("out", [](const BytesBeat &beat) { return beat.write ? 0 : 64; });
Kernel kernel([] { zq_combine(commands, a, b, v, out); });

int modulus(int dropped) {
  return 2 * kQ >> dropped;
}

int rounded(int e, int addend, int dropped) {
  const int u = modulo(int64_t{kQ + 1} * e + addend, 2 * kQ);
  return ((u + (1 << (dropped - 1))) >> dropped) % modulus(dropped);
}

void put(Port<Bytes> &port, const Block &block, int bits = 16) {
  for (int word = 0; word < kN * bits / 64; ++word) port.put(word_of(block, word, bits));
}

void put_vector(const Block &block) {
  for (int j = 0; j < kN; j += 2) v.put({{block[j], block[j + 1]}});
}

void expect_result(const Block &block, int bits) {
  for (int word = 0; word < kN * bits / 64; ++word) {
    const BytesBeat beat = kernel.await(out);
    expect(beat.write && beat.bytes.to_uint64() == word_of(block, word, bits),
           "the result is right");
    expect(beat.last == (word + 1 == kN * bits / 64), "only the last word is marked");
  }
}

void expect_sums(const Block &z, const Block &vector, int bound) {
  int64_t zv = 0;
  uint64_t vv = 0;
  uint64_t zz = 0;
  for (int j = 0; j < kN; ++j) {
    zv += int64_t{z[j]} * vector[j];
    vv += int64_t{vector[j]} * vector[j];
    zz += int64_t{z[j]} * z[j];
    if (bound != 0 && std::abs(z[j]) >= bound) zz |= uint64_t{1} << 63;
  }
  commands.put({false, ZQ_FORMULA_SUMS, false, 0, 0});
  expect(kernel.await(out).bytes.to_uint64() == (vv << 32 | static_cast<uint32_t>(zv)), "z v, v v");
  const BytesBeat second = kernel.await(out);
  expect(second.last && second.bytes.to_uint64() == zz, "z z, and the bound");
}

// `first` lets the calls together meet every e.
void check_rounding(int dropped, int first) {
  const int p = modulus(dropped);
  const Block e = block_of([&](int j) { return (first + j) % kQ; });
  const Block y = block_between(-3000, 3000);
  const Block w = block_of([&](int j) { return rounded(e[j], y[j], dropped); });
  commands.put({false, ZQ_FORMULA_COMMIT, false, dropped - 8, 1});
  put(a, e);
  put(b, y);
  expect_result(w, 8);

  const Block shift = block_between(-255, 255);
  const Block any_w = random_bit() ? w : block_between(0, p - 1);
  const Block hint = block_of([&](int j) {
    return p / 2 - modulo(p / 2 - any_w[j] + rounded(e[j], -shift[j], dropped), p);
  });
  const int bound = random_below(p / 2 + 2);
  commands.put({false, ZQ_FORMULA_HINT, true, dropped - 8, bound});
  put(a, e);
  put(b, any_w, 8);
  put_vector(shift);
  expect_result(hint, 16);
  expect_sums(hint, shift, bound);

  const Block z = block_between(1 - p, p - 1);
  const Block c = block_between(0, 1);
  commands.put({false, ZQ_FORMULA_RECOVER, false, dropped - 8, bound});
  put(a, e);
  put(b, block_of([&](int j) { return z[j] ^ (c[j] << 8); }));
  expect_result(
      block_of([&](int j) { return modulo(rounded(e[j], kQ * c[j], dropped) + z[j], p); }), 8);
  expect_sums(z, Block{}, bound);
}

void check_response(const Block &y, const Block *vector, int bound) {
  const Block shift = vector != nullptr ? *vector : Block{};
  const Block z = block_of([&](int j) { return y[j] + shift[j]; });
  commands.put({true, random_below(8), false, 0, 0});
  v.put({{1, 2}});
  const BytesBeat passed_on = kernel.await(out);
  expect(passed_on.last && !passed_on.write, "a pass gives one empty beat");

  commands.put({false, ZQ_FORMULA_RESPOND, vector != nullptr, random_below(4), bound});
  put(a, y);
  if (vector != nullptr) put_vector(shift);
  expect_result(z, 16);
  expect_sums(z, shift, bound);
}

int run() {
  int cases = 0;
  for (int dropped = 8; dropped <= 10; ++dropped) {
    for (int first = 0; first < kQ; first += kN, ++cases) check_rounding(dropped, first);
  }
  const Block vector = block_between(-255, 255);
  check_response(block_between(-3000, 3000), &vector, 2047);
  check_response(block_of([](int) { return INT16_MIN; }), nullptr, 0);
  for (const int edge : {-2047, -2046, 2046, 2047}) {
    for (const int at : {0, kN - 1}) {
      check_response(block_of([&](int j) { return j == at ? edge : 0; }), nullptr, 2047);
      ++cases;
    }
  }
  kernel.finish(commands, a, b, v, out);
  return passed(cases + 2, 3 * 25 + 8 + 2);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
