// The binary operators of the ap_int stand-in. A result is wide enough never to overflow, except
// that a shift keeps the width of its left operand.
#pragma once

#include "ap_bits.h"

namespace ap {

// A C integer takes part as a value of its own width and sign.
template <class T>
using Lifted = Bits<std::is_same_v<T, bool> ? 1 : 8 * int{sizeof(T)},
                    std::is_signed_v<T> || std::is_enum_v<T>>;

// The width that holds every value of both operands.
template <int W1, bool S1, int W2, bool S2>
constexpr int common = W1 + (S2 && !S1) > W2 + (S1 && !S2) ? W1 + (S2 && !S1) : W2 + (S1 && !S2);

#define AP_BOTH template <int W1, bool S1, int W2, bool S2>
#define AP_MIXED template <int W, bool S, class T, IfNative<T> = 0>

#define AP_WITH_NATIVE(OP)                                        \
  AP_MIXED constexpr auto operator OP(const Bits<W, S> &a, T b) { \
    return a OP Lifted<T>(b);                                     \
  }                                                               \
  AP_MIXED constexpr auto operator OP(T a, const Bits<W, S> &b) { \
    return Lifted<T>(a) OP b;                                     \
  }

#define AP_ASSIGNMENT(OP)                                                        \
  AP_BOTH Bits<W1, S1> &operator OP##=(Bits<W1, S1> &a, const Bits<W2, S2> &b) { \
    return a = a OP b;                                                           \
  }                                                                              \
  AP_MIXED Bits<W, S> &operator OP##=(Bits<W, S> &a, T b) {                      \
    return a = a OP b;                                                           \
  }

#define AP_ARITHMETIC(OP, WIDTH, SIGNED)                                             \
  AP_BOTH constexpr auto operator OP(const Bits<W1, S1> &a, const Bits<W2, S2> &b) { \
    constexpr int n = WIDTH;                                                         \
    return Bits<n, SIGNED>::of(a.template resized<n>() OP b.template resized<n>());  \
  }                                                                                  \
  AP_WITH_NATIVE(OP)                                                                 \
  AP_ASSIGNMENT(OP)

AP_ARITHMETIC(+, (common<W1, S1, W2, S2> + 1), S1 || S2)
AP_ARITHMETIC(-, (common<W1, S1, W2, S2> + 1), true)
AP_ARITHMETIC(*, W1 + W2, S1 || S2)
AP_ARITHMETIC(&, (common<W1, S1, W2, S2>), S1 || S2)
AP_ARITHMETIC(|, (common<W1, S1, W2, S2>), S1 || S2)
AP_ARITHMETIC(^, (common<W1, S1, W2, S2>), S1 || S2)

// Both operands as signed numbers of one width.
#define AP_SIGNED(x)                                       \
  static_cast<signed _BitInt(common<W1, S1, W2, S2> + 1)>( \
      (x).template resized<common<W1, S1, W2, S2> + 1>())

AP_BOTH constexpr auto operator/(const Bits<W1, S1> &a, const Bits<W2, S2> &b) {
  return Bits < W1 + S2, S1 || S2 > ::of(AP_SIGNED(a) / AP_SIGNED(b));
}
AP_BOTH constexpr auto operator%(const Bits<W1, S1> &a, const Bits<W2, S2> &b) {
  constexpr int divisor = W2 + (S1 && !S2);
  return Bits<(W1 < divisor ? W1 : divisor), S1>::of(AP_SIGNED(a) % AP_SIGNED(b));
}
AP_WITH_NATIVE(/)
AP_WITH_NATIVE(%)
AP_ASSIGNMENT(/)
AP_ASSIGNMENT(%)

// Xilinx's header converts a negative value to unsigned in some of these cases, as C does.
#define AP_COMPARISON(OP)                                                                      \
  AP_BOTH bool operator OP(const Bits<W1, S1> &a, const Bits<W2, S2> &b) {                     \
    if constexpr (S1 != S2 && (S1 ? W2 >= W1 && W2 >= 32 : W1 >= W2 && W1 >= 32)) {            \
      __hls_refuse_if(a.sign() | b.sign(),                                                     \
                      "a signed value is compared with a wide unsigned one; cast one of them", \
                      true);                                                                   \
    }                                                                                          \
    return AP_SIGNED(a) OP AP_SIGNED(b);                                                       \
  }                                                                                            \
  AP_WITH_NATIVE(OP)

AP_COMPARISON(==)
AP_COMPARISON(!=)
AP_COMPARISON(<)
AP_COMPARISON(<=)
AP_COMPARISON(>)
AP_COMPARISON(>=)

template <bool Left, int W, bool S>
Raw<W> shifted(const Bits<W, S> &a, unsigned count) {
  const bool all_out = count >= unsigned{W};
  if constexpr (Left) {
    return all_out ? Raw<W>(0) : Raw<W>(a.raw << count);
  } else if constexpr (!S) {
    return all_out ? Raw<W>(0) : Raw<W>(a.raw >> count);
  } else if constexpr (W == 1) {
    return a.raw;
  } else {
    return static_cast<signed _BitInt(W)>(a.raw) >> (all_out ? unsigned{W - 1} : count);
  }
}

// A negative count shifts the other way.
#define AP_SHIFT(OP, LEFT)                                                                     \
  AP_BOTH Int<W1, S1> operator OP(const Bits<W1, S1> &a, const Bits<W2, S2> &b) {              \
    return a.of(b.sign() ? shifted<!(LEFT)>(a, -b.to_uint()) : shifted<LEFT>(a, b.to_uint())); \
  }                                                                                            \
  AP_WITH_NATIVE(OP)                                                                           \
  AP_ASSIGNMENT(OP)

AP_SHIFT(<<, true)
AP_SHIFT(>>, false)

template <class High, class Low, int W = High::width + Low::width>
Field<W> operator,(const High &high, const Low &low) {
  return {Raw<W>(Raw<W>(Raw<W>(high.raw) << low.length()) | Raw<W>(low.raw)),
          high.length() + low.length()};
}
template <class High, class T, int = High::width, IfNative<T> = 0>
auto operator,(const High &high, T low) {
  return (high, Lifted<T>(low));
}
template <class T, class Low, IfNative<T> = 0, int = Low::width>
auto operator,(T high, const Low &low) {
  return (Lifted<T>(high), low);
}

#undef AP_BOTH
#undef AP_MIXED
#undef AP_WITH_NATIVE
#undef AP_ASSIGNMENT
#undef AP_ARITHMETIC
#undef AP_SIGNED
#undef AP_COMPARISON
#undef AP_SHIFT

}  // namespace ap
