#include "poly/ball.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"

namespace zq {
namespace {

enum Phase : uint8_t { kIdle, kSigns, kShuffle, kEmit, kDiscard };

constexpr int kMaxWeight = 64;
constexpr int kOne = 1;
constexpr int kMinusOne = 3;

// c[word * kLanes + lane], as a tree of multiplexers on the low Bits of `word`.
template <int Bits>
ap_uint<2> pick(const ap_uint<2> (&c)[kN], const Step &word, int lane) {
  if constexpr (Bits == 0) {
    return c[lane];
  } else {
    const ap_uint<2> lower = pick<Bits - 1>(c, word, lane);
    const ap_uint<2> upper = pick<Bits - 1>(c, word, lane + (kLanes << (Bits - 1)));
    return word[Bits - 1] ? upper : lower;
  }
}

// What one cycle does to the polynomial.
struct Action {
  bool clear;
  bool place;  // c[top] = c[position], then c[position] = 1 or -1
  bool negative;
  ap_uint<8> position;
  ap_uint<6> top;  // less 192
  bool emit;
  Step step;
  bool starved;
};

Action plan(hls::stream<BallCommand> &commands, hls::stream<StringBeat> &in) {
  static ap_uint<3> phase;
  static Bytes signs;
  static Bytes bytes;
  static ap_uint<3> next_byte;
  static bool have_bytes;
  static bool exhausted;
  static bool starved;
  static ap_uint<6> top;
  static ap_uint<6> placed;
  static Step step;

  auto action = zero<Action>();
  action.clear = phase == kSigns;
  action.position = bytes >> (next_byte.to_uint() * 8);
  action.top = top;
  action.negative = ap_uint<1>(signs >> placed.to_uint()) == 1;
  const bool trying = phase == kShuffle && have_bytes;
  action.place = trying && action.position <= (top | (kN - kMaxWeight));
  action.emit = phase == kEmit;
  action.step = step;
  action.starved = starved;

  const bool finished = action.place && top == kMaxWeight - 1;
  const bool hungry = phase == kShuffle && (!have_bytes || next_byte == 7);
  const bool fetch = !exhausted && (phase == kSigns || phase == kDiscard || hungry);
  const bool dry = exhausted;
  auto beat = zero<StringBeat>();
  if (fetch) {
    beat = in.read();
    bytes = beat.bytes;
    exhausted = beat.last;
  }
  if (trying) ++next_byte;
  if (action.place) {
    ++top;
    ++placed;
  }

  if (phase == kIdle) {
    auto command = zero<BallCommand>();
    if (commands.read_nb(command)) phase = kSigns;
    top = kMaxWeight - command.weight;
    placed = 0;
    next_byte = 0;
    have_bytes = false;
    exhausted = false;
  } else if (phase == kSigns) {
    signs = beat.bytes;
    phase = kShuffle;
  } else if (phase == kShuffle) {
    have_bytes = true;
    starved = !finished;
    if (finished || (hungry && dry)) phase = kEmit;
  } else if (phase == kEmit) {
    if (step == kSteps - 1) phase = kDiscard;
    ++step;
  } else if (dry) {
    phase = kIdle;
  }
  return action;
}

}  // namespace
}  // namespace zq

void zq_ball(hls::stream<zq::BallCommand> &commands, hls::stream<zq::StringBeat> &in,
             hls::stream<zq::SampleBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  // Two bits each, and no mask over all of them: a write is then just an enable.
  static ap_uint<2> c[kN];

  const Action action = reg(plan(commands, in));

  // One multiplexer reads a word, for the shuffle and for the output.
  Step word_number = action.position >> kLaneBits;
  if (action.emit) word_number = action.step;
  ap_uint<2> word[kLanes];
  for (int i = 0; i < kLanes; ++i) word[i] = pick<kStepBits>(c, word_number, i);

  const ap_uint<2> displaced = word[action.position.to_uint() % kLanes];
  const ap_uint<2> placed = action.negative ? kMinusOne : kOne;
  for (int i = 0; i < kN; ++i) {
    const bool at_position = action.position == i;
    const bool at_top = i >= kN - kMaxWeight && action.top == i % kMaxWeight;
    ap_uint<2> next = placed;
    if (i >= kN - kMaxWeight && !at_position) next = displaced;
    if (action.place && (at_position || at_top)) c[i] = next;
    if (action.clear) c[i] = 0;
  }

  auto beat = zero<SampleBeat>();
  for (int i = 0; i < kLanes; ++i) {
    const ap_uint<2> value = reg(word[i]);
    if (value[0]) beat.word.lane[i] = value[1] ? kQ - 1 : 1;
  }
  beat.last = reg(action.step == kSteps - 1);
  beat.starved = reg(action.starved && action.step == kSteps - 1);
  if (reg(action.emit)) out.write(beat);
}
