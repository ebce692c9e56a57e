#include "ntt/mac.hpp"

#include <vector>

#include "common/ring_model.hpp"

namespace zq::tb {
namespace {

Port<MacCommand> commands("commands");
Port<Word> a("a");
Port<Word> b("b");
Port<WordBeat> out("out");
Kernel kernel([] { zq_mac(commands, a, b, out); });

// Queues a command, and gives the sum after it.
Poly submit(const MacCommand &command, const Poly &left, const Poly &right) {
  static Poly sum;
  sum = poly_of([&](int i) {
    const int64_t factor = command.scalar ? command.factor.to_int() : right[i];
    return mod_q((command.first ? 0 : sum[i]) + left[i] * factor);
  });
  commands.put(command);
  put_poly(a, left);
  if (!command.scalar) put_poly(b, right);
  return sum;
}

void collect(const MacCommand &command, const Poly &sum) {
  for (int step = command.last ? 0 : kSteps - 1; step < kSteps; ++step) {
    const WordBeat beat = out.take();
    expect(beat.write == command.last, "only a command with `last` writes");
    expect(beat.last == (step == kSteps - 1), "only the last beat is marked");
    expect(!beat.write || is_word_of(beat.word, sum, step), "the sum is right, and below q");
  }
}

void check(const MacCommand &command, const Poly &left, const Poly &right) {
  const Poly sum = submit(command, left, right);
  kernel.tick(1 + kSteps);  // the first call fetches the command
  collect(command, sum);
}

// A long sum of like terms would overflow an accumulator that drifts. No call is lost between them.
int check_long_sum(const Poly &left, const Poly &right) {
  constexpr int kTerms = 40;
  const auto term = [](int i) { return MacCommand{i == 0, i % 8 == 7, false, 0}; };
  std::vector<Poly> sums(kTerms);
  for (int i = 0; i < kTerms; ++i) sums[i] = submit(term(i), left, right);
  kernel.tick(1 + kTerms * kSteps);
  for (int i = 0; i < kTerms; ++i) collect(term(i), sums[i]);
  return kTerms;
}

int run() {
  int cases = 0;
  const auto any_poly = [] { return random_bit() ? random_poly() : extreme_poly(); };
  for (const int factor : {0, 1, 1 << 13, kQ - 1, kQ, (1 << 23) - 1, 1234567}) {
    for (int mode = 0; mode < 8; ++mode, ++cases) {
      const Poly left = any_poly();
      check({(mode & 2) != 0, (mode & 1) != 0, (mode & 4) != 0, factor}, left, any_poly());
    }
  }
  const Poly left = any_poly();
  cases += check_long_sum(left, extreme_poly());
  kernel.finish(commands, a, b, out);

  // Many more products, in C simulation only.
  for (int i = 0; i < 200; ++i, ++cases) {
    const Poly factor = any_poly();
    check({false, true, i % 4 == 0, random_below(1 << 23)}, factor, random_poly());
  }
  return passed(cases, 7 * 8 + 40 + 200);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
