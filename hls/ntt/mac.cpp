#include "ntt/mac.hpp"

#include "common/after.hpp"
#include "common/zero.hpp"
#include "ntt/modular.hpp"

namespace zq {
namespace {

// Three stages. A DSP takes 17 unsigned bits on its narrow side, so it needs two.
ap_uint<46> multiply(const Coefficient &a, const Coefficient &b) {
  const Coefficient held = reg(a);
  const ap_uint<40> low = reg(held * reg(ap_uint<17>(b)));
  const ap_uint<29> high = reg(held * reg(ap_uint<6>(b >> 17)));
  const ap_uint<29> upper = high + ap_uint<23>(low >> 17);
  return reg(ap_uint<46>((ap_uint<46>(upper) << 17) | ap_uint<17>(low)));
}

constexpr int kTermStages = 6;

}  // namespace
}  // namespace zq

void zq_mac(hls::stream<zq::MacCommand> &commands, hls::stream<zq::Word> &a,
            hls::stream<zq::Word> &b, hls::stream<zq::WordBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static Step step;
  static MacCommand held;
  // Goes round once in each command. Sums are as near_zero() leaves them.
  static ap_int<24> sums[kSteps][kLanes];

  MacCommand command = held;
  if (step == 0) command = commands.read();
  held = command;
  const Word left = a.read();
  auto right = zero<Word>();
  for (auto &lane : right.lane) lane = command.factor;
  if (!command.scalar) right = b.read();

  const bool first = after<kTermStages>(command.first);
  auto beat = zero<WordBeat>();
  beat.write = after<kTermStages + 2>(command.last);
  beat.last = after<kTermStages + 2>(step == kSteps - 1);
  ++step;

  for (int i = 0; i < kLanes; ++i) {
    const ap_int<25> term = reg(fold_product(multiply(left.lane[i], right.lane[i])));
    ap_int<24> earlier = sums[kSteps - 1][i];
    if (first) earlier = 0;
    const ap_int<24> sum = near_zero(earlier + term);
    for (int age = kSteps - 1; age > 0; --age) sums[age][i] = sums[age - 1][i];
    sums[0][i] = sum;
    beat.word.lane[i] = reg(non_negative(reg(sum)));
  }
  if (beat.write || beat.last) out.write(beat);
}
