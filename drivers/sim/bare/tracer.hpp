// Compares regions of the same name, which ran on different secrets. The first is recorded: its
// branches, its addresses and the operands of watched instructions. The later ones are handed the
// first's declassified bytes in place of their own, so any difference that remains is a leak.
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
  // Each line of the file has an instruction's address, and a mask of the registers to compare.
  Tracer(Core &core, const std::string &watch_file);

  void begin(const std::string &name);
  void end();

  void enters(uint32_t address) { observe(Kind::kBranch, address); }
  void accesses(uint32_t address) { observe(Kind::kAddress, address); }
  void step(uint32_t address);
  void declassify(uint32_t address, uint32_t bytes, uint32_t caller);

  // The fields of a JSON object.
  std::string report() const;

 private:
  enum class Kind : uint8_t { kBranch, kAddress, kOperand };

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
  std::vector<int32_t> watched_;  // by halfword of code; negative if not
  std::map<std::string, Trace> traces_;

  Trace *trace_ = nullptr;  // null outside regions, and once the paths have parted
  bool recording_ = false;
  std::deque<Event>::const_iterator next_event_;
  size_t next_byte_ = 0;
  uint32_t instruction_ = 0;

  uint64_t compared_ = 0;
  std::set<std::pair<uint32_t, Kind>> leaks_;
  std::set<uint32_t> reached_;
  std::map<uint32_t, uint64_t> declassified_;  // bytes, by the return address of the mark
};

}  // namespace zq
