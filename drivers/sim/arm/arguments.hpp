// The command line of a simulator's program.
#pragma once

#include <charconv>
#include <string_view>

#include "arm/failure.hpp"

namespace zq {

template <class Number>
Number parse_number(std::string_view text, const char *usage) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) fail(usage);
  return value;
}

}  // namespace zq
