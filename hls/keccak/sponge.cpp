// The control never looks at the data. So it runs two stages ahead, and every enable of the wide
// registers comes from a register.
#include "keccak/sponge.hpp"

#include "common/kernel.hpp"
#include "common/reg.hpp"
#include "keccak/permutation.hpp"

namespace zq {
namespace {

using LaneNumber = ap_uint<5>;

// What one cycle does to the state, and to the block that waits to go into it.
struct Action {
  bool clear;
  bool permute;
  bool merge;
  RoundNumber round;

  bool put;
  LaneNumber put_lane;
  ap_uint<4> count;  // bytes of the input word, which the suffix follows
  ap_uint<8> suffix;
  bool final_bit;
  bool is_nonce;
  ap_uint<16> nonce;

  bool send;
  bool write;
  bool last;
  LaneNumber sent_lane;
};

enum Phase : uint8_t { kIdle, kClear, kAbsorb, kSuffix, kFinalBit, kAcknowledge, kSqueeze };

class Control {
 public:
  bool wants_word() const { return phase_ == kAbsorb && !block_full_; }

  Action step(hls::stream<SpongeCommand> &commands, bool received, bool room) {
    const bool settled = !permuting_ && !block_full_;
    auto action = zero<Action>();
    action.clear = phase_ == kClear && settled;
    action.permute = permuting_;
    action.merge = block_full_ && !permuting_;
    action.round = round_;
    action.put = received || (!block_full_ && (phase_ == kSuffix || phase_ == kFinalBit));
    action.write = phase_ == kSqueeze;
    action.last = last_word_ || !action.write;
    action.send = room && (phase_ == kAcknowledge || (action.write && settled && !block_spent_));
    action.sent_lane = squeeze_lane_;
    describe_input(action);

    const bool wakes = action.write && settled && block_spent_;
    permuting_ = (permuting_ && round_ != kKeccakRounds - 1) || (action.merge && !raw_) || wakes;
    ++round_;
    if (!action.permute) round_ = 0;
    if (action.merge) block_full_ = false;
    if (wakes) block_spent_ = false;

    if (phase_ == kIdle) {
      fetch(commands);
    } else if (action.clear) {
      absorb_lane_ = 0;
      phase_ = kAbsorb;
    } else if (action.put) {
      after_put();
    } else if (action.send) {
      after_send(action);
    }
    return action;
  }

 private:
  bool ends_block() const { return absorb_lane_ >= last_lane_; }
  bool pads() const { return phase_ != kAbsorb || (last_word_ && has_tail_); }

  void describe_input(Action &action) const {
    action.put_lane = absorb_lane_;
    action.is_nonce = phase_ == kSuffix && command_.has_nonce;
    action.nonce = command_.nonce;
    action.count = 8;
    if (last_word_ && has_tail_) action.count = command_.tail;
    if (phase_ != kAbsorb) action.count = action.is_nonce ? 2 : 0;
    if (phase_ != kFinalBit) action.suffix = command_.suffix;
    action.final_bit = pads() && ends_block();
  }

  void count_word() {
    last_word_ = command_.words == 2;
    --command_.words;
  }

  void after_put() {
    const bool padded = pads();
    const bool ends = ends_block();
    const Phase done = command_.seed ? kIdle : kAcknowledge;
    ++absorb_lane_;
    if (padded) absorb_lane_ = last_lane_;
    if (ends) {
      absorb_lane_ = 0;
      block_full_ = true;
      raw_ = command_.raw;
    }
    if (padded) {
      phase_ = ends ? done : kFinalBit;
    } else if (last_word_) {
      phase_ = has_suffix_ ? kSuffix : done;
    }
    count_word();
  }

  void after_send(const Action &action) {
    block_spent_ = action.write && squeeze_lane_ >= last_lane_;
    ++squeeze_lane_;
    if (block_spent_ || !action.write) squeeze_lane_ = 0;
    if (action.last) phase_ = kIdle;
    count_word();
  }

  void fetch(hls::stream<SpongeCommand> &commands) {
    auto next = zero<SpongeCommand>();
    if (!commands.read_nb(next)) return;
    command_ = next;
    last_word_ = next.words == 1;
    has_suffix_ = next.suffix != 0;
    has_tail_ = next.suffix != 0 && next.tail != 0;
    last_lane_ = next.rate - 1;
    if (next.permute || !next.resume) {
      squeeze_lane_ = 0;
      block_spent_ = next.permute;
    }
    phase_ = next.first ? kClear : kAbsorb;
    if (next.squeeze) phase_ = kSqueeze;
  }

 public:  // Vitis HLS resets no private member
  ap_uint<3> phase_;
  SpongeCommand command_;
  bool last_word_;
  bool has_suffix_;
  bool has_tail_;
  LaneNumber last_lane_;
  LaneNumber absorb_lane_;
  LaneNumber squeeze_lane_;
  bool block_full_;
  bool raw_;          // the full block is not to be permuted
  bool block_spent_;  // the next word of output needs a permutation first
  bool permuting_;
  RoundNumber round_;
};

uint64_t padded_word(uint64_t word, const Action &action) {
  if (action.is_nonce) word = (word & ~uint64_t{0xFFFF}) | action.nonce.to_uint64();
  uint64_t joined = 0;
  for (int byte = 0; byte < 8; ++byte) {
    if (action.count > byte) joined |= word & (uint64_t{0xFF} << (8 * byte));
    if (action.count == byte) joined |= action.suffix.to_uint64() << (8 * byte);
  }
  return joined ^ (action.final_bit ? uint64_t{1} << 63 : 0);
}

}  // namespace
}  // namespace zq

void zq_sponge(hls::stream<zq::SpongeCommand> &commands, hls::stream<zq::Bytes> &in,
               hls::stream<zq::BytesBeat> &out) {
  ZQ_KERNEL;
  ZQ_PORT(commands);
  ZQ_PORT(in);
  ZQ_PORT(out);
  using namespace zq;
  static Control control;
  static KeccakState state;
  static uint64_t block[kKeccakLanes];
  static Columns parity;  // of the state: with it in a register, a bit takes two LUTs
  ZQ_CONTROL(control);
  ZQ_REGISTERS(state.lane);
  ZQ_REGISTERS(parity.column);
  ZQ_REGISTERS(block);

  Bytes received_word = 0;
  const bool received = control.wants_word() && in.read_nb(received_word);
  Action planned = control.step(commands, received, !out.full());
  planned.clear = just_reset() || planned.clear;
  planned = reg(planned);
  const uint64_t word = reg(padded_word(reg(received_word).to_uint64(), planned));
  const Action action = reg(planned);

  const BytesBeat beat = {select_lane(state.lane, action.sent_lane), action.write, action.last};
  if (reg(action.send)) out.write(reg(beat));

  KeccakState next{};
  for (int i = 0; i < kKeccakLanes; ++i) next.lane[i] = keep(theta(state.lane[i], parity, i % 5));
  next = after_theta(next, reg(iota_of(planned.round)));
  for (int i = 0; i < kKeccakLanes; ++i) {
    next.lane[i] = keep(action.permute ? next.lane[i] : state.lane[i] ^ block[i]);
    if (reg(planned.put && planned.put_lane == i)) block[i] = word;
    if (action.merge || action.clear) block[i] = 0;
  }
  if (action.permute || action.merge) {
    state = next;
    parity = parities(next);
  }
  if (action.clear) {
    state = KeccakState{};
    parity = Columns{};
  }
}
