// Measures stretches of a program: instructions, a Cortex-M's cycles, stack, and who spent them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arm/core.hpp"
#include "arm/json.hpp"
#include "arm/profile.hpp"
#include "arm/stack.hpp"
#include "arm/timing.hpp"

namespace zq {

class Gauge {
 public:
  Gauge(Core &core, const Elf &firmware, Elf::Symbol stack)
      : stack_(core, stack), profile_(firmware) {
    if (core.model() != Core::Model::kA9) timing_.emplace(core);
  }

  bool running() const { return running_; }

  // Since the program began. Only a Cortex-M's are counted.
  uint64_t unaligned_accesses() const { return timing_ ? timing_->unaligned_accesses() : 0; }

  void interrupt() {
    if (timing_) timing_->interrupt();
  }

  void enters(uint32_t address, unsigned instructions) {
    if (!running_) return;
    profile_.enters(address, cost());
    instructions_ += instructions;
  }

  void begin() {
    running_ = true;
    instructions_ = 0;
    start_ = cost();
    stack_.paint();
    profile_.begin(start_);
  }

  // The fields of a JSON object.
  std::string end() {
    running_ = false;
    std::string fields;
    append(fields, "cycles", timing_ ? std::to_string(cost() - start_) : "null");
    append(fields, "instructions", std::to_string(instructions_));
    append(fields, "stack_bytes", std::to_string(stack_.used()));
    append(fields, "profile", profile_.end(cost()));
    return fields;
  }

 private:
  uint64_t cost() const { return timing_ ? timing_->cycles() : instructions_; }

  std::optional<Timing> timing_;
  PaintedStack stack_;
  Profile profile_;
  bool running_ = false;
  uint64_t instructions_ = 0;
  uint64_t start_ = 0;
};

}  // namespace zq
