#include "poly/ball.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"

namespace zq {
namespace {

enum Phase : uint8_t { kIdle, kSigns, kShuffle, kEmit, kDiscard };

constexpr int kMaxWeight = 64;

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
  using Bits = ap_uint<kN>;
  static Bits nonzero;
  static Bits negative;

  const Action action = reg(plan(commands, in));

  // One multiplexer reads a word, for the shuffle and for the output.
  Step word_number = action.position >> kLaneBits;
  if (action.emit) word_number = action.step;
  const ap_uint<kLanes> word_nonzero = nonzero >> (word_number.to_uint() * kLanes);
  const ap_uint<kLanes> word_negative = negative >> (word_number.to_uint() * kLanes);

  // c[top] is still zero, so setting bits is enough there.
  const unsigned lane = action.position.to_uint() % kLanes;
  const Bits at_top = Bits(ap_uint<kMaxWeight>(action.place) << action.top.to_uint())
                      << (kN - kMaxWeight);
  const Bits at_position = Bits(action.place) << action.position.to_uint();
  Bits next_nonzero = nonzero | at_position;
  Bits next_negative = negative;
  if (ap_uint<1>(word_nonzero >> lane) == 1) next_nonzero |= at_top;
  if (ap_uint<1>(word_negative >> lane) == 1) next_negative |= at_top;
  next_negative &= ~at_position;
  if (action.negative) next_negative |= at_position;
  nonzero = next_nonzero;
  negative = next_negative;
  if (action.clear) {
    nonzero = 0;
    negative = 0;
  }

  const ap_uint<kLanes> out_nonzero = reg(word_nonzero);
  const ap_uint<kLanes> out_negative = reg(word_negative);
  auto beat = zero<SampleBeat>();
  for (int i = 0; i < kLanes; ++i) {
    if (out_nonzero[i]) beat.word.lane[i] = out_negative[i] ? kQ - 1 : 1;
  }
  beat.last = reg(action.step == kSteps - 1);
  beat.starved = reg(action.starved && action.step == kSteps - 1);
  if (reg(action.emit)) out.write(beat);
}
