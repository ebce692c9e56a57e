#include "arm/timing.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace zq {
namespace {

using Kind = Instruction::Kind;

bool loads_pc(const Instruction &instruction) {
  return (instruction.result >> Instruction::kProgramCounter) != 0;
}

bool always_branches(const Instruction &instruction) {
  return instruction.kind == Kind::kBranch || instruction.kind == Kind::kRegisterBranch ||
         instruction.kind == Kind::kTableBranch || loads_pc(instruction);
}

bool uses_memory(Kind kind) {
  return kind == Kind::kLoad || kind == Kind::kStore || kind == Kind::kIndexedStore ||
         kind == Kind::kMultiple || kind == Kind::kTableBranch;
}

// The manuals' P.
unsigned refill(const Instruction &branch, const Instruction &target, uint32_t address) {
  if (branch.kind == Kind::kTableBranch || loads_pc(branch)) return 3;
  const bool straddles_words = target.bytes == 4 && address % 4 != 0;
  return (branch.kind == Kind::kRegisterBranch ? 2 : 1) + (straddles_words ? 1 : 0);
}

// What an instruction gains or loses by coming straight after another.
int pairing(const Instruction &before, const Instruction &now) {
  if (now.kind == Kind::kIfThen) return before.bytes == 2 ? -1 : 0;
  if (!uses_memory(now.kind)) return 0;
  const bool gives_address = (before.result & (1U << now.n | 1U << now.m)) != 0;
  if (!uses_memory(before.kind)) return gives_address ? 1 : 0;
  const bool can_overlap = (now.kind == Kind::kLoad && !loads_pc(now)) ||  //
                           now.kind == Kind::kIndexedStore;
  return before.kind == Kind::kLoad && can_overlap && !gives_address ? -1 : 0;
}

unsigned misalignment_cycles(uint32_t address, unsigned width) {
  if ((address & (width - 1)) == 0) return 0;
  return width == 4 && address % 2 != 0 ? 2 : 1;
}

bool fits_halfword(uint32_t value, bool is_signed) {
  return (is_signed ? value + 0x8000 : value) <= UINT16_MAX;
}

unsigned product_cycles(uint32_t n, uint32_t m, const Instruction &multiply) {
  const unsigned wide_operands = (fits_halfword(n, multiply.is_signed) ? 0 : 1) +
                                 (fits_halfword(m, multiply.is_signed) ? 0 : 1);
  constexpr std::array kWhenAccumulating{0U, 2U, 3U};
  return multiply.kind == Kind::kLongMultiply ? wide_operands : kWhenAccumulating[wide_operands];
}

unsigned quotient_cycles(uint32_t dividend, uint32_t divisor, bool is_signed) {
  const auto magnitude = [&](uint32_t value) {
    return is_signed && static_cast<int32_t>(value) < 0 ? 0 - value : value;
  };
  if (divisor == 0 || magnitude(dividend) < magnitude(divisor)) return 0;
  const unsigned bits =
      std::countl_zero(magnitude(divisor)) - std::countl_zero(magnitude(dividend)) + 1;
  return (10 * bits + 31) / 32;
}

}  // namespace

Timing::Timing(Core &core)
    : core_(core), origin_(core.code().address), entries_(core.code().content.size() / 2) {
  core.step_with(*this);
}

Timing::Entry &Timing::entry_at(uint32_t address) {
  Entry &entry = entries_[(address - origin_) / 2];
  if (entry.instruction.bytes != 0) return entry;
  const Instruction &decoded = entry.instruction = core_.thumb_at(address);
  const Kind kind = decoded.kind;
  const bool is_long = kind == Kind::kLongMultiply || kind == Kind::kLongMultiplyAdd;
  if (decoded.width > 1) {
    const bool index_matters =
        decoded.m != Instruction::kNone && 1 << decoded.shift < decoded.width;
    entry.fixed_if = 1U << decoded.n | (index_matters ? 1U << decoded.m : 0);
    if (decoded.offset % decoded.width != 0) entry.fixed_if = kNeverFixed;
  } else if (kind == Kind::kDivide || (is_long && core_.model() == Core::Model::kM3)) {
    entry.fixed_if = kNeverFixed;
  }
  constexpr uint32_t kLink = 1U << 14;
  const uint32_t changed = decoded.result | (decoded.stride % 4 != 0 ? 1U << decoded.n : 0) |
                           (always_branches(decoded) ? kLink : 0);
  entry.keeps = ~changed | kAlwaysAligned;
  return entry;
}

// The slow way: after a branch, after instructions whose condition failed, or for a new pair.
void Timing::turn(uint32_t address) {
  Entry &entry = entry_at(address);
  const Instruction &before = last_->instruction;
  unsigned cycles = own_cycles(entry.instruction);
  if (last_ != &nothing_) {
    const size_t index = last_ - entries_.data();
    uint32_t next = origin_ + 2 * index + before.bytes;
    if (always_branches(before) || (before.kind == Kind::kConditionalBranch && address != next)) {
      cycles += refill(before, entry.instruction, address);
    } else if (address == next) {
      entry.cycles_in_line = cycles += pairing(before, entry.instruction);
      entries_[index].straight_on = &entry;
    } else {
      for (; next < address; next += entry_at(next).instruction.bytes) ++cycles;
    }
  }
  cycles_ += cycles;
  finish(entry);
}

unsigned Timing::own_cycles(const Instruction &instruction) const {
  const bool m3 = core_.model() == Core::Model::kM3;
  switch (instruction.kind) {
    case Kind::kMultiplyAdd:
      return m3 ? 2 : 1;
    case Kind::kLongMultiply:
      return m3 ? 3 : 1;
    case Kind::kLongMultiplyAdd:
      return m3 ? 4 : 1;
    case Kind::kDivide:
    case Kind::kLoad:
    case Kind::kIndexedStore:
    case Kind::kSystem:
      return 2;
    case Kind::kTableBranch:
    case Kind::kFloatMultiplyAdd:
      return 3;
    case Kind::kMultiple:
      return 1 + instruction.words;
    case Kind::kFloatDivide:
      return 14;
    default:
      return 1;
  }
}

void Timing::look_at_registers(const Entry &entry) {
  const auto look_at = [this](unsigned number) {
    const uint32_t value = core_.general_register(number);
    if (value % 4 == 0) aligned_ |= 1U << number;
    return value;
  };
  const Instruction &instruction = entry.instruction;
  const uint32_t n = instruction.n == Instruction::kProgramCounter ? 0 : look_at(instruction.n);
  const uint32_t m = instruction.m == Instruction::kNone ? 0 : look_at(instruction.m);
  aligned_ &= entry.keeps;
  if (instruction.width != 0) {
    const uint32_t address = n + (m << instruction.shift) + instruction.offset;
    const unsigned extra = misalignment_cycles(address, instruction.width);
    cycles_ += extra;
    unaligned_accesses_ += extra != 0;
  } else if (instruction.kind == Kind::kDivide) {
    cycles_ += quotient_cycles(n, m, instruction.is_signed);
  } else {
    cycles_ += product_cycles(n, m, instruction);
  }
}

}  // namespace zq
