// A loop whose index is a compile-time constant.
#pragma once

namespace zq {

template <int Value>
struct Index {
  static constexpr int kValue = Value;
};

template <class Body>
void unrolled(Index<0> /*count*/, const Body & /*body*/) {}

// Calls body(Index<0>), body(Index<1>) and so on, below Count.
template <int Count, class Body>
void unrolled(Index<Count> /*count*/, const Body &body) {
  unrolled(Index<Count - 1>{}, body);
  body(Index<Count - 1>{});
}

}  // namespace zq
