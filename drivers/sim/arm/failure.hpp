// How a virtual board dies: one line on standard error. It cannot throw, because most failures
// are found inside the emulator's generated code, through which no exception unwinds.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace zq {

[[noreturn]] inline void fail(const std::string &reason) {
  (void)std::fprintf(stderr, "%s\n", reason.c_str());
  std::_Exit(EXIT_FAILURE);
}

inline std::string hex(uint32_t value) {
  std::array<char, sizeof "0x00000000"> text{};
  (void)std::snprintf(text.data(), text.size(), "0x%08x", value);
  return text.data();
}

[[noreturn]] inline void fail_unmodelled(const std::string &device, uint32_t offset) {
  fail("the firmware used register " + hex(offset) + " of the " + device +
       ", which is not modelled");
}

}  // namespace zq
