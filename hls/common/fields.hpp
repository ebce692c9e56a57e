// For testbenches: visits the scalars of a payload in the order in which a port packs them.
#pragma once

#include <ap_int.h>

#include <tuple>
#include <type_traits>

namespace zq::tb {

// Each pair of braces initialises one member, so the longest list that compiles counts them.
template <int N>
struct Rank : Rank<N - 1> {};
template <>
struct Rank<0> {};

// clang-format off
#define ZQ_MEMBERS(COUNT, BRACES, ...)                                  \
  template <class T, class = decltype(T BRACES)>                        \
  auto members(T &payload, Rank<COUNT> /*longest first*/) {             \
    auto &[__VA_ARGS__] = payload;                                      \
    return std::tie(__VA_ARGS__);                                       \
  }
#define ZQ_LIST(...) {__VA_ARGS__}
ZQ_MEMBERS(1, ZQ_LIST({}), a)
ZQ_MEMBERS(2, ZQ_LIST({}, {}), a, b)
ZQ_MEMBERS(3, ZQ_LIST({}, {}, {}), a, b, c)
ZQ_MEMBERS(4, ZQ_LIST({}, {}, {}, {}), a, b, c, d)
ZQ_MEMBERS(5, ZQ_LIST({}, {}, {}, {}, {}), a, b, c, d, e)
ZQ_MEMBERS(6, ZQ_LIST({}, {}, {}, {}, {}, {}), a, b, c, d, e, f)
ZQ_MEMBERS(7, ZQ_LIST({}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g)
ZQ_MEMBERS(8, ZQ_LIST({}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h)
ZQ_MEMBERS(9, ZQ_LIST({}, {}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h, i)
ZQ_MEMBERS(10, ZQ_LIST({}, {}, {}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h, i, j)
ZQ_MEMBERS(11, ZQ_LIST({}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h, i, j, k)
ZQ_MEMBERS(12, ZQ_LIST({}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h, i, j, k, l)
#undef ZQ_LIST
#undef ZQ_MEMBERS
// clang-format on

// Calls visit(scalar, width in bits).
template <class T, class Visit>
void for_each_scalar(T &payload, const Visit &visit) {
  if constexpr (std::is_array_v<T>) {
    for (auto &element : payload) for_each_scalar(element, visit);
  } else if constexpr (std::is_aggregate_v<T>) {
    std::apply([&](auto &...member) { (for_each_scalar(member, visit), ...); },
               members(payload, Rank<12>{}));
  } else if constexpr (std::is_class_v<T>) {
    visit(payload, int{T::width});
  } else {
    visit(payload, std::is_same_v<T, bool> ? 1 : 8 * int{sizeof(T)});
  }
}

}  // namespace zq::tb
