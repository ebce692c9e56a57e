// Compares regions of the same name, which ran on different secrets. The first is recorded: its
// branches, and the operands of the watched instructions, among which are all loads and stores.
// The later ones are handed the first's declassified bytes in place of their own, so any difference
// that remains is a leak. (The emulator's own memory hooks would be ten times slower.)
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "arm/core.hpp"

namespace zq {

class Tracer {
 public:
  // Each line of the file has an instruction's address, a mask of the registers to compare, and
  // its condition code if it is not Thumb.
  Tracer(Core &core, const std::string &watch_file);

  void begin(const std::string &name);
  void end();

  void enters(uint32_t address) { observe(Kind::kBranch, address); }
  void step(uint32_t address);
  void declassify(uint32_t address, uint32_t bytes, uint32_t caller);

  // The fields of a JSON object.
  std::string report() const;

 private:
  enum class Kind : uint8_t { kBranch, kAddress, kOperand };

  static constexpr uint8_t kAlways = 14;

  struct Watch {
    bool wanted = false;
    bool reached = false;
    uint8_t condition = kAlways;
    uint16_t registers = 0;
  };

  struct Event {
    uint32_t instruction;
    uint32_t value;
  };

  struct Trace {
    std::deque<Event> events;
    std::vector<uint8_t> declassified;
  };

  void observe(Kind kind, uint32_t value);
  void diverges();

  Core &core_;
  std::vector<Watch> watches_;  // by halfword of code
  std::map<std::string, Trace> traces_;

  Trace *trace_ = nullptr;  // null outside regions, and once the paths have parted
  bool recording_ = false;
  std::deque<Event>::const_iterator next_event_;
  size_t next_byte_ = 0;
  uint32_t instruction_ = 0;

  uint64_t compared_ = 0;
  std::set<std::pair<uint32_t, Kind>> leaks_;
  std::map<uint32_t, uint64_t> declassified_;  // bytes, by the return address of the mark
};

}  // namespace zq
