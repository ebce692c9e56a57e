#include "ntt/ntt.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"
#include "ntt/modular.hpp"
#include "ntt/schedule.hpp"

namespace zq {
namespace {

// Butterflies do not reduce. Each layer adds at most 3 * 2^23, so values stay below 25 * 2^23.
using Lazy = ap_int<29>;

// Travels beside a word. All zero between polynomials.
struct Tag {
  bool valid;
  bool inverse;
  Step step;
};

template <class Value>
struct Slice {
  Value lane[kLanes];
  Tag tag;
};

// Swaps `value` for the one that went in Length calls ago.
template <class T, int Length>
void delay(T (&line)[Length], T &value) {
  const T oldest = line[Length - 1];
  for (int i = Length - 1; i > 0; --i) line[i] = line[i - 1];
  line[0] = value;
  value = oldest;
}

// A delay commutator. When not `enabled`, it only delays.
template <class Value, int LaneBit, int StepBit>
class Commutator {
 public:
  void pass(Slice<Value> &slice, bool enabled) {
    const bool cross = enabled && slice.tag.step[StepBit];
    for (int even = 0; even < kLanes; ++even) {
      const int odd = even | (1 << LaneBit);
      if (odd == even) continue;
      delay(lines_[odd], slice.lane[odd]);
      if (cross) {
        const Value from_even = slice.lane[even];
        slice.lane[even] = slice.lane[odd];
        slice.lane[odd] = from_even;
      }
      delay(lines_[even], slice.lane[even]);
    }
    delay(tags_, slice.tag);
  }

 private:
  Value lines_[kLanes][1 << StepBit];
  Tag tags_[1 << StepBit];
};

// Turns a square of words on its side: before a forward transform, or after an inverse one.
template <bool Inverse, int LaneBit = 0>
void transpose(Slice<Coefficient> &slice) {
  constexpr Exchange kExchange = Inverse ? exit_exchange(LaneBit) : entry_exchange(LaneBit);
  static Commutator<Coefficient, kExchange.lane_bit, kExchange.step_bit> commutator;
  commutator.pass(slice, slice.tag.inverse == Inverse);
  if constexpr (LaneBit + 1 < kLaneBits) transpose<Inverse, LaneBit + 1>(slice);
}

// A product takes four stages: the DSP's input, product and sum registers, and the reduction.
template <class T>
T beside_product(const T &value) {
  return reg(reg(reg(reg(value))));
}

// The lane times its twiddle, in [-3 * 2^23, 2^24].
template <int Layer, int Lane>
ap_int<26> product(const Slice<Lazy> &slice) {
  static constexpr TwiddleTable kTable = twiddle_table(Layer, Lane);
  const unsigned row = (slice.tag.inverse ? kSteps : 0) | slice.tag.step.to_uint();
  const ap_int<23> for_low = reg(ap_int<23>(kTable.for_low[row]));
  const ap_int<23> for_high = reg(ap_int<23>(kTable.for_high[row]));
  const ap_int<kCutBit + 1> low = reg(ap_uint<kCutBit>(slice.lane[Lane]));
  const ap_int<15> high = reg(ap_int<15>(slice.lane[Lane] >> kCutBit));
  const ap_int<39> sum = reg(low * for_low) + reg(high * for_high);
  return reg(montgomery_step(reg(sum)));
}

template <int Layer, int Even = 0>
void butterflies(Slice<Lazy> &slice) {
  constexpr int kOdd = Even | (1 << layer_exchange(Layer).lane_bit);
  if constexpr (kOdd != Even) {
    const ap_int<26> twisted = product<Layer, kOdd>(slice);
    const Lazy kept = beside_product(slice.lane[Even]);
    slice.lane[Even] = kept + twisted;
    slice.lane[kOdd] = kept - twisted;
  }
  if constexpr (Even + 1 < kLanes) butterflies<Layer, Even + 1>(slice);
}

template <int Layer = 0>
void layers(Slice<Lazy> &slice) {
  if constexpr (Layer >= kLaneBits) {
    constexpr Exchange kExchange = layer_exchange(Layer);
    static Commutator<Lazy, kExchange.lane_bit, kExchange.step_bit> commutator;
    commutator.pass(slice, true);
  }
  butterflies<Layer>(slice);
  slice.tag = beside_product(slice.tag);
  if constexpr (Layer + 1 < kLayers) layers<Layer + 1>(slice);
}

// The inverse's twist and 1/n. For both directions, also the way back to [0, q).
template <int Lane = 0>
void twist(const Slice<Lazy> &in, Slice<Coefficient> &out) {
  out.lane[Lane] = reg(non_negative(reg(near_zero(product<kLayers, Lane>(in)))));
  if constexpr (Lane + 1 < kLanes) {
    twist<Lane + 1>(in, out);
  } else {
    out.tag = reg(reg(beside_product(in.tag)));
  }
}

template <bool Inverse>
Step output_position(const Step &step) {
  static constexpr Layout kLayout = output_layout(Inverse);
  Step position = 0;
  for (int bit = 0; bit < kStepBits; ++bit) {
    position |= Step((step >> bit) & 1) << (kLayout.step[bit] - kLaneBits);
  }
  return position;
}

}  // namespace
}  // namespace zq

void zq_ntt(hls::stream<zq::NttCommand> &commands, hls::stream<zq::Word> &in,
            hls::stream<zq::NttBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static Step step;
  static bool inverse;

  auto input = zero<Slice<Coefficient>>();
  input.tag.valid = true;
  if (step == 0) {
    NttCommand command{};
    input.tag.valid = commands.read_nb(command);
    inverse = input.tag.valid && command.inverse;
  }
  input.tag.inverse = inverse;
  input.tag.step = step;
  if (input.tag.valid) {
    const Word word = in.read();
    for (int i = 0; i < kLanes; ++i) input.lane[i] = word.lane[i];
    ++step;
  }
  input = reg(input);
  transpose<false>(input);

  auto lazy = zero<Slice<Lazy>>();
  for (int i = 0; i < kLanes; ++i) lazy.lane[i] = input.lane[i];
  lazy.tag = input.tag;
  layers(lazy);

  auto output = zero<Slice<Coefficient>>();
  twist(lazy, output);
  transpose<true>(output);

  NttBeat beat{};
  for (int i = 0; i < kLanes; ++i) beat.word.lane[i] = output.lane[i];
  beat.position = output_position<false>(output.tag.step);
  if (output.tag.inverse) beat.position = output_position<true>(output.tag.step);
  beat.last = output.tag.step == kSteps - 1;
  beat = reg(beat);
  if (reg(output.tag.valid)) out.write(beat);
}
