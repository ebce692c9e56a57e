#include "keccak/sponge.hpp"

#include "common/zero.hpp"
#include "keccak/permutation.hpp"

namespace zq {
namespace {

using LaneNumber = ap_uint<5>;

// The state, and the block that waits to go into it.
struct Core {
  KeccakState state;
  RoundNumber round;
  bool permuting;

  uint64_t block[kKeccakLanes];
  bool in_block[kKeccakLanes];  // other lanes are stale, which saves clearing them
  bool block_full;
  bool block_raw;

  [[nodiscard]] bool settled() const { return !permuting && !block_full; }

  // `clear` only when settled.
  void step(bool clear) {
    const bool merge = block_full && !permuting;
    const KeccakState permuted = keccak_round(state, theta_of(state), round);
    for (int i = 0; i < kKeccakLanes; ++i) {
      const uint64_t next = permuting ? permuted.lane[i] : state.lane[i] ^ block[i];
      if (permuting || (merge && in_block[i])) state.lane[i] = next;
      if (clear) state.lane[i] = 0;
      if (merge || clear) in_block[i] = false;
    }
    if (permuting) {
      permuting = round != kKeccakRounds - 1;
      ++round;
      if (!permuting) round = 0;
    } else if (merge) {
      permuting = !block_raw;
      block_full = false;
    }
  }

  void put(const LaneNumber &lane, uint64_t word) {
    for (int i = 0; i < kKeccakLanes; ++i) {
      if (lane == i) {
        block[i] = word;
        in_block[i] = true;
      }
    }
  }
};

enum Phase : uint8_t { kIdle, kClear, kAbsorb, kSuffix, kFinalBit, kAcknowledge, kSqueeze };

// The first `count` bytes of a word, then the suffix.
uint64_t with_suffix(uint64_t word, const ap_uint<4> &count, const ap_uint<8> &suffix) {
  uint64_t joined = 0;
  for (int byte = 0; byte < 8; ++byte) {
    if (count > byte) joined |= word & (uint64_t{0xFF} << (8 * byte));
    if (count == byte) joined |= suffix.to_uint64() << (8 * byte);
  }
  return joined;
}

}  // namespace
}  // namespace zq

void zq_sponge(hls::stream<zq::SpongeCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::BytesBeat> &out) {
#pragma HLS PIPELINE II = 1
  using namespace zq;
  static Core core;
  static SpongeCommand command;
  static ap_uint<3> phase;
  static LaneNumber last_lane;
  static LaneNumber absorb_lane;
  static LaneNumber squeeze_lane;
  static bool block_spent;  // the next word of output needs a permutation first

  const bool settled = core.settled();
  const bool room = !core.block_full;
  const bool last_word = command.words == 1;

  auto beat = zero<BytesBeat>();
  beat.bytes = select_lane(core.state.lane, squeeze_lane);
  beat.write = phase == kSqueeze;
  beat.last = last_word || !beat.write;
  const bool offer = phase == kAcknowledge || (phase == kSqueeze && settled && !block_spent);
  const bool sent = offer && out.write_nb(beat);

  Bytes word = 0;
  const bool received = phase == kAbsorb && room && in.read_nb(word);
  const bool padding = room && (phase == kSuffix || phase == kFinalBit);

  core.step(phase == kClear && settled);

  if (received || padding) {
    const bool pad_next = last_word && command.suffix != 0;
    ap_uint<4> count = 8;
    if (pad_next && command.tail != 0) count = command.tail;
    if (padding) count = 0;
    ap_uint<8> suffix = command.suffix;
    if (phase == kFinalBit) suffix = 0;
    const bool padded = count != 8;
    const bool ends_block = absorb_lane >= last_lane;
    const uint64_t final_bit = padded && ends_block ? uint64_t{1} << 63 : 0;
    core.put(absorb_lane, with_suffix(word.to_uint64(), count, suffix) ^ final_bit);

    ++absorb_lane;
    if (padded) absorb_lane = last_lane;
    if (ends_block) {
      absorb_lane = 0;
      core.block_full = true;
      core.block_raw = command.raw;
    }
    --command.words;
    if (padded) {
      phase = ends_block ? kAcknowledge : kFinalBit;
    } else if (last_word) {
      phase = pad_next ? kSuffix : kAcknowledge;
    }
  } else if (sent) {
    block_spent = beat.write && squeeze_lane >= last_lane;
    ++squeeze_lane;
    if (block_spent || !beat.write) squeeze_lane = 0;
    --command.words;
    if (beat.last) phase = kIdle;
  } else if (phase == kSqueeze && settled && block_spent) {
    core.permuting = true;
    block_spent = false;
  } else if (phase == kClear && settled) {
    absorb_lane = 0;
    phase = kAbsorb;
  } else if (phase == kIdle) {
    auto next = zero<SpongeCommand>();
    if (commands.read_nb(next)) {
      command = next;
      last_lane = next.rate - 1;
      if (next.permute || !next.resume) {
        squeeze_lane = 0;
        block_spent = next.permute;
      }
      phase = next.first ? kClear : kAbsorb;
      if (next.squeeze) phase = kSqueeze;
    }
  }
}
