// What the virtual boards have in common: the markers in the firmware, the wires to the host, and
// the side channel's commands for flash and RAM.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <istream>
#include <optional>
#include <span>
#include <string>

#include "arm/core.hpp"
#include "arm/elf.hpp"
#include "arm/nor_flash.hpp"
#include "arm/wires.hpp"

namespace zq {

class Harness {
 public:
  // A board's own commands. No answer if it does not know this one.
  using Answer =
      std::function<std::optional<std::string>(const std::string &verb, std::istream &words)>;

  Harness(const Core &core, const Elf &firmware, NorFlash &flash, int side_channel, Answer own);

  // Side-channel commands from the command line, which hold from power-on.
  void start(std::span<char *const> commands);

  bool is_marker(uint32_t address) const {
    return address == call_begins_ || address == call_ends_ || address == halt_;
  }

  // At a marker: true if a call begins, false if one ends. A halt fails the run.
  bool call_begins(uint32_t address);

  // After the command "outlive-halt", a halted board stays, to show what it left in memory.
  void stay_if_halted();
  bool halted() const { return halted_; }

  // As Wires::exchange, but the program ends when the host hangs up.
  void exchange(int timeout_ms, std::deque<uint8_t> &received, std::string &to_send);

 private:
  std::string answer(const std::string &command);
  std::optional<std::string> read_symbol(std::istream &words) const;

  const Core &core_;
  const Elf &firmware_;
  NorFlash &flash_;
  const uint32_t call_begins_, call_ends_, halt_;
  bool outlives_halt_ = false;
  bool halted_ = false;
  Answer own_;
  Wires wires_;
};

}  // namespace zq
