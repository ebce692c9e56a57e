// The groups are those of chapter A5 of the ARMv7-M Architecture Reference Manual.
#include "arm/thumb.hpp"

#include <array>
#include <bit>

namespace zq {
namespace {

using Kind = Instruction::Kind;
constexpr unsigned kSp = Instruction::kStackPointer;
constexpr unsigned kPc = Instruction::kProgramCounter;

unsigned field(unsigned word, unsigned high, unsigned low) {
  return (word >> low) & ((2U << (high - low)) - 1);
}

bool bit(unsigned word, unsigned position) {
  return field(word, position, position) != 0;
}

Instruction of_kind(Kind kind) {
  return {.kind = kind};
}

// In the wide encodings, a destination of 15 means that only the flags are set.
Instruction computes(unsigned destination, bool needs_m4 = false) {
  return {.needs_m4 = needs_m4,
          .result = static_cast<uint16_t>(destination == kPc ? 0 : 1U << destination)};
}

Instruction transfers(bool loads, unsigned width, unsigned target, unsigned base, int offset) {
  return {.kind = loads ? Kind::kLoad : Kind::kStore,
          .width = static_cast<uint8_t>(width),
          .n = static_cast<uint8_t>(base),
          .offset = static_cast<int16_t>(offset),
          .result = static_cast<uint16_t>(loads ? 1U << target : 0)};
}

Instruction indexed(Instruction transfer, unsigned index, unsigned shift) {
  if (transfer.kind == Kind::kStore) transfer.kind = Kind::kIndexedStore;
  transfer.m = index;
  transfer.shift = shift;
  return transfer;
}

Instruction moves(unsigned words, unsigned base, unsigned loaded) {
  return {.kind = Kind::kMultiple,
          .words = static_cast<uint8_t>(words),
          .n = static_cast<uint8_t>(base),
          .result = static_cast<uint16_t>(loaded)};
}

Instruction moves_list(bool loads, unsigned list, unsigned base) {
  return moves(std::popcount(list), base, loads ? list : 0);
}

Instruction narrow_data_processing(unsigned code) {
  if (!bit(code, 10)) {
    const unsigned operation = field(code, 9, 6);
    const bool compares = operation == 8 || operation == 10 || operation == 11;
    return compares ? Instruction{} : computes(field(code, 2, 0));
  }
  const unsigned operation = field(code, 9, 8);
  const unsigned destination = field(code, 7, 7) << 3 | field(code, 2, 0);
  if (operation == 1) return {};
  if (operation == 3 || destination == kPc) return of_kind(Kind::kRegisterBranch);
  return computes(destination);
}

Instruction narrow_miscellaneous(unsigned code) {
  const unsigned list = field(code, 7, 0);
  switch (field(code, 11, 8)) {
    case 0:
      return computes(kSp);
    case 1:
    case 3:
    case 9:
    case 11:
      return of_kind(Kind::kConditionalBranch);
    case 2:
    case 10:
      return computes(field(code, 2, 0));
    case 4:
    case 5:
      return moves_list(false, list | field(code, 8, 8) << 14, kSp);
    case 6:
      return of_kind(Kind::kSystem);
    case 12:
    case 13:
      return moves_list(true, list | field(code, 8, 8) << kPc, kSp);
    case 15:
      return field(code, 3, 0) != 0 ? of_kind(Kind::kIfThen) : Instruction{};
    default:
      return {};
  }
}

Instruction narrow(unsigned code) {
  const unsigned low = field(code, 2, 0);
  const unsigned base = field(code, 5, 3);
  const unsigned high = field(code, 10, 8);
  const bool loads = bit(code, 11);
  const auto scaled = [&](unsigned width) {
    return transfers(loads, width, low, base, static_cast<int>(width * field(code, 10, 6)));
  };
  const int word_offset = static_cast<int>(4 * field(code, 7, 0));
  switch (field(code, 15, 12)) {
    case 0:
    case 1:
      return computes(low);
    case 2:
      return loads ? Instruction{} : computes(high);  // CMP, MOV
    case 3:
    case 10:
      return computes(high);
    case 4:
      return loads ? transfers(true, 4, high, kPc, word_offset) : narrow_data_processing(code);
    case 5: {
      constexpr std::array<unsigned, 8> kWidths{4, 2, 1, 1, 4, 2, 1, 2};
      const unsigned operation = field(code, 11, 9);
      return indexed(transfers(operation >= 3, kWidths[operation], low, base, 0), field(code, 8, 6),
                     0);
    }
    case 6:
      return scaled(4);
    case 7:
      return scaled(1);
    case 8:
      return scaled(2);
    case 9:
      return transfers(loads, 4, high, kSp, word_offset);
    case 11:
      return narrow_miscellaneous(code);
    case 12:
      return moves_list(loads, field(code, 7, 0), high);
    case 13:
      return field(code, 11, 9) == 7 ? Instruction{} : of_kind(Kind::kConditionalBranch);
    default:
      return of_kind(Kind::kBranch);
  }
}

Instruction several_words(unsigned first, unsigned second) {
  const bool loads = bit(first, 4);
  const unsigned base = field(first, 3, 0);
  const unsigned target = field(second, 15, 12);
  if (!bit(first, 6)) return moves_list(loads, second, base);
  if (bit(first, 8) || bit(first, 5)) {
    return moves(2, base, loads ? 1U << target | 1U << field(second, 11, 8) : 0);
  }
  if (bit(first, 7) && field(second, 7, 5) == 0) {
    Instruction table = indexed(of_kind(Kind::kTableBranch), field(second, 3, 0), 0);
    table.n = base;
    return table;
  }
  // An exclusive access is timed as a load, and cannot be unaligned.
  const unsigned status = bit(first, 7) ? field(second, 3, 0) : field(second, 11, 8);
  return transfers(true, 1, loads ? target : status, base, 0);
}

Instruction single_transfer(unsigned first, unsigned second) {
  const unsigned base = field(first, 3, 0);
  const unsigned target = field(second, 15, 12);
  const unsigned width = 1U << field(first, 6, 5);
  if (target == kPc && width != 4) return {};  // a preload hint
  const auto at = [&](unsigned distance, bool up) {
    const int offset = static_cast<int>(distance);
    return transfers(bit(first, 4), width, target, base, up ? offset : -offset);
  };
  if (bit(first, 7) || base == kPc) return at(field(second, 11, 0), bit(first, 7));
  if (!bit(second, 11)) return indexed(at(0, true), field(second, 3, 0), field(second, 5, 4));
  Instruction transfer = at(bit(second, 10) ? field(second, 7, 0) : 0, bit(second, 9));
  transfer.stride = bit(second, 8) ? field(second, 7, 0) : 0;
  return transfer;
}

Instruction floating_point(unsigned first, unsigned second) {
  const bool loads = bit(first, 4);
  const unsigned target = field(second, 15, 12);
  if (bit(first, 9)) {
    if (bit(second, 4)) return loads ? computes(target) : Instruction{};
    const unsigned operation = field(first, 7, 7) << 2 | field(first, 5, 4);
    const bool root = operation == 7 && field(first, 3, 0) == 1 && field(second, 7, 6) == 3;
    if (operation == 4 || root) return of_kind(Kind::kFloatDivide);
    const bool accumulates = operation <= 1 || operation == 5 || operation == 6;
    return accumulates ? of_kind(Kind::kFloatMultiplyAdd) : Instruction{};
  }
  if (field(first, 8, 5) == 2) {
    const unsigned pair = 1U << target | 1U << field(first, 3, 0);
    return {.kind = Kind::kSystem, .result = static_cast<uint16_t>(loads ? pair : 0)};
  }
  const bool one_register = bit(first, 8) && !bit(first, 5);
  return moves(one_register ? 1 + field(second, 8, 8) : field(second, 7, 0), field(first, 3, 0), 0);
}

Instruction branch_or_control(unsigned first, unsigned second) {
  if (bit(second, 12)) return of_kind(Kind::kBranch);
  if (field(first, 9, 7) != 7) return of_kind(Kind::kConditionalBranch);
  const bool hint = field(first, 10, 4) == 0x3A;
  const bool reads_special = field(first, 10, 5) == 0x1F;
  Instruction control = reads_special ? computes(field(second, 11, 8)) : Instruction{};
  if (!hint) control.kind = Kind::kSystem;
  return control;
}

Instruction register_operation(unsigned first, unsigned second) {
  const unsigned operation = field(first, 7, 4);
  bool needs_m4 = false;
  if (operation < 8) {  // shifts, and extensions: the M3's neither add nor work on pairs
    needs_m4 = bit(second, 7) && (field(first, 3, 0) != kPc || operation >> 1 == 1);
  } else {  // of the rest, the M3 has the reversals and CLZ
    needs_m4 = !bit(second, 7) || !bit(first, 4);
  }
  return computes(field(second, 11, 8), needs_m4);
}

Instruction multiply(unsigned first, unsigned second) {
  const unsigned operation = field(first, 6, 4);
  Instruction product = computes(field(second, 11, 8));
  product.n = field(first, 3, 0);
  product.m = field(second, 3, 0);
  if (!bit(first, 7)) {
    product.needs_m4 = operation != 0;
    if (operation == 0 && field(second, 15, 12) != kPc) product.kind = Kind::kMultiplyAdd;
    return product;
  }
  product.is_signed = !bit(first, 5);
  if (operation == 1 || operation == 3) {
    product.kind = Kind::kDivide;
    return product;
  }
  product.kind = operation < 4 ? Kind::kLongMultiply : Kind::kLongMultiplyAdd;
  product.needs_m4 = field(second, 7, 4) != 0;
  product.result |= 1U << field(second, 15, 12);
  return product;
}

Instruction wide(unsigned first, unsigned second) {
  const unsigned destination = field(second, 11, 8);
  if (field(first, 12, 11) == 2) {
    if (bit(second, 15)) return branch_or_control(first, second);
    const bool saturates_pairs = (first & 0x0370) == 0x0320 && (second & 0x70C0) == 0;
    return computes(destination, saturates_pairs);
  }
  if (bit(first, 10)) {
    Instruction instruction = floating_point(first, second);
    instruction.needs_m4 = true;
    return instruction;
  }
  if (!bit(first, 12)) {
    const bool packs = field(first, 8, 5) == 6;
    return bit(first, 9) ? computes(destination, packs) : several_words(first, second);
  }
  if (!bit(first, 9)) return single_transfer(first, second);
  return bit(first, 8) ? multiply(first, second) : register_operation(first, second);
}

}  // namespace

Instruction decode_thumb(uint16_t first, uint16_t second) {
  constexpr uint16_t kFirstWide = 0xE800;
  Instruction instruction = first < kFirstWide ? narrow(first) : wide(first, second);
  instruction.bytes = first < kFirstWide ? 2 : 4;
  return instruction;
}

}  // namespace zq
