#include "poly/combine.hpp"

#include "common/kernel.hpp"
#include "common/reg.hpp"
#include "zqsig_regs.h"

namespace zq {
namespace ring512 {
namespace {

using Byte = ap_int<8>;

ap_uint<7> modulus(const ap_uint<2> &dropped) {
  return dropped == 0 ? 2 * kQ >> 8 : dropped == 1 ? 2 * kQ >> 9 : 2 * kQ >> 10;
}

int last_step(const CombineCommand &command) {
  if (command.pass) return 0;
  return command.formula == ZQ_FORMULA_SUMS ? 1 : kPairs - 1;
}

constexpr int kRoundStages = 4;

// round(lift(a) + addend), in [0, p]: p stands for 0.
ap_uint<7> rounded(const Number &a, const Number &addend, const ap_uint<2> &dropped) {
  const ap_uint<15> lifted = reg(ap_uint<15>(ap_uint<14>(a) + ap_uint<14>(a[0] ? kQ : 0)));
  const ap_int<17> sum = reg(ap_int<17>(lifted + reg(addend)));
  const bool below = reg(sum < 0);
  const bool above = reg(sum >= 2 * kQ);
  const ap_uint<2> late = after<3>(dropped);
  ap_uint<15> shift = 0;
  for (int known = 0; known < 3; ++known) {
    const int half = 1 << (7 + known);
    if (late == known) shift = below ? half + 2 * kQ : above ? half - 2 * kQ : half;
  }
  const ap_uint<7> high = ap_uint<15>(reg(ap_uint<15>(sum)) + shift) >> 8;
  return reg(ap_uint<7>(high >> late.to_uint()));
}

constexpr int kLaneStages = kRoundStages + 2;

struct Outcome {
  Number z;
  ap_uint<8> w;
};

Outcome combine_one(const Number &a, const Number &b, const ap_int<9> &v,
                    const CombineCommand &command) {
  Number addend = b;
  if (command.formula == ZQ_FORMULA_HINT) addend = -v;
  if (command.formula == ZQ_FORMULA_RECOVER) addend = b[7] != b[8] ? kQ : 0;
  const ap_uint<7> high = rounded(a, addend, command.dropped);

  // Each formula ends in a small sum, which one step of p brings into its range.
  const CombineCommand adding = after<kRoundStages>(command);
  const bool hint = adding.formula == ZQ_FORMULA_HINT;
  Byte given = 0;
  if (command.formula != ZQ_FORMULA_COMMIT) given = b;
  given = after<kRoundStages>(given);
  const ap_int<9> term = hint ? ap_int<9>(~ap_int<9>(high)) : ap_int<9>(high);
  const ap_int<9> sum = reg(ap_int<9>(given + term + ap_uint<1>(hint)));

  const ap_uint<7> p = reg(modulus(adding.dropped));
  const ap_int<9> top = reg(hint) ? ap_int<9>(p >> 1) : ap_int<9>(p - 1);
  Byte step = 0;
  if (sum > top) step = -p;
  if (sum <= ap_int<9>(top - p)) step = p;
  const Byte reduced = reg(Byte(sum)) + reg(step);

  const ap_uint<3> formula = after<kLaneStages>(command.formula);
  Number z = after<kLaneStages>(Number(a + v));
  if (formula == ZQ_FORMULA_HINT) z = reduced;
  if (formula == ZQ_FORMULA_RECOVER) z = after<2>(given);
  return {z, reduced};
}

struct Sums {
  ap_int<32> zv;
  ap_uint<32> vv;
  ap_uint<40> zz;
  bool reached;
};

constexpr int kSumStages = 3;

// What a pair adds to the sums, kSumStages later.
Sums sums_of(const Number (&z)[2], const SmallPair &v, const ap_uint<14> &bound) {
  const Number z0 = reg(z[0]);
  const Number z1 = reg(z[1]);
  const SmallPair held = reg(v);
  auto sums = zero<Sums>();
  sums.zv = reg(reg(z0 * held.lane[0]) + reg(z1 * held.lane[1]));
  sums.vv = reg(ap_uint<18>(reg(held.lane[0] * held.lane[0]) + reg(held.lane[1] * held.lane[1])));
  sums.zz = reg(ap_uint<32>(reg(z0 * z0) + reg(z1 * z1)));
  const ap_uint<14> limit = reg(bound);
  const auto reaches = [&](const Number &x) { return x >= limit || x + limit <= 0; };
  sums.reached = after<2>(limit != 0 && (reaches(z0) || reaches(z1)));
  return sums;
}

}  // namespace
}  // namespace ring512
}  // namespace zq

void zq_combine(hls::stream<zq::ring512::CombineCommand> &commands, hls::stream<zq::Bytes> &a,
                hls::stream<zq::Bytes> &b, hls::stream<zq::ring512::SmallPair> &v,
                hls::stream<zq::BytesBeat> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(a);
  ZQ_PORT(b);
  ZQ_PORT(v);
  ZQ_PORT(out);
  using namespace zq::ring512;
  using zq::after;
  using zq::reg;
  static Halves a_halves;
  static Halves b_halves;
  static ap_uint<16> b_bytes;
  static zq::Bytes numbers;
  static zq::Bytes bytes;
  static Sums sums;

  const auto now = zq::next_step<8>(commands, last_step);
  const CombineCommand &command = now.command;
  const ap_uint<8> &step = now.step;
  const bool on_formula = now.active && !command.pass;
  const auto is = [&](int formula) { return on_formula && command.formula == formula; };
  const bool summing = is(ZQ_FORMULA_SUMS);
  const bool working = on_formula && !summing;
  const bool gives_bytes = is(ZQ_FORMULA_COMMIT) || is(ZQ_FORMULA_RECOVER);
  const bool odd = step[0];

  const Pair left = reg(a_halves.next(a, working, odd));
  auto small = zq::zero<SmallPair>();
  if (command.pass || command.with_vector) small = v.read();
  small = reg(small);

  // For a hint, b is bytes: each half of a word serves two cycles.
  const bool hint = is(ZQ_FORMULA_HINT);
  auto right = zq::zero<Pair>();
  if (!hint || !odd) right = b_halves.next(b, gives_bytes || hint, hint ? step[1] : odd);
  const ap_uint<16> both = odd ? b_bytes : ap_uint<16>(right.lane[0]);
  b_bytes = right.lane[1];
  if (hint) right = {{Number(both), Number(both >> 8)}};
  right = reg(right);

  auto beat = zq::zero<zq::BytesBeat>();
  beat.write = summing || (working && odd && (!gives_bytes || step[1]));
  beat.last = now.last;

  constexpr int kResultStage = 1 + kLaneStages;
  constexpr int kFinalStage = kResultStage + kSumStages;
  Number z[2];
  ap_uint<8> w[2];
  for (int i = 0; i < 2; ++i) {
    const Outcome outcome = combine_one(left.lane[i], right.lane[i], small.lane[i], reg(command));
    z[i] = outcome.z;
    w[i] = outcome.w;
  }
  const Sums terms = sums_of(z, after<kLaneStages>(small), after<kResultStage>(command.bound));

  const auto finally = [](const auto &value) { return after<kSumStages>(value); };
  numbers = (finally(ap_uint<16>(z[1])), finally(ap_uint<16>(z[0])), ap_uint<32>(numbers >> 32));
  bytes = (finally(w[1]), finally(w[0]), ap_uint<48>(bytes >> 16));
  beat = after<kFinalStage>(beat);
  beat.bytes = after<kFinalStage>(gives_bytes) ? bytes : numbers;
  if (after<kFinalStage>(summing)) {
    beat.bytes = (sums.vv, ap_uint<32>(sums.zv));
    if (beat.last) {
      beat.bytes = (ap_uint<1>(sums.reached), ap_uint<63>(sums.zz));
      sums = zq::zero<Sums>();
    }
  } else if (after<kFinalStage>(working && !is(ZQ_FORMULA_COMMIT))) {
    sums.zv += terms.zv;
    sums.vv += terms.vv;
    sums.zz += terms.zz;
    sums.reached = sums.reached || terms.reached;
  }
  if (after<kFinalStage>(zq::just_reset())) sums = zq::zero<Sums>();
  if (beat.write || beat.last) out.write(beat);
}
