// Sorts the instructions of ARMv7-M and ARMv7E-M by what their timing depends on.
#pragma once

#include <cstdint>

namespace zq {

struct Instruction {
  enum class Kind : uint8_t {
    kSimple,  // data processing, MUL and hints
    kIfThen,
    kMultiplyAdd,  // MLA, MLS
    kLongMultiply,
    kLongMultiplyAdd,
    kDivide,
    kLoad,
    kStore,         // with an immediate offset
    kIndexedStore,  // with a register offset
    kMultiple,      // LDM, STM, PUSH, POP, LDRD, STRD, and those of the floating-point unit
    kBranch,        // to an immediate
    kConditionalBranch,
    kRegisterBranch,
    kTableBranch,
    kSystem,  // MRS, MSR, CPS, barriers, and VMOV of two words
    kFloatMultiplyAdd,
    kFloatDivide,
  };

  static constexpr uint8_t kNone = 16;
  static constexpr uint8_t kStackPointer = 13;
  static constexpr uint8_t kProgramCounter = 15;

  Kind kind = Kind::kSimple;
  uint8_t bytes = 0;
  bool needs_m4 = false;  // of the DSP extension, or of the floating-point unit
  bool is_signed = false;
  uint8_t words = 0;    // that kMultiple moves
  uint8_t width = 0;    // bytes that a single load or store moves
  uint8_t n = kNone;    // the base of an address, or the first operand of a multiply or divide
  uint8_t m = kNone;    // the index, or the second operand
  uint8_t shift = 0;    // of the index
  int16_t offset = 0;   // added to the base before the access
  uint8_t stride = 0;   // by how much a single load or store moves its base, up or down
  uint16_t result = 0;  // a bit for each core register computed or loaded, but an updated base
};

// `second` is ignored in a 16-bit instruction. Undefined encodings are for the emulator to refuse.
Instruction decode_thumb(uint16_t first, uint16_t second);

}  // namespace zq
