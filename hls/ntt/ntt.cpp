#include "ntt/ntt.hpp"

#include "ntt/modular.hpp"
#include "ntt/pipeline.hpp"

namespace zq {
namespace {

struct Ring : NttSchedule {
  using Coefficient = zq::Coefficient;
  // Each layer adds at most 3 * 2^23, so values stay below 25 * 2^23.
  using Lazy = ap_int<29>;
  static constexpr int bits_after(int layer) {
    int bits = 24;
    while ((1 << (bits - 24)) < 1 + 3 * (layer + 1)) ++bits;
    return bits;
  }

  // The first DSP's input, product and sum registers, the second's sum, and the reduction.
  static constexpr int kProductStages = 5;

  // A stage after the row. The long tables of a narrow pipeline are block RAMs, which need it.
  static ap_int<23> look_up(const Table &twiddles, unsigned row) {
    if (kSteps > 64) return reg(ap_int<23>(twiddles.row[row]));
    return twiddles.row[reg(row)];
  }

  // The addend plus something in [-3 * 2^23, 2^24]. The value is cut in two, with a twiddle for
  // each half. The products then add up to 38 bits, not 52, and one Montgomery step reduces them.
  template <int Layer, int Lane>
  static Lazy twiddled(const Lazy &value, unsigned row, const Lazy &addend) {
    constexpr int kCut = 14;
    static constexpr Table kForLow = table(Layer, Lane, kMontgomeryBits);
    static constexpr Table kForHigh = table(Layer, Lane, kMontgomeryBits + kCut);
    const ap_int<23> for_low = reg(look_up(kForLow, row));
    const ap_int<23> for_high = after<2>(look_up(kForHigh, row));
    const ap_int<kCut + 1> low = reg(ap_uint<kCut>(value));
    const ap_int<15> high = after<2>(ap_int<15>(value >> kCut));
    const ap_int<42> first = reg(low * for_low) + (ap_int<42>(after<2>(addend)) << kMontgomeryBits);
    const ap_int<42> sum = reg(first) + reg(high * for_high);
    return reg(montgomery_step(reg(sum)));
  }
};

using Pipe = Pipeline<Ring>;

// The inverse's twist and 1/n. For both directions, also the way back to [0, q).
void twist(const Pipe::Slice<Ring::Lazy> &in, Pipe::Slice<Coefficient> &out) {
  unrolled(Index<kLanes>{}, [&](auto index) {
    constexpr int kLane = decltype(index)::kValue;
    const ap_int<26> product =
        Ring::twiddled<Ring::kLayers, kLane>(in.lane[kLane], in.tag.row(), 0);
    out.lane[kLane] = reg(non_negative(reg(near_zero(product))));
  });
  out.tag = after<Ring::kProductStages + 2>(in.tag);
}

}  // namespace
}  // namespace zq

void zq_ntt(hls::stream<zq::NttCommand> &commands, hls::stream<zq::Word> &in,
            hls::stream<zq::NttBeat> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(in);
  ZQ_PORT(out);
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
