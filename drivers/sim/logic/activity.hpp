// Counts and traces what the units do. Work is done only in cycles where something changes.
#pragma once

#include <cstdint>
#include <vector>

#include "logic/overlay_model.h"

namespace zq {

class Activity {
 public:
  void observe(uint64_t now, uint16_t busy, uint16_t stall) {
    if (busy == current_.busy && stall == current_.stall) return;
    totals_ = count(now);
    current_ = {now, busy, stall};
    if (tracing_) trace_.push_back(current_);
  }

  zq_overlay_counters count(uint64_t now) const {
    zq_overlay_counters totals = totals_;
    for (unsigned unit = 0; unit < ZQ_OVERLAY_UNITS; ++unit) {
      totals.busy[unit] += (current_.busy >> unit & 1U) * (now - current_.cycle);
      totals.stall[unit] += (current_.stall >> unit & 1U) * (now - current_.cycle);
    }
    return totals;
  }

  void set_tracing(uint64_t now, bool on) {
    tracing_ = on;
    trace_.clear();
    if (on) trace_.push_back({now, current_.busy, current_.stall});
  }

  const std::vector<zq_overlay_activity> &trace() const { return trace_; }

 private:
  zq_overlay_activity current_{};
  zq_overlay_counters totals_{};
  bool tracing_ = false;
  std::vector<zq_overlay_activity> trace_;
};

}  // namespace zq
