#include "ntt/ntt512.hpp"

#include "ntt/modular512.hpp"
#include "ntt/pipeline.hpp"

namespace zq::ring512 {
namespace {

struct Ring : NttSchedule {
  using Coefficient = Number;
  // A layer adds at most |x| / 42 + 6145, so from 2^15 values stay below 102,000.
  using Lazy = ap_int<18>;

  static constexpr int kProductStages = 6;

  static ap_int<15> times(const Lazy &value, const ap_int<15> &factor) {
    return montgomery512(reg(reg(reg(value) * reg(factor))));
  }

  template <int Layer, int Lane>
  static ap_int<15> twiddled(const Lazy &value, unsigned row) {
    static constexpr Table kTable = table(Layer, Lane, kMontgomery512Bits);
    return times(value, ap_int<14>(kTable.row[row]));
  }
};

using Pipe = Pipeline<Ring>;

// The inverse's twist and 1/n, or the pointwise product. Either is below q in size.
template <int Lane>
Number twist(const Pipe::Slice<Ring::Lazy> &in, const Pair &factors) {
  static constexpr Ring::Table kPlain = Ring::table(Ring::kLayers, Lane, kMontgomery512Bits);
  static constexpr Ring::Table kScaled = Ring::table(Ring::kLayers, Lane, 2 * kMontgomery512Bits);
  ap_int<15> factor = ap_int<14>(kPlain.row[in.tag.row()]);
  if (in.tag.option) {
    factor = ap_int<14>(kScaled.row[Ring::kSteps | in.tag.step.to_uint()]);
    if (!in.tag.inverse) factor = ap_uint<14>(factors.lane[Lane]);
  }
  const ap_int<15> product = Ring::times(in.lane[Lane], factor);
  return reg(ap_uint<14>(product + ap_uint<14>(product < 0 ? kQ : 0)));
}

}  // namespace
}  // namespace zq::ring512

void zq_ntt512(hls::stream<zq::ring512::NttCommand> &commands, hls::stream<zq::ring512::Pair> &in,
               hls::stream<zq::Bytes> &factors, hls::stream<zq::ring512::NttBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq::ring512;
  using zq::reg;
  using zq::zero;
  static Halves factor_halves;
  static ap_uint<32> first_half;

  auto input = zero<Pipe::Slice<Number>>();
  input.tag = Pipe::next_tag([&] {
    NttCommand command{};
    auto tag = zero<Pipe::Tag>();
    tag.valid = commands.read_nb(command);
    tag.inverse = tag.valid && command.inverse;
    tag.option = tag.valid && command.product;
    return tag;
  });
  if (input.tag.valid) {
    const Pair pair = in.read();
    for (int i = 0; i < 2; ++i) input.lane[i] = pair.lane[i];
  }

  const auto lazy = reg(Pipe::transform(input));
  const Pair pair =
      factor_halves.next(factors, lazy.tag.option && !lazy.tag.inverse, lazy.tag.step[0]);
  auto output = zero<Pipe::Slice<Number>>();
  output.lane[0] = twist<0>(lazy, pair);
  output.lane[1] = twist<1>(lazy, pair);
  output.tag = zq::after<Ring::kProductStages + 1>(lazy.tag);
  Pipe::transpose<true>(output);

  const ap_uint<32> half = (ap_uint<16>(output.lane[1]), ap_uint<16>(output.lane[0]));
  auto beat = zero<NttBeat>();
  beat.bytes = (half, first_half);
  beat.position = Pipe::position(output.tag) >> 1;
  beat.last = output.tag.step == kPairs - 1;
  first_half = half;
  beat = reg(beat);
  if (reg(output.tag.step[0] == 1)) out.write(beat);
}
