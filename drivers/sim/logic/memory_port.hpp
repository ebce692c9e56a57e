// The coherent port (ACP) of the Zynq: an AXI3 slave with latency, which checks its master.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "logic/overlay_model.h"
#include "logic/rtl.hpp"
#include "logic/stalls.hpp"

namespace zq {

class MemoryPort {
 public:
  MemoryPort(const zq_overlay_memory &memory, Stalls &stalls) : memory_(memory), stalls_(stalls) {}

  void set_faults(const zq_overlay_faults &faults);
  void reset();

  // One cycle: what the port drives, then what it makes of the master's answer.
  const MemoryInputs &drive(uint64_t now);
  void sample(const MemoryOutputs &master, uint64_t now);

  bool idle() const { return reads_.empty() && addressed_.empty() && written_.empty(); }
  const char *violation() const { return violation_; }
  uint64_t read_beats() const { return read_beats_; }
  uint64_t write_beats() const { return write_beats_; }

 private:
  struct Burst {
    uint32_t address;
    unsigned beats;
    uint64_t due;
    bool coherent;
    bool fails;
    std::vector<WriteBeat> data;
  };

  Burst accept(const BurstRequest &request, uint64_t now, uint32_t &error_countdown);
  void offer_read_beat();
  void offer_write_response();
  void pair_data_with_address(uint64_t now);
  void require(bool holds, const char *rule);

  zq_overlay_memory memory_;
  Stalls &stalls_;
  zq_overlay_faults countdown_{};
  bool silent_ = false;

  MemoryInputs pins_{};
  MemoryOutputs stalled_{};  // what the master offered in vain last cycle, and must offer again
  std::deque<Burst> reads_;
  std::deque<Burst> addressed_;  // writes that lack some of their data
  std::deque<WriteBeat> beats_;  // data, which may come before its address
  std::deque<Burst> written_;    // writes that lack only their response

  const char *violation_ = nullptr;
  uint64_t read_beats_ = 0;
  uint64_t write_beats_ = 0;
};

}  // namespace zq
