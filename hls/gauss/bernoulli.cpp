#include "gauss/bernoulli.hpp"

#include "common/kernel.hpp"
#include "gauss/bernoulli_tables.hpp"

namespace zq {
namespace {

class Bernoulli {
 public:
  ap_uint<4> bits_wanted() const {
    if (step_ == kExponent) return 0;
    return step_ == kUniform || (step_ == kCoins && exponent_ != 0) ? 8 : 1;
  }

  void advance(ap_uint<8> bits, hls::stream<ap_int<13>> &out) {
    switch (step_) {
      case kBinary:
        return binary_gaussian(bits[0]);
      case kUniform:
        return uniform(bits);
      case kExponent:
        return exponent();
      default:
        return exponent_ != 0 ? coin(bits) : sign(bits[0], out);
    }
  }

 private:
  enum Step : unsigned char { kBinary, kUniform, kExponent, kCoins };

  // x has weight 2^(-x^2). Going on from x needs a one, and then 2x zeros; 16 wraps to a restart.
  void binary_gaussian(bool bit) {
    if (zeros_left_ == 0 && !bit) {
      step_ = kUniform;
    } else if (zeros_left_ == 0) {
      zeros_left_ = 2 * x_;
      ++x_;
    } else if (bit) {
      zeros_left_ = 0;
      x_ = 0;
    } else {
      --zeros_left_;
    }
  }

  void uniform(ap_uint<8> y) {
    y_ = y;
    base_ = x_ * ap_uint<8>(kBernoulliK);
    if (y < kBernoulliK) step_ = kExponent;
  }

  void exponent() {
    const ap_uint<kBernoulliRows> t = y_ * ap_uint<13>(y_ + 2 * base_);
    static_assert(kBernoulliK * (31 * kBernoulliK) >> kBernoulliRows == 0, "t always fits");
    exponent_ = t;
    digit_ = 0;
    x_ = 0;
    step_ = kCoins;
  }

  // One byte of the comparison for the highest bit of the exponent that is left.
  void coin(ap_uint<8> byte) {
    ap_uint<5> row = 0;
    for (int i = 1; i < kBernoulliRows; ++i) {
      if (exponent_[i]) row = i;
    }
    const ap_uint<9> address = (row, digit_);
    const ap_uint<8> stored = kBernoulliBytes[address.to_uint()];
    if (byte < stored) {
      exponent_ &= ~(ap_uint<kBernoulliRows>(1) << row);
      digit_ = 0;
    } else if (byte > stored || digit_ == 15) {
      step_ = kBinary;
    } else {
      ++digit_;
    }
  }

  void sign(bool negative, hls::stream<ap_int<13>> &out) {
    const ap_int<13> size = base_ + y_;
    if (!negative || size != 0) out.write(negative ? ap_int<13>(-size) : size);
    step_ = kBinary;
  }

 public:  // Vitis HLS resets no private member
  Step step_;
  ap_uint<4> x_;
  ap_uint<5> zeros_left_;
  ap_uint<8> y_;
  ap_uint<12> base_;  // k * x
  ap_uint<kBernoulliRows> exponent_;
  ap_uint<4> digit_;
};

}  // namespace
}  // namespace zq

void zq_bernoulli(hls::stream<ap_uint<8>> &in, hls::stream<ap_int<13>> &out) {
  ZQ_KERNEL;
  ZQ_PORT(in);
  ZQ_PORT(out);
  static zq::Bernoulli sampler;
  static ap_uint<16> pool;  // the next bit lowest
  static ap_uint<5> pooled;
  ZQ_CONTROL(sampler);
  ZQ_CONTROL(pool);
  ZQ_CONTROL(pooled);  // all of it steers

  const ap_uint<4> wanted = sampler.bits_wanted();
  if (pooled >= wanted) {
    sampler.advance(pool, out);
    pool >>= wanted;
    pooled -= wanted;
  }
  ap_uint<8> byte = 0;
  if (pooled <= 8 && in.read_nb(byte)) {
    pool |= ap_uint<16>(byte) << pooled;
    pooled += 8;
  }
}
