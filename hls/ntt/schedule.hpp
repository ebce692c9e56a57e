// Where each coefficient is inside the NTT pipeline, and which constant it meets there.
// All of this is worked out at compile time.
//
// Of a coefficient's 8 index bits, kLaneBits select its lane and the rest its step, the cycle in
// which it passes. A butterfly needs its bit among the lane bits, and an exchange brings it there.
// The forward transform takes the index bits from the top, the inverse from the bottom. Both use
// Cooley-Tukey butterflies, so they share all hardware; the inverse ends with a twist.
#pragma once

#include <cstdint>

#include "common/ring.hpp"
#include "ntt/modular.hpp"

namespace zq {

constexpr int kLayers = kIndexBits;

// Swaps the roles of one lane bit and one step bit.
struct Exchange {
  int lane_bit;
  int step_bit;
};

// Before a forward transform: puts the top index bits into the lanes.
constexpr Exchange entry_exchange(int lane_bit) { return {lane_bit, lane_bit}; }

// The lane bit that a layer pairs, and, from layer kLaneBits on, the step bit that it came from.
constexpr Exchange layer_exchange(int layer) {
  if (layer < kLaneBits) return {layer, -1};
  if (layer < kStepBits) return {kLaneBits - 1, layer};
  return {kLayers - 1 - layer, kLayers - 1 - layer};
}

// After an inverse transform: puts the bottom index bits back into the lanes.
constexpr Exchange exit_exchange(int lane_bit) {
  return {lane_bit, lane_bit == kLaneBits - 1 ? kLaneBits : lane_bit};
}

// The index bit that each lane bit and step bit stands for.
struct Layout {
  int lane[kLaneBits];
  int step[kStepBits];

  constexpr void apply(Exchange exchange) {
    const int from_lane = lane[exchange.lane_bit];
    lane[exchange.lane_bit] = step[exchange.step_bit];
    step[exchange.step_bit] = from_lane;
  }

  [[nodiscard]] constexpr int index(int lane_number, int step_number) const {
    int sum = 0;
    for (int bit = 0; bit < kLaneBits; ++bit) sum |= ((lane_number >> bit) & 1) << lane[bit];
    for (int bit = 0; bit < kStepBits; ++bit) sum |= ((step_number >> bit) & 1) << step[bit];
    return sum;
  }
};

// The order in which the kernel wants its input. overlay/rtl/poly_reader.sv reads in this order.
constexpr Layout input_layout(bool inverse) {
  Layout layout{};
  for (int bit = 0; bit < kLaneBits; ++bit) layout.lane[bit] = bit;
  for (int bit = 0; bit < kStepBits; ++bit) {
    layout.step[bit] = inverse && bit >= kLaneBits ? bit : kIndexBits - 1 - bit;
  }
  return layout;
}

constexpr Layout layer_layout(bool inverse, int layer) {
  Layout layout = input_layout(inverse);
  for (int bit = 0; bit < kLaneBits && !inverse; ++bit) layout.apply(entry_exchange(bit));
  for (int done = kLaneBits; done <= layer && done < kLayers; ++done) {
    layout.apply(layer_exchange(done));
  }
  return layout;
}

constexpr Layout output_layout(bool inverse) {
  Layout layout = layer_layout(inverse, kLayers);
  for (int bit = 0; bit < kLaneBits && inverse; ++bit) layout.apply(exit_exchange(bit));
  return layout;
}

constexpr int64_t power(int64_t base, int exponent) {
  int64_t product = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % kQ) {
    if (exponent % 2 == 1) product = product * base % kQ;
  }
  return product;
}

// What multiplies the coefficient of this index in a layer. "Layer" kLayers is the final twist.
constexpr int64_t twiddle(bool inverse, int layer, int index) {
  constexpr int kRoot = 1753;  // of order 2n
  if (layer == kLayers) {
    return inverse ? power(kRoot, 2 * kN - index) * power(kN, kQ - 2) % kQ : 1;
  }
  if (inverse) return power(kRoot, 2 * kN - (index % (1 << layer)) * (kN >> layer));
  const int node = (1 << layer) + (index >> (kIndexBits - layer));
  int reversed = 0;
  for (int bit = 0; bit < kIndexBits; ++bit) reversed = 2 * reversed + ((node >> bit) & 1);
  return power(kRoot, reversed);
}

// A multiplier cuts its operand at this bit, and has a twiddle for each half. The two products
// then add up to 38 bits, not 52, and one Montgomery step reduces them.
constexpr int kCutBit = 14;

// Centred, in Montgomery form, and indexed by inverse * kSteps + step.
struct TwiddleTable {
  int32_t for_low[2 * kSteps];
  int32_t for_high[2 * kSteps];
};

constexpr TwiddleTable twiddle_table(int layer, int lane) {
  const auto centred = [](int64_t value) {
    return static_cast<int32_t>((value + kQ / 2) % kQ - kQ / 2);
  };
  TwiddleTable table{};
  for (int row = 0; row < 2 * kSteps; ++row) {
    const bool inverse = row >= kSteps;
    const int index = layer_layout(inverse, layer).index(lane, row % kSteps);
    const int64_t scaled = (twiddle(inverse, layer, index) << kMontgomeryBits) % kQ;
    table.for_low[row] = centred(scaled);
    table.for_high[row] = centred(scaled << kCutBit);
  }
  return table;
}

}  // namespace zq
