// The random generator. Its words are the operating system's, so no two boards make the same key.
#pragma once

#include <cstdint>
#include <string>

#include "stm32/peripherals.hpp"

namespace zq {

class Generator {
 public:
  explicit Generator(const Clocks &clocks) : clocks_(clocks) {}

  uint32_t read(uint32_t offset);
  void write(uint32_t offset, uint32_t value);

  // False if there is no fault of that name.
  bool set_fault(const std::string &name);

 private:
  void check_clock() const;
  uint32_t errors() const;

  const Clocks &clocks_;
  std::string fault_ = "none";
  bool enabled_ = false;
  unsigned polls_ = 0;  // since the last word
  uint32_t word_ = 0;
};

}  // namespace zq
