#include "poly/pack.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"

namespace zq {
namespace {

// The widest fields go four at a time, since the output takes only 64 bits a cycle.
constexpr int kGroup = kLanes < 4 ? kLanes : 4;
constexpr int kGroupBits = kGroup / 2;
constexpr int kSpan = 24 * kGroup;
constexpr int kWordLength = 64 / kGroup;  // lengths here count kGroup bits

constexpr bool in_halves(int format) {
  return kLanes * field_width(format) > kSpan;
}
constexpr int lanes_at_once(int format) {
  return in_halves(format) ? kGroup : kLanes;
}
constexpr int length_at_once(int format) {
  return lanes_at_once(format) * field_width(format) / kGroup;
}

// One stage later: the fields side by side, the first lowest.
ap_uint<kSpan> join(const ap_int<24> (&values)[kLanes], const Format &format) {
  const ap_uint<20> bias = look_up<20>(format, field_bias);
  const bool biased = bias != 0;
  ap_uint<24> fields[kLanes];
  for (int i = 0; i < kLanes; ++i) {
    // bias - value = bias + ~value + 1, so one adder serves both kinds of format.
    ap_uint<24> term = values[i];
    if (biased) term = ~term;
    fields[i] = reg(ap_uint<24>(term + (bias | ap_uint<1>(biased))));
  }
  const Format late_format = reg(format);
  ap_uint<kSpan> joined = 0;
  for (int known = ZQ_FORMAT_U1; known <= ZQ_FORMAT_S20; ++known) {
    const int width = field_width(known);
    ap_uint<kSpan> layout = 0;
    for (int i = 0; i < lanes_at_once(known); ++i) {
      layout |= ap_uint<kSpan>(fields[i] & ((1 << width) - 1)) << (i * width);
    }
    if (late_format == known) joined = layout;
  }
  return joined;
}

}  // namespace
}  // namespace zq

void zq_pack(hls::stream<zq::PackBeat> &in, hls::stream<zq::BytesBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static ap_uint<64 + kSpan> bits;
  static ap_uint<6> length;
  static PackBeat held;
  static bool half_left;
  static bool flushing;

  auto beat = zero<BytesBeat>();
  beat.write = length >= kWordLength;
  ap_uint<6> rest = length;
  if (beat.write) rest = length - kWordLength;
  beat.last = flushing && rest == 0;
  const bool take = !flushing && rest < kWordLength;

  PackBeat fresh = held;
  if (take && !half_left) fresh = in.read();
  held = fresh;
  if (half_left) {
    for (int i = 0; i + kGroup < kLanes; ++i) fresh.value[i] = fresh.value[i + kGroup];
  }
  Format format = ZQ_FORMAT_NONE;
  if (take) {
    format = fresh.format;
    half_left = !half_left && look_up<1>(format, in_halves) == 1;
    flushing = fresh.last && !half_left;
  }
  if (beat.last) flushing = false;
  length = rest + look_up<5>(format, length_at_once);

  fresh = reg(fresh);
  const ap_uint<kSpan> joined = reg(join(fresh.value, reg(format)));
  const ap_uint<6> shift = reg(reg(reg(ap_uint<6>(rest << kGroupBits))));
  beat = reg(reg(reg(beat)));

  beat.bytes = bits;
  ap_uint<64 + kSpan> kept = bits;
  if (beat.write) kept = bits >> 64;
  bits = kept | (ap_uint<64 + kSpan>(joined) << shift);
  if (beat.write || beat.last) out.write(beat);
}
