// The types of the ap_int stand-in. Each wraps one unsigned _BitInt.
#pragma once

#include <stdint.h>

#include <type_traits>

#include "hls_hooks.h"

template <int W>
struct ap_int;
template <int W>
struct ap_uint;

namespace ap {

template <int W>
using Raw = unsigned _BitInt(W);
template <int W, bool S>
using Int = std::conditional_t<S, ap_int<W>, ap_uint<W>>;
template <class T>
constexpr bool is_native =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);
template <class T>
using IfNative = std::enable_if_t<is_native<T>, int>;

// The C type to which a value converts by itself.
template <int W>
using SignedNative = std::conditional_t<
    W <= 8, signed char,
    std::conditional_t<W <= 16, short, std::conditional_t<W <= 32, long, long long>>>;
template <int W, bool S>
using Native = std::conditional_t<S, SignedNative<W>, std::make_unsigned_t<SignedNative<W>>>;

template <int W, bool S>
struct Bit;
template <int W, bool S>
struct Range;
template <int W>
struct Field;

template <int W, bool S>
struct Bits {
  static constexpr int width = W;
  Raw<W> raw;

  Bits() = default;
  template <class T, IfNative<T> = 0>
  constexpr Bits(T value) : raw(static_cast<Raw<W>>(value)) {}
  template <int W2, bool S2>
  constexpr Bits(const Bits<W2, S2> &other) : raw(other.template resized<W>()) {}

  // Truncated, or extended according to S.
  template <int N>
  constexpr Raw<N> resized() const {
    if constexpr (!S || N <= W) {
      return static_cast<Raw<N>>(raw);
    } else if constexpr (W == 1) {
      return raw ? ~Raw<N>(0) : Raw<N>(0);
    } else {
      return static_cast<Raw<N>>(static_cast<signed _BitInt(W)>(raw));
    }
  }
  static constexpr Int<W, S> of(Raw<W> bits) {
    Int<W, S> result{};
    result.raw = bits;
    return result;
  }

  constexpr operator Native<W, S>() const { return static_cast<Native<W, S>>(resized<64>()); }
  constexpr bool to_bool() const { return raw != Raw<W>(0); }
  constexpr int to_int() const { return static_cast<int>(resized<32>()); }
  constexpr unsigned to_uint() const { return static_cast<unsigned>(resized<32>()); }
  constexpr long long to_int64() const { return static_cast<long long>(resized<64>()); }
  constexpr unsigned long long to_uint64() const { return to_int64(); }
  constexpr int length() const { return W; }
  constexpr bool sign() const { return S && test(W - 1); }

  constexpr bool or_reduce() const { return to_bool(); }
  constexpr bool and_reduce() const { return raw == Raw<W>(~Raw<W>(0)); }
  constexpr bool xor_reduce() const {
    static_assert(!S, "Xilinx's C simulation counts the sign extension too; cast to ap_uint");
    bool parity = false;
    for (int i = 0; i < W; ++i) {
      parity ^= test(i);
    }
    return parity;
  }

  constexpr bool test(int index) const {
    return static_cast<bool>(static_cast<Raw<1>>(raw >> index));
  }
  Bit<W, S> operator[](int index) { return {*this, index}; }
  bool operator[](int index) const { return Bit<W, S>::get(*this, index); }
  template <int W2, bool S2>
  Bit<W, S> operator[](const Bits<W2, S2> &index) {
    return (*this)[index.to_int()];
  }
  template <int W2, bool S2>
  bool operator[](const Bits<W2, S2> &index) const {
    return (*this)[index.to_int()];
  }

  Range<W, S> range(int high, int low) { return {*this, high, low}; }
  Field<W> range(int high, int low) const { return Range<W, S>::get(*this, high, low); }
  Range<W, S> operator()(int high, int low) { return range(high, low); }
  Field<W> operator()(int high, int low) const { return range(high, low); }
  template <int W2, bool S2>
  ap_uint<W + W2> concat(const Bits<W2, S2> &low) const {
    return (*this, low);
  }

  constexpr bool operator!() const { return !to_bool(); }
  constexpr Int<W, S> operator+() const { return of(raw); }
  constexpr Int<W, S> operator~() const { return of(~raw); }
  constexpr auto operator-() const {
    constexpr int n = (S && W == 1 ? 2 : W) + 1;
    return Bits<n, true>::of(-resized<n>());
  }
  Bits &operator++() { return *this = of(raw + Raw<W>(1)); }
  Bits &operator--() { return *this = of(raw - Raw<W>(1)); }
  Int<W, S> operator++(int) {
    const Int<W, S> before = *this;
    ++*this;
    return before;
  }
  Int<W, S> operator--(int) {
    const Int<W, S> before = *this;
    --*this;
    return before;
  }
};

// A range or a concatenation: W bits in arithmetic, but only `used` bits in a concatenation.
template <int W>
struct Field : Bits<W, false> {
  int used;

  Field(Raw<W> bits, int count) : used(count) { this->raw = bits; }
  Field(const Field &) = default;
  Field &operator=(const Field &) = delete;
  int length() const { return used; }
  bool and_reduce() const { return this->raw == mask(used); }
  static Raw<W> mask(int count) { return Raw<W>(~Raw<W>(0)) >> (W - count); }
};

template <int W, bool S>
struct Range : Field<W> {
  Bits<W, S> &whole;
  int low;

  Range(Bits<W, S> &of, int high, int from) : Field<W>(get(of, high, from)), whole(of), low(from) {}
  Range(const Range &) = default;
  static Field<W> get(const Bits<W, S> &of, int high, int low) {
    __hls_refuse_if(high - low < 0, "a reversed range is not supported", false);
    __hls_refuse_if((low < 0) | (high >= W), "this range is out of bounds", false);
    return {Raw<W>(of.raw >> low & Field<W>::mask(high - low + 1)), high - low + 1};
  }
  Range &operator=(const Bits<W, false> &value) {
    const Raw<W> mask = Field<W>::mask(this->used);
    this->raw = value.raw & mask;
    whole.raw = (whole.raw & ~Raw<W>(mask << low)) | Raw<W>(this->raw << low);
    return *this;
  }
  Range &operator=(const Range &other) {
    return *this = static_cast<const Bits<W, false> &>(other);
  }
};

template <int W, bool S>
struct Bit : Bits<1, false> {
  Bits<W, S> &whole;
  int index;

  Bit(Bits<W, S> &of, int at) : Bits<1, false>(get(of, at)), whole(of), index(at) {}
  Bit(const Bit &) = default;
  static bool get(const Bits<W, S> &of, int index) {
    __hls_refuse_if((index < 0) | (index >= W), "this bit is out of bounds", false);
    return of.test(index);
  }
  bool operator~() const { return !to_bool(); }
  Bit &operator=(bool value) {
    raw = value;
    whole.raw = (whole.raw & ~Raw<W>(Raw<W>(1) << index)) | Raw<W>(Raw<W>(value) << index);
    return *this;
  }
  Bit &operator=(const Bit &other) { return *this = other.to_bool(); }
};

}  // namespace ap

template <int W>
struct ap_int : ap::Bits<W, true> {
  ap_int() = default;
  template <class T, ap::IfNative<T> = 0>
  constexpr ap_int(T value) : ap::Bits<W, true>(value) {}
  template <int W2, bool S2>
  constexpr ap_int(const ap::Bits<W2, S2> &other) : ap::Bits<W, true>(other) {}
};

template <int W>
struct ap_uint : ap::Bits<W, false> {
  ap_uint() = default;
  template <class T, ap::IfNative<T> = 0>
  constexpr ap_uint(T value) : ap::Bits<W, false>(value) {}
  template <int W2, bool S2>
  constexpr ap_uint(const ap::Bits<W2, S2> &other) : ap::Bits<W, false>(other) {}
};
