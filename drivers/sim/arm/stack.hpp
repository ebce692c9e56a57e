// Finds how deep a stack has been, by painting its free part.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "arm/core.hpp"
#include "arm/failure.hpp"

namespace zq {

class PaintedStack {
 public:
  PaintedStack(Core &core, Elf::Symbol stack) : core_(core), stack_(stack) {}

  void paint() {
    free_bytes_ = core_.stack_pointer() - stack_.address;
    if (free_bytes_ > stack_.bytes) fail("a measurement began on an unknown stack");
    core_.write(stack_.address, std::vector<uint8_t>(free_bytes_, kPaint));
  }

  // Bytes below where the stack pointer stood at painting, in whole words.
  uint32_t used() const {
    std::vector<uint8_t> stack(free_bytes_);
    core_.read(stack_.address, stack);
    const auto deepest = std::ranges::find_if(stack, [](uint8_t byte) { return byte != kPaint; });
    return (stack.end() - deepest + 3) / 4 * 4;
  }

 private:
  static constexpr uint8_t kPaint = 0xA5;  // FreeRTOS's own, so that its overflow check passes

  Core &core_;
  Elf::Symbol stack_;
  uint32_t free_bytes_ = 0;
};

}  // namespace zq
