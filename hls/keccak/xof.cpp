#include "keccak/xof.hpp"

#include "common/zero.hpp"
#include "keccak/permutation.hpp"

namespace zq {
namespace {

constexpr int kRate128 = 21;  // in lanes
constexpr int kRate256 = 17;
constexpr int kInputLanes = 9;  // the longest seed, then nonce and suffix
constexpr unsigned kShakeSuffix = 0x1F;
constexpr uint64_t kFinalBit = uint64_t{1} << 63;

// Gathers the one input block of the next command.
struct Input {
  XofCommand command;
  uint64_t lane[kInputLanes];
  ap_uint<4> filled;
  bool claimed;

  [[nodiscard]] bool ready() const { return filled == kInputLanes; }

  void gather(hls::stream<XofCommand> &commands, hls::stream<Bytes> &seeds) {
    if (!claimed) {
      auto next = zero<XofCommand>();
      claimed = commands.read_nb(next);
      command = next;
      return;
    }
    Bytes word = 0;
    bool have = !ready();
    if (filled < command.seed_words) {
      have = seeds.read_nb(word);
    } else if (filled == command.seed_words) {
      word = command.has_nonce ? (kShakeSuffix << 16) | command.nonce.to_uint() : kShakeSuffix;
    }
    if (have) {
      for (int i = 0; i + 1 < kInputLanes; ++i) lane[i] = lane[i + 1];
      lane[kInputLanes - 1] = word.to_uint64();
      ++filled;
    }
  }

  [[nodiscard]] KeccakState padded() const {
    KeccakState state{};
    for (int i = 0; i < kInputLanes; ++i) state.lane[i] = lane[i];
    state.lane[kRate256 - 1] = command.shake128 ? 0 : kFinalBit;
    state.lane[kRate128 - 1] = command.shake128 ? kFinalBit : 0;
    return state;
  }
};

// Hands out one block.
struct Output {
  uint64_t lane[kRate128];
  ap_uint<5> next;
  ap_uint<5> left;
  bool final_block;

  void emit(hls::stream<StringBeat> &out) {
    auto beat = zero<StringBeat>();
    beat.bytes = select_lane(lane, next);
    beat.last = final_block && left == 1;
    if (left != 0 && out.write_nb(beat)) {
      ++next;
      --left;
    }
  }
};

}  // namespace
}  // namespace zq

void zq_xof(hls::stream<zq::XofCommand> &commands, hls::stream<zq::Bytes> &seeds,
            hls::stream<zq::StringBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static Input input;
  static Output output;
  static KeccakState state;
  static Theta theta;  // of the state: with it in a register, a bit of the round is one LUT
  static RoundNumber round;
  static bool working;     // the state belongs to a command
  static bool block_done;  // and holds a block that the output has not taken
  static bool shake128;
  static ap_uint<10> words_left;

  const ap_uint<5> rate = shake128 ? kRate128 : kRate256;
  const bool final_block = words_left <= rate;
  const bool hand_over = block_done && output.left == 0;
  const bool vacant = !working || (hand_over && final_block);
  const bool start = vacant && input.ready();
  const bool permute = !vacant && (!block_done || hand_over);

  output.emit(out);
  if (hand_over) {
    for (int i = 0; i < kRate128; ++i) output.lane[i] = state.lane[i];
    output.next = 0;
    output.left = rate;
    if (final_block) output.left = words_left;
    output.final_block = final_block;
    words_left -= rate;
    block_done = false;
  }

  if (start || permute) {
    KeccakState next = keccak_round(state, theta, round);
    if (start) next = input.padded();
    state = next;
    theta = theta_of(next);
  }
  if (permute) {
    block_done = round == kKeccakRounds - 1;
    ++round;
    if (block_done) round = 0;
  }
  working = start || !vacant;
  if (start) {
    shake128 = input.command.shake128;
    words_left = input.command.words;
  }

  input.gather(commands, seeds);
  if (start) {
    input.claimed = false;
    input.filled = 0;
  }
}
