#include "gauss/guided_cdt.hpp"

#include "common/kernel.hpp"
#include "gauss/guided_cdt_tables.hpp"

namespace zq {
namespace {

constexpr int kGroups = 17;

class GuidedCdt {
 public:
  bool wants_byte() const {
    return step_ == kGuide || (step_ == kCompare && digit_ == drawn_) ||
           (step_ == kSign && signs_left_ == 0);
  }

  void advance(ap_uint<8> byte, hls::stream<ap_int<13>> &out) {
    switch (step_) {
      case kGuide:
        return guide(byte);
      case kLocate:
        return locate();
      case kCompare:
        return compare(byte);
      default:
        return sign(byte, out);
    }
  }

 private:
  enum Step : unsigned char { kGuide, kLocate, kCompare, kSign };

  void guide(ap_uint<8> byte) {
    r_[0] = byte;
    drawn_ = 1;
    narrow(kCdtLow[byte.to_uint()], kCdtHigh[byte.to_uint()]);
  }

  void narrow(ap_uint<9> low, ap_uint<9> high) {
    low_ = low;
    high_ = high;
    middle_ = (low + high + 1) >> 1;
    step_ = low == high ? kSign : kLocate;
  }

  // An entry's group is its number of leading zero bytes, which are not stored.
  void locate() {
    ap_uint<5> group = 0;
    for (int i = 1; i < kGroups; ++i) {
      if (middle_ >= kCdtFirst[i]) group = i;
    }
    const ap_uint<4> width = kCdtWidth[group.to_uint()];
    zeros_ = group;
    last_digit_ = group + width - 1;
    address_ = kCdtBase[group.to_uint()] + middle_ * width;
    digit_ = 0;
    step_ = kCompare;
  }

  void compare(ap_uint<8> fresh) {
    const ap_uint<8> byte = digit_ == drawn_ ? fresh : r_[digit_.to_uint()];
    if (digit_ == drawn_) {
      r_[drawn_.to_uint()] = fresh;
      ++drawn_;
    }
    const ap_uint<8> stored = digit_ < zeros_ ? 0 : kCdtBytes[address_.to_uint()];
    if (byte < stored) {
      narrow(middle_, high_);
    } else if (byte > stored || digit_ == last_digit_) {
      narrow(low_, middle_ - 1);
    }
    if (digit_ >= zeros_) ++address_;
    ++digit_;
  }

  void sign(ap_uint<8> fresh, hls::stream<ap_int<13>> &out) {
    const ap_uint<8> signs = signs_left_ == 0 ? fresh : signs_;
    const ap_int<10> value = signs[0] ? ap_int<10>(-low_) : ap_int<10>(low_);
    if (signs_left_[0]) out.write(first_ + value * ap_uint<4>(kCdtMultiplier));
    first_ = value;
    signs_ = signs >> 1;
    --signs_left_;
    step_ = kGuide;
  }

 public:  // Vitis HLS resets no private member
  Step step_;
  ap_uint<8> r_[kGroups];  // its bytes are drawn when a comparison first needs them
  ap_uint<5> drawn_;
  ap_uint<9> low_, middle_, high_;
  ap_uint<5> digit_, zeros_, last_digit_;
  ap_uint<11> address_;
  ap_uint<8> signs_;
  ap_uint<3> signs_left_;  // odd between the two draws of a sample
  ap_int<10> first_;
};

}  // namespace
}  // namespace zq

void zq_guided_cdt(hls::stream<ap_uint<8>> &in, hls::stream<ap_int<13>> &out) {
  ZQ_KERNEL;
  ZQ_PORT(in);
  ZQ_PORT(out);
  static zq::GuidedCdt sampler;
  ZQ_CONTROL(sampler);  // all of it steers
  ZQ_REGISTERS(sampler.r_);
  ap_uint<8> byte = 0;
  if (!sampler.wants_byte() || in.read_nb(byte)) sampler.advance(byte, out);
}
