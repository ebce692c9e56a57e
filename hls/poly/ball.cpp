#include "poly/ball.hpp"

#include "common/kernel.hpp"
#include "common/ram.hpp"
#include "common/reg.hpp"
#include "common/unrolled.hpp"

namespace zq {
namespace {

// kBlank follows a reset, and zeroes what an unfinished command left in the RAMs.
enum Phase : uint8_t { kBlank, kIdle, kSigns, kShuffle, kEmit, kDiscard };

constexpr int kMaxWeight = 64;
constexpr int kOne = 1;
constexpr int kMinusOne = 3;

using Trit = ap_uint<2>;

// What one cycle does to the polynomial.
struct Action {
  bool erase;  // the word that is read
  bool place;  // c[top] = c[position], then c[position] = 1 or -1
  bool negative;
  ap_uint<8> position;
  ap_uint<8> top;
  bool emit;
  bool last;
  bool starved;
};

struct Control {
  ap_uint<3> phase;
  ap_uint<3> next_byte;
  bool has_bytes;
  bool has_position;
  bool exhausted;
  bool starved;
  ap_uint<6> top;  // less 192
  ap_uint<6> placed;
  Step step;
};

// One stage later.
Action plan(hls::stream<BallCommand> &commands, hls::stream<StringBeat> &in) {
  static Control control;
  static Bytes signs;
  static Bytes bytes;
  static ap_uint<8> position;
  ZQ_CONTROL(control);
  const Control now = control;
  const ap_uint<6> top = now.top;

  auto action = zero<Action>();
  const bool shuffling = now.phase == kShuffle;
  action.emit = now.phase == kEmit;
  action.erase = action.emit || now.phase == kBlank;
  action.place = shuffling && now.has_position && position <= (top | (kN - kMaxWeight));
  action.position = position;
  action.top = top | (kN - kMaxWeight);
  if (action.erase) action.position = action.top = ap_uint<8>(now.step) << kLaneBits;
  action.last = now.step == kSteps - 1;
  action.starved = now.starved && action.last;
  action.negative = ap_uint<1>(signs >> now.placed.to_uint()) == 1;

  const bool hungry = shuffling && (!now.has_bytes || now.next_byte == 7);
  const bool fetch = !now.exhausted && (now.phase == kSigns || now.phase == kDiscard || hungry);
  position = bytes >> (now.next_byte.to_uint() * 8);
  control.has_position = shuffling && now.has_bytes;
  if (control.has_position) ++control.next_byte;
  if (hungry) control.has_bytes = fetch;
  if (fetch) {
    const StringBeat beat = in.read();
    bytes = beat.bytes;
    control.exhausted = beat.last;
    if (now.phase == kSigns) signs = beat.bytes;
  }
  if (action.place) {
    ++control.top;
    ++control.placed;
  }
  if (action.erase) ++control.step;

  if (now.phase == kIdle) {
    auto command = zero<BallCommand>();
    control = zero<Control>();
    control.phase = commands.read_nb(command) ? kSigns : kIdle;
    control.top = kMaxWeight - command.weight;
  } else if (now.phase == kSigns) {
    control.phase = kShuffle;
  } else if (shuffling) {
    const bool finished = action.place && top == kMaxWeight - 1;
    control.starved = !finished;
    if (finished || (now.exhausted && !now.has_bytes && !now.has_position)) control.phase = kEmit;
  } else if (action.erase) {
    if (action.last) control.phase = action.emit ? kDiscard : kIdle;
  } else if (now.exhausted) {
    control.phase = kIdle;
  }
  return reg(action);
}

// One lane of c. Each step writes two coefficients, so each of the two has its own RAM. A sign is
// placed at no index above the top one, so it is always the newer.
template <int Lane>
struct Column {
  static Ram<Trit, kSteps> &signs() {
    static Ram<Trit, kSteps> placed;
    return placed;
  }
  static Ram<Trit, kSteps> &moved() {
    static Ram<Trit, kSteps> displaced;
    return displaced;
  }

  static Trit read(const Action &action) {
    const unsigned word = action.position.to_uint() / kLanes;
    const Trit sign = signs().read(word);
    const Trit other = moved().read(word);
    return sign[0] ? sign : other;
  }

  static void write(Ram<Trit, kSteps> &ram, const Action &action, unsigned index, Trit value) {
    if (action.erase) value = 0;
    if (action.erase || (action.place && index % kLanes == Lane)) ram.write(index / kLanes, value);
  }
};

}  // namespace
}  // namespace zq

void zq_ball(hls::stream<zq::BallCommand> &commands, hls::stream<zq::StringBeat> &in,
             hls::stream<zq::SampleBeat> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(in);
  ZQ_PORT(out);
  using namespace zq;
  const Action action = plan(commands, in);

  Trit word[kLanes];
  unrolled(Index<kLanes>{}, [&](auto index) {
    word[decltype(index)::kValue] = Column<decltype(index)::kValue>::read(action);
  });
  const Trit displaced = word[action.position.to_uint() % kLanes];
  unrolled(Index<kLanes>{}, [&](auto index) {
    using Lane = Column<decltype(index)::kValue>;
    Lane::write(Lane::moved(), action, action.top.to_uint(), displaced);
    Lane::write(Lane::signs(), action, action.position.to_uint(),
                action.negative ? kMinusOne : kOne);
  });

  auto beat = zero<SampleBeat>();
  for (int i = 0; i < kLanes; ++i) {
    const Trit value = reg(word[i]);
    if (value[0]) beat.word.lane[i] = value[1] ? kQ - 1 : 1;
  }
  beat.last = action.last;
  beat.starved = action.starved;
  if (action.emit) out.write(beat);
}
