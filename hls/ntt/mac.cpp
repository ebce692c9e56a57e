#include "ntt/mac.hpp"

#include "common/kernel.hpp"
#include "common/ram.hpp"
#include "common/reg.hpp"
#include "ntt/modular.hpp"

namespace zq {
namespace {

// a * b + c, four stages after a and b, and two after c.
// A DSP takes 17 unsigned bits on its narrow side, so it needs two.
// The second works a stage after the first, and so both use all their registers.
ap_uint<46> multiply_add(const Coefficient &a, const Coefficient &b, const Coefficient &c) {
  const ap_uint<40> low = reg(ap_uint<40>(reg(reg(a) * reg(ap_uint<17>(b))) + c));
  const ap_uint<29> high = reg(after<2>(a) * after<2>(ap_uint<6>(b >> 17)));
  const ap_uint<29> upper = high + ap_uint<23>(low >> 17);
  return reg(ap_uint<46>((ap_uint<46>(upper) << 17) | ap_uint<17>(low)));
}

}  // namespace
}  // namespace zq

void zq_mac(hls::stream<zq::MacCommand> &commands, hls::stream<zq::Word> &a,
            hls::stream<zq::Word> &b, hls::stream<zq::WordBeat> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(a);
  ZQ_PORT(b);
  ZQ_PORT(out);
  using namespace zq;
  static Ram<Word, kSteps> sums;
  static bool has_sum;
  ZQ_CONTROL(has_sum);
  ZQ_SPACED(sums);

  const auto now = next_step<kStepBits>(commands, [](const MacCommand &) { return kSteps - 1; });
  const Word left = read_if(now.active, a);
  const Word right = read_if(now.active && !now.command.scalar, b);
  const Word earlier = sums.read(reg(now.step).to_uint());
  const bool first = reg(now.command.first || !has_sum);
  has_sum = has_sum || now.last;

  auto beat = zero<WordBeat>();
  for (int i = 0; i < kLanes; ++i) {
    const Coefficient factor = now.command.scalar ? now.command.factor : right.lane[i];
    const Coefficient addend = reg(first ? Coefficient(0) : earlier.lane[i]);
    const ap_int<25> folded = reg(fold_product(multiply_add(left.lane[i], factor, addend)));
    beat.word.lane[i] = reg(non_negative(reg(near_zero(folded))));
  }
  if (now.active) sums.write(now.step.to_uint(), beat.word);
  beat.write = now.command.last;
  beat.last = now.last;
  if (beat.write || beat.last) out.write(beat);
}
