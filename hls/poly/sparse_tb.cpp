#include "poly/sparse.hpp"

#include <numeric>

#include "common/ring512_model.hpp"
#include "zqsig_regs.h"

namespace zq::tb {
namespace {

using ring512::kN;
using Both = std::array<Block, 2>;

Port<ring512::SparseCommand> commands("commands");
Port<Bytes> in("in");
Port<ring512::SmallPair> out("out");
Kernel kernel([] { zq_sparse(commands, in, out); });

// Coefficient j of s times x^index, for j up to a word beyond either end.
int rotated(const Block &s, int index, int j) {
  const int from = modulo(j - index, 2 * kN);
  return from < kN ? s[from] : -s[from - kN];
}

void run_term(int term, const Both &s, int index) {
  const int skip = (kN - 1 - index) % 8;
  commands.put({0, term, skip});
  for (int word = 0; word <= kN / 8; ++word) {
    uint64_t nibbles = 0;
    for (int i = 0; i < 16; ++i) {
      const int value = rotated(s[i % 2], index, 8 * word + i / 2 - skip - 1);
      nibbles |= static_cast<uint64_t>(value & 15) << (4 * i);
    }
    in.put(nibbles);
  }
  kernel.await(out);
}

void check(const Both &s, int terms, int (*index_of)(int), bool greedy, bool negate) {
  commands.put({0, ZQ_TERM_CLEAR, 0});
  in.put((random_word() << 1) | static_cast<uint64_t>(negate));
  kernel.await(out);

  Both v{};
  for (int term = 0; term < terms; ++term) {
    const int index = index_of(term);
    Both r{};
    int inner = 0;
    for (int part = 0; part < 2; ++part) {
      r[part] = block_of([&](int j) { return rotated(s[part], index, j); });
      inner = std::inner_product(v[part].begin(), v[part].end(), r[part].begin(), inner);
    }
    const int sign = greedy && inner > 0 ? -1 : 1;
    for (int j = 0; j < 2 * kN; ++j) v[j / kN][j % kN] += sign * r[j / kN][j % kN];
    if (greedy) run_term(ZQ_TERM_MEASURE, s, index);
    run_term(greedy ? ZQ_TERM_GREEDY : ZQ_TERM_ADD, s, index);
  }

  // Giving out a polynomial leaves v as it was.
  for (const int part : {0, 1, 1}) {
    commands.put({part + 1, random_below(4), 0});
    for (int j = 0; j < kN; j += 2) {
      const ring512::SmallPair pair = kernel.await(out);
      for (int lane = 0; lane < 2; ++lane) {
        expect(pair.lane[lane].to_int() == (negate ? -1 : 1) * v[part][j + lane], "v is right");
      }
    }
  }
}

int run() {
  const auto anywhere = [](int) { return random_below(kN); };
  const auto at_the_ends = [](int term) { return term < 9 ? term : kN + 8 - term; };
  const Both largest = {block_of([](int) { return -6; }), block_of([](int) { return 6; })};
  // With one coefficient, inner products are exactly 0, which counts as not positive.
  const Both single = {block_of([](int j) { return j == 0 ? 1 : 0; }), Block{}};
  int cases = 0;
  for (const bool greedy : {false, true}) {
    check({block_between(-2, 2), block_between(-5, 5)}, 18, at_the_ends, greedy, !greedy);
    check({block_between(-2, 2), block_between(-5, 5)}, 39, anywhere, greedy, greedy);
    check(largest, 39, anywhere, greedy, random_bit());
    check(single, 4, anywhere, greedy, false);
    cases += 4;
  }
  kernel.finish(commands, in, out);
  return passed(cases, 8);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
