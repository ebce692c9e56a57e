#include "poly/round.hpp"

#include "common/after.hpp"
#include "common/zero.hpp"

namespace zq {
namespace {

// Every split divides by some alpha = 512 * divisor, and rounds to nearest with ties down.
// The division is a product: floor(x / divisor) = ((x + 1) * reciprocal) >> 26 for x < 2^15.
struct Split {
  ap_uint<14> divisor;
  ap_uint<22> reciprocal;
  ap_uint<22> offset;  // alpha / 2 - 1, and 512 for the "+ 1"
  ap_uint<6> wrap;     // the high part that stands for q - 1 and becomes 0; 0 if there is none
};

constexpr int split_alpha(int split) {
  switch (split) {
    case ZQ_SPLIT_CENTRE:
      return kQ - 1;
    case ZQ_SPLIT_BY44:
      return (kQ - 1) / 44;
    case ZQ_SPLIT_BY16:
      return (kQ - 1) / 16;
    default:
      return 1 << 13;
  }
}

Split split_constants(const ap_uint<3> &split) {
  auto constants = zero<Split>();
  for (int known = ZQ_SPLIT_CENTRE; known <= ZQ_SPLIT_BY16; ++known) {
    const int alpha = split_alpha(known);
    if (split == known) {
      constants.divisor = alpha / 512;
      constants.reciprocal = ((1 << 26) - 1) / (alpha / 512);
      constants.offset = alpha / 2 - 1 + 512;
      constants.wrap = known == ZQ_SPLIT_POWER2 ? 0 : (kQ - 1) / alpha;
    }
  }
  return constants;
}

struct Parts {
  ap_uint<10> high;
  ap_int<24> low;
};

constexpr int kSplitStages = 4;

// The result is kSplitStages later.
Parts decompose(const Coefficient &a, const ap_uint<3> &split) {
  const Split early = split_constants(split);
  const ap_uint<15> scaled = reg(ap_uint<15>((a + early.offset) >> 9));
  const ap_uint<10> quotient = reg(scaled * reg(early.reciprocal)) >> 26;

  const Split late = split_constants(after<2>(split));
  const ap_uint<15> multiple = reg(ap_uint<15>(quotient * late.divisor));
  const bool wraps = reg(late.wrap != 0 && ap_uint<6>(quotient) == late.wrap);

  auto parts = zero<Parts>();
  if (!wraps) parts.high = reg(quotient);
  parts.low = after<3>(a) - ((ap_uint<24>(multiple) << 9) | ap_uint<1>(wraps));
  return reg(parts);
}

// kSplitStages later than `b`, and one short if it is to be subtracted: -x = ~x + 1.
ap_int<24> addend_of(const Coefficient &b, const RoundCommand &command) {
  const ap_uint<2> kind = reg(command.addend);
  const bool halves = kind == ZQ_ADDEND_LOWER || kind == ZQ_ADDEND_UPPER;
  // With 512 added, both halves can be cut out without a carry.
  ap_int<24> shift = halves ? 512 : 0;
  if (reg(b > kQ / 2)) shift = halves ? 512 - kQ : -kQ;
  const ap_int<24> centred = reg(ap_int<24>(reg(b) + shift));

  const ap_uint<2> late_kind = reg(kind);
  ap_int<24> addend = 0;
  if (late_kind == ZQ_ADDEND_WHOLE) addend = centred;
  if (late_kind == ZQ_ADDEND_LOWER) addend = ap_int<10>(centred ^ 512);
  if (late_kind == ZQ_ADDEND_UPPER) addend = centred >> 10;
  if (after<2>(command.subtract)) addend = ~addend;
  return after<2>(addend);
}

struct Outcome {
  ap_int<24> value;
  bool too_large;
  bool hint;
};

constexpr int kStages = kSplitStages + 3;

Outcome round_one(const Coefficient &a, const Coefficient &b, const RoundCommand &command) {
  const Parts parts = decompose(a, command.split);
  const RoundCommand adding = after<kSplitStages>(command);
  const bool use_hint = adding.result == ZQ_RESULT_USE_HINT;
  const ap_int<25> x = reg(ap_int<25>(parts.low + addend_of(b, command) + adding.subtract));

  // UseHint moves the high part one step round a circle of 44 or 16.
  const ap_uint<6> top = adding.split == ZQ_SPLIT_BY44 ? 43 : 15;
  const ap_uint<6> small_high = parts.high;
  ap_uint<6> moved = small_high + ap_uint<6>(parts.low > 0 ? 1 : 63);
  if (parts.low > 0 && small_high == top) moved = 0;
  if (parts.low <= 0 && small_high == 0) moved = top;
  ap_uint<10> high = parts.high;
  if (use_hint && after<kSplitStages>(ap_uint<1>(b)) == 1) high = moved;
  high = reg(high);

  // For negative x this is |x| - 1, so each test below adds the sign back as a lowest bit.
  const bool negative = x < 0;
  const ap_uint<24> folded = negative ? ap_uint<24>(~x) : ap_uint<24>(x);
  const RoundCommand testing = reg(adding);
  const bool far = reg(ap_uint<5>(folded >> 19) != 0);
  const ap_uint<19> magnitude = reg(ap_uint<19>(folded));
  const bool sign = reg(negative);

  const RoundCommand judging = reg(testing);
  const auto reaches = [&](const ap_uint<19> &bound, bool carry) {
    return far || ((ap_uint<20>(magnitude) << 1) | ap_uint<1>(carry)) >
                      ((ap_uint<20>(ap_uint<19>(bound - 1)) << 1));
  };
  auto outcome = zero<Outcome>();
  outcome.too_large = judging.bound != 0 && reaches(judging.bound, sign);
  // The high part changes if x > gamma2, or x <= -gamma2; when it is 0, only if x < -gamma2.
  const ap_uint<19> gamma2 = judging.split == ZQ_SPLIT_BY44 ? split_alpha(ZQ_SPLIT_BY44) / 2
                                                            : split_alpha(ZQ_SPLIT_BY16) / 2;
  const bool at_edge = sign && magnitude == gamma2 - 1 && reg(high != 0);
  outcome.hint = judging.result == ZQ_RESULT_MAKE_HINT && (at_edge || reaches(gamma2 + 1, sign));

  ap_int<24> value = 0;
  if (testing.result == ZQ_RESULT_SUM) value = x;
  if (testing.result == ZQ_RESULT_HIGH || testing.result == ZQ_RESULT_USE_HINT) value = high;
  outcome.value = reg(value) | ap_int<24>(outcome.hint);
  return reg(outcome);
}

}  // namespace
}  // namespace zq

void zq_round(hls::stream<zq::RoundCommand> &commands, hls::stream<zq::Word> &a,
              hls::stream<zq::Word> &b, hls::stream<zq::PackBeat> &out,
              hls::stream<zq::Report> &reports) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static Step step;
  static RoundCommand held;
  static bool rejected;
  static ap_uint<12> ones;

  RoundCommand command = held;
  if (step == 0) command = commands.read();
  held = command;
  const bool last = command.report || step == kSteps - 1;
  auto left = zero<Word>();
  auto right = zero<Word>();
  if (!command.report) {
    left = a.read();
    if (command.addend != ZQ_ADDEND_NONE) right = b.read();
    ++step;
  }
  left = reg(left);
  right = reg(right);
  command = reg(command);

  auto beat = zero<PackBeat>();
  bool too_large = false;
  ap_uint<4> hints = 0;
  for (int i = 0; i < kLanes; ++i) {
    const Outcome outcome = round_one(left.lane[i], right.lane[i], command);
    beat.value[i] = outcome.value;
    too_large = too_large || outcome.too_large;
    hints += ap_uint<1>(outcome.hint);
  }

  const RoundCommand done = after<kStages>(command);
  beat.last = after<kStages + 1>(last);
  if (done.report) {
    auto report = zero<Report>();
    report.tag = done.tag;
    report.rejected = rejected;
    report.ones = ones;
    reports.write(report);
    rejected = false;
    ones = 0;
  } else {
    beat.format = done.format;
    rejected = rejected || too_large;
    ones += hints;
  }
  if (beat.last || beat.format != ZQ_FORMAT_NONE) out.write(beat);
}
