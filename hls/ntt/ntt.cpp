#include "ntt/ntt.hpp"

#include "ntt/modular.hpp"
#include "ntt/pipeline.hpp"

namespace zq {
namespace {

struct Ring : NttSchedule {
  using Coefficient = zq::Coefficient;
  // Each layer adds at most 3 * 2^23, so values stay below 25 * 2^23.
  using Lazy = ap_int<29>;

  // The DSP's input, product and sum registers, and the reduction.
  static constexpr int kProductStages = 4;

  // In [-3 * 2^23, 2^24]. The value is cut in two, with a twiddle for each half. The products then
  // add up to 38 bits, not 52, and one Montgomery step reduces them.
  template <int Layer, int Lane>
  static ap_int<26> twiddled(const Lazy &value, unsigned row) {
    constexpr int kCut = 14;
    static constexpr Table kForLow = table(Layer, Lane, kMontgomeryBits);
    static constexpr Table kForHigh = table(Layer, Lane, kMontgomeryBits + kCut);
    const ap_int<23> for_low = reg(ap_int<23>(kForLow.row[row]));
    const ap_int<23> for_high = reg(ap_int<23>(kForHigh.row[row]));
    const ap_int<kCut + 1> low = reg(ap_uint<kCut>(value));
    const ap_int<15> high = reg(ap_int<15>(value >> kCut));
    const ap_int<39> sum = reg(low * for_low) + reg(high * for_high);
    return reg(montgomery_step(reg(sum)));
  }
};

using Pipe = Pipeline<Ring>;

// The inverse's twist and 1/n. For both directions, also the way back to [0, q).
template <int Lane = 0>
void twist(const Pipe::Slice<Ring::Lazy> &in, Pipe::Slice<Coefficient> &out) {
  const ap_int<26> product = Ring::twiddled<Ring::kLayers, Lane>(in.lane[Lane], in.tag.row());
  out.lane[Lane] = reg(non_negative(reg(near_zero(product))));
  if constexpr (Lane + 1 < kLanes) {
    twist<Lane + 1>(in, out);
  } else {
    out.tag = after<Ring::kProductStages + 2>(in.tag);
  }
}

}  // namespace
}  // namespace zq

void zq_ntt(hls::stream<zq::NttCommand> &commands, hls::stream<zq::Word> &in,
            hls::stream<zq::NttBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  auto input = zero<Pipe::Slice<Coefficient>>();
  input.tag = Pipe::next_tag([&] {
    NttCommand command{};
    auto tag = zero<Pipe::Tag>();
    tag.valid = commands.read_nb(command);
    tag.inverse = tag.valid && command.inverse;
    return tag;
  });
  if (input.tag.valid) {
    const Word word = in.read();
    for (int i = 0; i < kLanes; ++i) input.lane[i] = word.lane[i];
  }

  auto output = zero<Pipe::Slice<Coefficient>>();
  twist(Pipe::transform(input), output);
  Pipe::transpose<true>(output);

  NttBeat beat{};
  for (int i = 0; i < kLanes; ++i) beat.word.lane[i] = output.lane[i];
  beat.position = Pipe::position(output.tag);
  beat.last = output.tag.step == kSteps - 1;
  beat = reg(beat);
  if (reg(output.tag.valid)) out.write(beat);
}
