// The memory that the CPU and the logic share, with the worst that the caches could do to it.
//
// A real cache may write a dirty line back, or fetch any line, at any moment. So no copies are
// kept: each byte records where it might be dirty or stale, and an access whose result would
// depend on that fails the run.
#pragma once

#include <cstdint>
#include <vector>

namespace zq {

class DmaMemory {
 public:
  static constexpr uint32_t kLineBytes = 32;

  DmaMemory(uint32_t address, uint32_t bytes, uint32_t seed);

  // An access lies within one line.
  uint32_t cpu_read(uint32_t address, unsigned bytes);
  void cpu_write(uint32_t address, unsigned bytes, uint32_t value);
  uint64_t dma_read(uint32_t address, bool coherent);
  void dma_write(uint32_t address, bool coherent, uint64_t word, uint8_t strobes);

  // True for the CPU's first access to a line since the logic wrote to it, which L1 cannot serve.
  bool misses(uint32_t address);

  // An L1 operation is complete after the next barrier; an L2 operation after a sync and a barrier.
  void clean_l1(uint32_t address);
  void invalidate_l1(uint32_t address);
  void clean_l2(uint32_t address);
  void invalidate_l2(uint32_t address);
  void sync_l2();
  void barrier();

 private:
  // Bytes of a line, as masks, on their way out of one level.
  struct Level {
    uint32_t held = 0;
    uint32_t leaving = 0;  // maintenance has been asked for
    uint32_t synced = 0;   // and needs only the barrier
    uint32_t any() const { return held | leaving | synced; }
    void forget(uint32_t bytes) { *this = {held & ~bytes, leaving & ~bytes, synced & ~bytes}; }
  };

  struct Line {
    Level dirty_l1, dirty_l2, stale_l1, stale_l2;
    uint32_t lost = 0;  // discarded while dirty, or written back while stale
    bool unsettled = false;
    bool written_by_logic = false;
  };

  Line &line_at(uint32_t address, const char *access);
  Line &current_line(uint32_t address, unsigned bytes, const char *access);
  Line &maintain(uint32_t address);
  Line &line_for_dma(uint32_t address, const char *access);

  uint32_t address_;
  std::vector<uint8_t> bytes_;
  std::vector<Line> lines_;
  std::vector<Line *> unsettled_;  // those with maintenance under way
};

}  // namespace zq
