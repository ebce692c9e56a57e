#include "logic/memory_port.hpp"

#include <utility>

#include "assumptions.h"

namespace zq {
namespace {

enum Response : uint8_t { kOkay = 0, kSlaveError = 2, kDecodeError = 3 };
constexpr uint8_t kSize64Bits = 3;
constexpr uint8_t kIncrementing = 1;
// The port snoops if this bit of AxCACHE is set, but reaches L2 only with the others too.
constexpr uint8_t kSnoops = 0b0010;
constexpr uint8_t kWriteBack = 0b1111;
constexpr uint32_t kBeatBytes = 8;
constexpr uint32_t kPageBytes = 4096;
constexpr size_t kWriteFifoBeats = size_t{ZQ_OUTSTANDING_WRITES} * ZQ_BURST_BEATS;

bool expires(uint32_t &countdown) {
  return countdown != 0 && --countdown == 0;
}

}  // namespace

void MemoryPort::set_faults(const zq_overlay_faults &faults) {
  countdown_ = faults;
  silent_ = false;
}

void MemoryPort::reset() {
  pins_ = {};
  stalled_ = {};
  reads_.clear();
  addressed_.clear();
  beats_.clear();
  written_.clear();
}

const MemoryInputs &MemoryPort::drive(uint64_t now) {
  pins_.arready = reads_.size() < ZQ_OUTSTANDING_READS && stalls_.go();
  pins_.awready = addressed_.size() + written_.size() < ZQ_OUTSTANDING_WRITES && stalls_.go();
  pins_.wready = beats_.size() < kWriteFifoBeats && stalls_.go();
  const auto answers = [&](const std::deque<Burst> &queue) {
    return !silent_ && !queue.empty() && queue.front().due <= now && stalls_.go();
  };
  if (!pins_.rvalid && answers(reads_)) offer_read_beat();
  if (!pins_.bvalid && answers(written_)) offer_write_response();
  return pins_;
}

void MemoryPort::offer_read_beat() {
  const Burst &burst = reads_.front();
  pins_.rvalid = true;
  pins_.rlast = burst.beats == 1;
  pins_.rresp = kOkay;
  if (burst.fails || !memory_.read(memory_.context, burst.address, burst.coherent, &pins_.rdata)) {
    pins_.rresp = burst.fails ? kSlaveError : kDecodeError;
    pins_.rdata = stalls_.junk();
  }
}

// Data lands as late as AXI allows, so logic that reports before its response is caught.
void MemoryPort::offer_write_response() {
  const Burst &burst = written_.front();
  pins_.bvalid = true;
  pins_.bresp = burst.fails ? kSlaveError : kOkay;
  if (burst.fails) return;
  uint32_t address = burst.address;
  for (const WriteBeat &beat : burst.data) {
    if (!memory_.write(memory_.context, address, burst.coherent, beat.data, beat.strobes)) {
      pins_.bresp = kDecodeError;
    }
    address += kBeatBytes;
  }
}

void MemoryPort::sample(const MemoryOutputs &master, uint64_t now) {
  require(!stalled_.ar.valid || master.ar == stalled_.ar, "a stalled read request changed");
  require(!stalled_.aw.valid || master.aw == stalled_.aw, "a stalled write request changed");
  require(!stalled_.w.valid || master.w == stalled_.w, "stalled write data changed");
  stalled_ = master;
  stalled_.ar.valid = master.ar.valid && !pins_.arready;
  stalled_.aw.valid = master.aw.valid && !pins_.awready;
  stalled_.w.valid = master.w.valid && !pins_.wready;

  if (pins_.rvalid && master.rready) {
    pins_.rvalid = false;
    ++read_beats_;
    reads_.front().address += kBeatBytes;
    if (--reads_.front().beats == 0) reads_.pop_front();
  }
  if (pins_.bvalid && master.bready) {
    pins_.bvalid = false;
    written_.pop_front();
  }
  if (master.ar.valid && pins_.arready) {
    reads_.push_back(accept(master.ar, now, countdown_.read_error_burst));
  }
  if (master.aw.valid && pins_.awready) {
    addressed_.push_back(accept(master.aw, now, countdown_.write_error_burst));
  }
  if (master.w.valid && pins_.wready) {
    ++write_beats_;
    beats_.push_back(master.w);
  }
  pair_data_with_address(now);
}

MemoryPort::Burst MemoryPort::accept(const BurstRequest &request, uint64_t now,
                                     uint32_t &error_countdown) {
  const unsigned beats = request.length + 1U;
  require(request.size == kSize64Bits, "a burst's beats are not 64 bits wide");
  require(request.burst == kIncrementing, "a burst does not increment");
  require(request.address % kBeatBytes == 0, "a burst's address is not aligned");
  require(beats <= ZQ_BURST_BEATS, "a burst is too long");
  require(request.address % kPageBytes + beats * kBeatBytes <= kPageBytes,
          "a burst crosses a 4 KiB boundary");
  require((request.cache & kSnoops) == 0 || request.cache == kWriteBack,
          "a burst is coherent with L1 and not with L2");
  if (expires(countdown_.silent_from_burst)) silent_ = true;
  return {request.address & ~(kBeatBytes - 1),
          beats,
          now + ZQ_MEMORY_CYCLES,
          request.cache == kWriteBack,
          expires(error_countdown),
          {}};
}

void MemoryPort::pair_data_with_address(uint64_t now) {
  while (!addressed_.empty() && !beats_.empty()) {
    Burst &burst = addressed_.front();
    burst.data.push_back(beats_.front());
    beats_.pop_front();
    const bool complete = burst.data.size() == burst.beats;
    require(burst.data.back().last == complete, "WLAST does not mark a burst's last beat");
    if (complete) {
      burst.due = now + ZQ_MEMORY_CYCLES;
      written_.push_back(std::move(burst));
      addressed_.pop_front();
    }
  }
}

void MemoryPort::require(bool holds, const char *rule) {
  if (!holds && violation_ == nullptr) violation_ = rule;
}

}  // namespace zq
