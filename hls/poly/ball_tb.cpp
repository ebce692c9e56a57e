#include "poly/ball.hpp"

#include <optional>

#include "poly/model.hpp"

namespace zq::tb {
namespace {

Port<BallCommand> commands("commands");
Port<StringBeat> in("in");
Port<SampleBeat> out("out");
Kernel kernel([] { zq_ball(commands, in, out); });

// Algorithm 29 of FIPS 204; nothing if the string runs out.
std::optional<Poly> sample_in_ball(const BitString &string, int weight) {
  Poly c{};
  int next_byte = 8;
  for (int i = kN - weight; i < kN; ++i) {
    int j = kN;
    while (j > i) {
      if (next_byte == string.count(8)) return {};
      j = static_cast<int>(string.field(next_byte++, 8));
    }
    c[i] = c[j];
    c[j] = string.field(i + weight - kN, 1) == 1 ? kQ - 1 : 1;
  }
  return c;
}

// Bytes come from [low, high]: a narrow range makes them collide. Gives whether they ran out.
bool check(int weight, int words, int low, int high) {
  BitString string;
  string.append(random_word(), 64);
  while (string.count(64) < words) string.append(random_between(low, high), 8);
  commands.put({weight});
  string.put(in);

  const auto expected = sample_in_ball(string, weight);
  for (int step = 0; step < kSteps; ++step) {
    const SampleBeat beat = kernel.await(out);
    expect(beat.last == (step == kSteps - 1), "only the last word is marked");
    expect(beat.starved == (beat.last && !expected), "exactly the short strings starve");
    expect(!expected || is_word_of(beat.word, *expected, step), "c is FIPS 204's");
  }
  return !expected;
}

int run() {
  int cases = 0;
  for (int weight = 1; weight <= 64; ++weight, cases += 3) {
    expect(!check(weight, 17, 0, 255), "a block of SHAKE256 is enough");
    // No byte is discarded, so these end exactly on, or one word short of, the string's end.
    expect(!check(weight, 1 + (weight + 7) / 8, 0, 7), "one byte a coefficient is enough");
    expect(check(weight, (weight + 7) / 8, 0, 191), "fewer bytes are too few");
  }
  for (const int weight : {39, 49, 60, 64}) {
    for (int i = 0; i < 10; ++i, ++cases) check(weight, 8 + 3 * i, 250 - weight, 255);
  }
  expect(check(2, 4, 255, 255), "a string of discarded bytes runs out");
  kernel.tick(100);
  kernel.finish(commands, in, out);
  return passed(cases + 1, 64 * 3 + 4 * 10 + 1);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
