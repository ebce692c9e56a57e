#include "poly/sparse.hpp"

#include "common/after.hpp"
#include "common/zero.hpp"
#include "zqsig_regs.h"

namespace zq::ring512 {
namespace {

constexpr int kRows = kN / 8;  // of v; a row has eight coefficients of each polynomial
constexpr int kWidth = 16;     // as in a word of r, the two polynomials alternate
constexpr int kSumStages = 3;

using Small = ap_int<9>;
using Row = ap_uint<9 * kWidth>;

// What one cycle does to v.
struct Action {
  bool clear;
  bool turn;  // the oldest row becomes the newest, with r added
  bool greedy;
  bool start_measure;
  bool measure;
  bool emit;
  ap_uint<3> pick;  // which pair of the row, then which polynomial
};

// The inner product of v and r. Its sign steers a later command, which is feedback, so the
// registers on the way are explicit.
class InnerProduct {
 public:
  [[nodiscard]] bool positive() const { return positive_; }

  void step(const Small (&v)[kWidth], const ap_int<4> (&r)[kWidth], const Action &action) {
    positive_ = total_ > 0;
    if (counts_[kSumStages - 1]) total_ += halves_[0] + halves_[1];
    if (action.start_measure) total_ = 0;
    for (int i = 0; i < 2; ++i) {
      halves_[i] = (pairs_[4 * i] + pairs_[4 * i + 1]) + (pairs_[4 * i + 2] + pairs_[4 * i + 3]);
    }
    for (int i = 0; i < kWidth / 2; ++i) pairs_[i] = products_[2 * i] + products_[2 * i + 1];
    for (int i = 0; i < kWidth; ++i) products_[i] = v[i] * r[i];
    for (int i = kSumStages - 1; i > 0; --i) counts_[i] = counts_[i - 1];
    counts_[0] = action.measure;
  }

 private:
  ap_int<13> products_[kWidth];
  ap_int<14> pairs_[kWidth / 2];
  ap_int<16> halves_[2];
  ap_int<23> total_;
  bool counts_[kSumStages];
  bool positive_;
};

}  // namespace
}  // namespace zq::ring512

void zq_sparse(hls::stream<zq::ring512::SparseCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::ring512::SmallPair> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq::ring512;
  using zq::after;
  using zq::reg;
  static ap_uint<8> step;
  static SparseCommand held;
  static zq::Bytes older;
  static Row v[kRows];
  static InnerProduct inner;
  static bool negated;

  SparseCommand command = held;
  if (step == 0) command = commands.read();
  held = command;
  const bool giving = command.vector != 0;
  const bool measuring = !giving && command.term == ZQ_TERM_MEASURE;

  auto action = zq::zero<Action>();
  action.clear = !giving && command.term == ZQ_TERM_CLEAR;
  const bool reading = !giving && step <= kRows;
  const bool on_row = reading && step != 0;
  action.turn = on_row || (giving && ap_uint<2>(step) == 3);
  action.greedy = command.term == ZQ_TERM_GREEDY;
  action.start_measure = measuring && step == 0;
  action.measure = measuring && on_row;
  action.pick = (ap_uint<2>(step), ap_uint<1>(command.vector == 2));
  const bool last = giving ? step == kPairs - 1
                           : action.clear || step == (measuring ? kRows + kSumStages : kRows);
  action.emit = giving || last;
  ++step;
  if (last) step = 0;

  zq::Bytes word = 0;
  if (reading) word = in.read();
  const ap_uint<120> window = (reg(word), ap_uint<56>(reg(older) >> 8));
  older = word;
  zq::Bytes aligned = window >> (reg(command.skip).to_uint() * 8);
  aligned = reg(aligned);
  const bool adding = after<2>(on_row && !measuring);
  action = after<2>(action);

  Small oldest[kWidth];
  ap_int<4> r[kWidth];
  Row newest = 0;
  const bool subtract = adding && action.greedy && inner.positive();
  for (int i = 0; i < kWidth; ++i) {
    oldest[i] = v[kRows - 1] >> (9 * i);
    r[i] = aligned >> (4 * i);
    ap_int<4> term = 0;
    if (adding) term = subtract ? ap_int<4>(~r[i]) : r[i];
    newest.range(9 * i + 8, 9 * i) = ap_uint<9>(oldest[i] + term + ap_uint<1>(subtract));
  }
  inner.step(oldest, r, action);
  for (int age = kRows - 1; age >= 0; --age) {
    if (action.turn) v[age] = age > 0 ? v[age - 1] : newest;
    if (action.clear) v[age] = 0;
  }
  const bool negate = reg(negated);
  const bool sign = after<2>(word[0] == 1);
  if (action.clear) negated = sign;

  auto pair = zq::zero<SmallPair>();
  for (int lane = 0; lane < 2; ++lane) {
    const unsigned pick = action.pick.to_uint();
    const Small value = reg(oldest[(pick >> 1) * 4 + 2 * lane + (pick & 1)]);
    pair.lane[lane] = (negate ? Small(~value) : value) + ap_uint<1>(negate);
  }
  if (reg(action.emit)) out.write(pair);
}
