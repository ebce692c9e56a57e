// A whole NTT as one pipeline, with a layer of butterflies for each index bit, for either ring.
//
// A Ring is a Schedule with these added:
//   Coefficient      what comes in and goes out
//   Lazy             what butterflies give, which do not reduce
//   kProductStages   of twiddled<Layer, Lane>(value, row), which multiplies by a twiddle
#pragma once

#include <ap_int.h>

#include "common/after.hpp"
#include "common/zero.hpp"
#include "ntt/schedule.hpp"

namespace zq {

template <class Ring>
struct Pipeline {
  static constexpr int kLanes = Ring::kLanes;
  using Step = ap_uint<Ring::kStepBits>;
  using Coefficient = typename Ring::Coefficient;
  using Lazy = typename Ring::Lazy;

  // Travels beside a word. All zero between polynomials.
  struct Tag {
    bool valid;
    bool inverse;
    bool option;  // the kernel's own
    Step step;

    [[nodiscard]] unsigned row() const { return (inverse ? Ring::kSteps : 0) | step.to_uint(); }
  };

  template <class Value>
  struct Slice {
    Value lane[kLanes];
    Tag tag;
  };

  // Swaps `value` for the one that went in Length calls ago.
  template <class T, int Length>
  static void delay(T (&line)[Length], T &value) {
    const T oldest = line[Length - 1];
    for (int i = Length - 1; i > 0; --i) line[i] = line[i - 1];
    line[0] = value;
    value = oldest;
  }

  // A delay commutator. When not `enabled`, it only delays. Id tells one from another.
  template <int Id, int LaneBit, int StepBit, class Value>
  static void commute(Slice<Value> &slice, bool enabled) {
    static Value lines[kLanes][1 << StepBit];
    static Tag tags[1 << StepBit];
    const bool cross = enabled && slice.tag.step[StepBit];
    for (int even = 0; even < kLanes; ++even) {
      const int odd = even | (1 << LaneBit);
      if (odd == even) continue;
      delay(lines[odd], slice.lane[odd]);
      if (cross) {
        const Value from_even = slice.lane[even];
        slice.lane[even] = slice.lane[odd];
        slice.lane[odd] = from_even;
      }
      delay(lines[even], slice.lane[even]);
    }
    delay(tags, slice.tag);
  }

  // The entry exchanges of a forward transform, or the exit exchanges of an inverse one.
  template <bool Inverse, int Number = 0>
  static void transpose(Slice<Coefficient> &slice) {
    if constexpr (Number < (Inverse ? Ring::kExitExchanges : Ring::kEntryExchanges)) {
      constexpr Exchange kExchange =
          Inverse ? Ring::exit_exchange(Number) : Ring::entry_exchange(Number);
      constexpr int kId = Inverse ? Ring::kLayers + Number : -1 - Number;
      commute<kId, kExchange.lane_bit, kExchange.step_bit>(slice, slice.tag.inverse == Inverse);
      transpose<Inverse, Number + 1>(slice);
    }
  }

  template <int Layer, int Even = 0>
  static void butterflies(Slice<Lazy> &slice) {
    constexpr int kOdd = Even | (1 << Ring::layer_exchange(Layer).lane_bit);
    if constexpr (kOdd != Even) {
      const auto product = Ring::template twiddled<Layer, kOdd>(slice.lane[kOdd], slice.tag.row());
      const Lazy kept = after<Ring::kProductStages>(slice.lane[Even]);
      slice.lane[Even] = kept + product;
      slice.lane[kOdd] = kept - product;
    }
    if constexpr (Even + 1 < kLanes) butterflies<Layer, Even + 1>(slice);
  }

  template <int Layer = 0>
  static void layers(Slice<Lazy> &slice) {
    if constexpr (Layer >= Ring::kLaneBits) {
      constexpr Exchange kExchange = Ring::layer_exchange(Layer);
      commute<Layer, kExchange.lane_bit, kExchange.step_bit>(slice, true);
    }
    butterflies<Layer>(slice);
    slice.tag = after<Ring::kProductStages>(slice.tag);
    if constexpr (Layer + 1 < Ring::kLayers) layers<Layer + 1>(slice);
  }

  // The tag of this call. A polynomial starts when `start` gives a valid tag, and then runs on.
  template <class Start>
  static Tag next_tag(const Start &start) {
    static Tag running;
    Tag tag = running;
    if (running.step == 0) tag = start();
    running = tag;
    if (tag.valid) ++running.step;
    return tag;
  }

  // Everything up to the twist.
  static Slice<Lazy> transform(const Slice<Coefficient> &input) {
    Slice<Coefficient> turned = reg(input);
    transpose<false>(turned);
    auto lazy = zero<Slice<Lazy>>();
    for (int i = 0; i < kLanes; ++i) lazy.lane[i] = turned.lane[i];
    lazy.tag = turned.tag;
    layers(lazy);
    return lazy;
  }

  // After transpose<true>: the index of the first lane, over kLanes.
  static Step position(const Tag &tag) {
    Step word = permuted<false>(tag.step);
    if (tag.inverse) word = permuted<true>(tag.step);
    return word;
  }

 private:
  static constexpr typename Ring::Layout output_layout(bool inverse) {
    typename Ring::Layout layout = Ring::layer_layout(inverse, Ring::kLayers);
    for (int i = 0; i < Ring::kExitExchanges && inverse; ++i) layout.apply(Ring::exit_exchange(i));
    return layout;
  }

  template <bool Inverse>
  static Step permuted(const Step &step) {
    static constexpr typename Ring::Layout kLayout = output_layout(Inverse);
    Step word = 0;
    for (int bit = 0; bit < Ring::kStepBits; ++bit) {
      word |= Step((step >> bit) & 1) << (kLayout.step[bit] - Ring::kLaneBits);
    }
    return word;
  }
};

}  // namespace zq
