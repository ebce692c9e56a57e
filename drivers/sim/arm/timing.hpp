// Cycles of a Cortex-M3 or M4 at zero wait states, by section 3.3 of their reference manuals.
// docs/benchmarks.md lists the rules, and what is chosen where a manual gives a range.
#pragma once

#include <cstdint>
#include <vector>

#include "arm/core.hpp"
#include "arm/thumb.hpp"

namespace zq {

class Timing {
 public:
  explicit Timing(Core &core);

  uint64_t cycles() const { return cycles_; }
  uint64_t unaligned_accesses() const { return unaligned_accesses_; }

  // The next instruction does not follow from the last: an exception came between them.
  void interrupt() {
    last_ = &nothing_;
    aligned_ = kAlwaysAligned;
  }

  void step(uint32_t address) {
    const Entry &entry = entries_[(address - origin_) / 2];
    if (&entry != last_->straight_on) return turn(address);
    cycles_ += entry.cycles_in_line;
    finish(entry);
  }

 private:
  static constexpr uint32_t kAlwaysAligned =
      1U << Instruction::kStackPointer | 1U << Instruction::kProgramCounter;
  static constexpr uint32_t kNeverFixed = 1U << 31;

  struct Entry {
    const Entry *straight_on = nullptr;  // known once the next in memory has followed this one
    uint8_t cycles_in_line = 0;          // when it follows the one before it in memory
    uint32_t fixed_if = 0;               // registers whose alignment, if known, settles its cost
    uint32_t keeps = 0;                  // registers whose alignment it does not change
    Instruction instruction;
  };

  void finish(const Entry &entry) {
    last_ = &entry;
    if ((entry.fixed_if & ~aligned_) != 0) return look_at_registers(entry);
    aligned_ &= entry.keeps;
  }

  void look_at_registers(const Entry &entry);
  void turn(uint32_t address);
  Entry &entry_at(uint32_t address);
  unsigned own_cycles(const Instruction &instruction) const;

  const Core &core_;
  const uint32_t origin_;
  std::vector<Entry> entries_;  // by halfword of code
  const Entry nothing_;
  const Entry *last_ = &nothing_;
  // Registers known to hold a multiple of 4. Asking the emulator is the slow part of counting.
  uint32_t aligned_ = kAlwaysAligned;
  uint64_t cycles_ = 0;
  uint64_t unaligned_accesses_ = 0;
};

}  // namespace zq
