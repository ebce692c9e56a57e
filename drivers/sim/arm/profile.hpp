// Shares a running total of cycles or instructions among the functions that spent it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "arm/elf.hpp"

namespace zq {

class Profile {
 public:
  explicit Profile(const Elf &firmware);

  void begin(uint64_t total);

  void enters(uint32_t address, uint64_t total) {
    current_->cost += total - total_;
    total_ = total;
    if (address - current_->address >= current_->bytes) current_ = &function_at(address);
    current_->calls += address == current_->address ? 1 : 0;
  }

  // JSON: for each function that ran, its own cost and how often its first instruction was reached.
  std::string end(uint64_t total);

 private:
  struct Function {
    uint32_t address;
    uint32_t bytes;  // up to the next
    std::string name;
    uint64_t cost = 0;
    uint64_t calls = 0;
  };

  Function &function_at(uint32_t address);

  std::vector<Function> functions_;  // by address; together they cover all memory
  Function *current_;
  uint64_t total_ = 0;
};

}  // namespace zq
