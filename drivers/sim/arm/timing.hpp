// Cycles of a Cortex-M3 or M4 at zero wait states, by section 3.3 of their reference manuals.
// docs/simulator.md lists the rules, and what is chosen where a manual gives a range.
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

  // The next instruction does not follow from the last: an exception came between them.
  void interrupt() { last_ = &nothing_; }

  void step(uint32_t address) {
    const Entry &entry = entries_[(address - origin_) / 2];
    if (&entry != last_->straight_on) return turn(address);
    cycles_ += entry.cycles_in_line;
    last_ = &entry;
    if (entry.varies) cycles_ += extra_cycles(entry.instruction);
  }

 private:
  struct Entry {
    const Entry *straight_on = nullptr;  // known once the next in memory has followed this one
    uint8_t cycles_in_line = 0;          // when it follows the one before it in memory
    bool varies = false;                 // with the values in its registers
    Instruction instruction;
  };

  void turn(uint32_t address);
  Entry &entry_at(uint32_t address);
  unsigned own_cycles(const Instruction &instruction) const;
  unsigned extra_cycles(const Instruction &instruction) const;

  const Core &core_;
  const uint32_t origin_;
  std::vector<Entry> entries_;  // by halfword of code
  const Entry nothing_;
  const Entry *last_ = &nothing_;
  uint64_t cycles_ = 0;
};

}  // namespace zq
