#include "poly/sparse.hpp"

#include "common/kernel.hpp"
#include "common/ram.hpp"
#include "common/reg.hpp"
#include "zqsig_regs.h"

namespace zq {
namespace ring512 {
namespace {

constexpr int kRows = kN / 8;  // of v; a row has eight coefficients of each polynomial
constexpr int kWidth = 16;     // as in a word of r, the two polynomials alternate
constexpr int kSumStages = 3;

using Small = ap_int<9>;
using Row = ap_uint<9 * kWidth>;

// What one cycle does to v.
struct Action {
  bool clear;
  bool empty;  // v is zero, whatever the RAM holds
  bool add;    // r to the row
  bool greedy;
  bool start_measure;
  bool measure;
  bool emit;
  ap_uint<6> row;
  ap_uint<3> pick;  // which pair of the row, then which polynomial
};

int last_step(const SparseCommand &command) {
  if (command.vector != 0) return kPairs - 1;
  if (command.term == ZQ_TERM_CLEAR) return 0;
  return command.term == ZQ_TERM_MEASURE ? kRows + kSumStages : kRows;
}

// The inner product of v and r. Its sign steers a later command, which is feedback, so the
// registers on the way are explicit.
class InnerProduct {
 public:
  bool positive() const { return positive_; }

  void step(const Small (&v)[kWidth], const ap_int<4> (&r)[kWidth], const Action &action) {
    ZQ_REGISTERS(products_);
    ZQ_REGISTERS(pairs_);
    ZQ_REGISTERS(halves_);
    ZQ_REGISTERS(counts_);
    positive_ = total_ > 0;
    if (counts_[kSumStages - 1]) total_ += halves_[0] + halves_[1];
    if (action.start_measure) total_ = 0;
    for (int i = 0; i < 2; ++i) {
      halves_[i] = (pairs_[4 * i] + pairs_[4 * i + 1]) + (pairs_[4 * i + 2] + pairs_[4 * i + 3]);
    }
    for (int i = 0; i < kWidth / 2; ++i) pairs_[i] = products_[2 * i] + products_[2 * i + 1];
    for (int i = 0; i < kWidth; ++i) products_[i] = v[i] * r[i];
    for (int i = kSumStages - 1; i > 0; --i) counts_[i] = counts_[i - 1] && !action.start_measure;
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
}  // namespace ring512
}  // namespace zq

void zq_sparse(hls::stream<zq::ring512::SparseCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::ring512::SmallPair> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(in);
  ZQ_PORT(out);
  using namespace zq::ring512;
  using zq::after;
  using zq::reg;
  static zq::Ram<Row, kRows> v;
  static zq::Bytes older;
  static InnerProduct inner;
  static bool negated;
  static bool filled;
  ZQ_CONTROL(filled);
  ZQ_SPACED(v);

  const auto now = zq::next_step<8>(commands, last_step);
  const SparseCommand &command = now.command;
  const bool giving = command.vector != 0;
  const bool on_term = now.active && !giving;
  const bool measuring = on_term && command.term == ZQ_TERM_MEASURE;
  const bool reading = on_term && (!now.step[6] || ap_uint<2>(now.step) == 0);
  const bool on_row = reading && now.step != 0;
  const bool restart = zq::just_reset();

  auto action = zq::zero<Action>();
  action.clear = on_term && command.term == ZQ_TERM_CLEAR;
  action.empty = !filled;
  action.add = on_row && !measuring;
  action.greedy = command.term == ZQ_TERM_GREEDY;
  action.start_measure = restart || (measuring && now.step == 0);
  action.measure = measuring && on_row;
  action.row = giving ? ap_uint<6>(now.step >> 2) : ap_uint<6>(now.step - 1);
  action.pick = (ap_uint<2>(now.step), ap_uint<1>(command.vector == 2));
  action.emit = giving || now.last;
  if (on_term && now.last && !measuring) filled = !action.clear;
  action = reg(action);

  const zq::Bytes word = reg(reading ? in.read() : zq::Bytes(0));
  const ap_uint<120> window = (word, ap_uint<56>(older >> 8));
  older = word;
  const zq::Bytes aligned = reg(zq::Bytes(window >> (reg(command.skip).to_uint() * 8)));
  const Row stored = v.read(action.row.to_uint());
  const Row row = reg(action.empty ? Row(0) : stored);
  action = reg(action);

  Small oldest[kWidth];
  ap_int<4> r[kWidth];
  Row sum = 0;
  const bool subtract = action.greedy && inner.positive();
  for (int i = 0; i < kWidth; ++i) {
    oldest[i] = row >> (9 * i);
    r[i] = aligned >> (4 * i);
    const ap_int<4> term = subtract ? ap_int<4>(~r[i]) : r[i];
    sum.range(9 * i + 8, 9 * i) = ap_uint<9>(oldest[i] + term + ap_uint<1>(subtract));
  }
  if (action.add) v.write(action.row.to_uint(), sum);
  inner.step(oldest, r, action);
  const bool negate = reg(negated);
  if (action.clear) negated = reg(word[0] == 1);
  if (after<2>(restart)) negated = false;

  auto pair = zq::zero<SmallPair>();
  for (int lane = 0; lane < 2; ++lane) {
    const unsigned pick = action.pick.to_uint();
    const Small value = reg(oldest[(pick >> 1) * 4 + 2 * lane + (pick & 1)]);
    pair.lane[lane] = (negate ? Small(~value) : value) + ap_uint<1>(negate);
  }
  if (reg(action.emit)) out.write(pair);
}
