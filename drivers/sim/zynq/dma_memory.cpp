#include "zynq/dma_memory.hpp"

#include <cstring>
#include <random>
#include <string>
#include <utility>

#include "arm/failure.hpp"

namespace zq {
namespace {

uint32_t mask(uint32_t address, unsigned bytes) {
  return ((1U << bytes) - 1) << address % DmaMemory::kLineBytes;
}

void forbid(uint32_t bytes, const char *access, uint32_t address, const char *why) {
  if (bytes != 0) fail(std::string("cache fault: ") + access + " " + hex(address) + ", " + why);
}

constexpr const char *kLost =
    "whose value was lost by invalidating a dirty line or writing to a stale one";

}  // namespace

DmaMemory::DmaMemory(uint32_t address, uint32_t bytes, uint32_t seed)
    : address_(address), bytes_(bytes), lines_(bytes / kLineBytes) {
  std::mt19937 random(seed);
  for (uint8_t &byte : bytes_) byte = random() & 0xFFU;
}

DmaMemory::Line &DmaMemory::line_at(uint32_t address, const char *access) {
  if (address - address_ >= bytes_.size()) {
    fail(std::string(access) + " " + hex(address) + ", outside the DMA memory");
  }
  return lines_[(address - address_) / kLineBytes];
}

DmaMemory::Line &DmaMemory::current_line(uint32_t address, unsigned bytes, const char *access) {
  Line &line = line_at(address, access);
  const uint32_t touched = mask(address, bytes);
  forbid(line.stale_l2.any() & touched, access, address, "which may be stale in L2");
  forbid(line.stale_l1.any() & touched, access, address, "which may be stale in L1");
  forbid(line.lost & touched, access, address, kLost);
  return line;
}

bool DmaMemory::misses(uint32_t address) {
  return std::exchange(line_at(address, "the CPU used").written_by_logic, false);
}

uint32_t DmaMemory::cpu_read(uint32_t address, unsigned bytes) {
  current_line(address, bytes, "the CPU read");
  uint32_t value = 0;
  std::memcpy(&value, &bytes_[address - address_], bytes);
  return value;
}

void DmaMemory::cpu_write(uint32_t address, unsigned bytes, uint32_t value) {
  Line &line = line_at(address, "the CPU wrote");
  const uint32_t touched = mask(address, bytes);
  line.lost = (line.lost | line.stale_l1.any() | line.stale_l2.any()) & ~touched;
  line.stale_l1.forget(touched);
  line.stale_l2.forget(touched);
  line.dirty_l1.held |= touched;
  std::memcpy(&bytes_[address - address_], &value, bytes);
}

DmaMemory::Line &DmaMemory::line_for_dma(uint32_t address, const char *access) {
  Line &line = line_at(address, access);
  forbid(line.dirty_l1.any(), access, address, "whose line may be dirty in L1");
  forbid(line.dirty_l2.any(), access, address, "whose line may be dirty in L2");
  return line;
}

uint64_t DmaMemory::dma_read(uint32_t address, bool coherent) {
  const char *access = "the logic read";
  uint64_t word = 0;
  const Line &line =
      coherent ? current_line(address, sizeof word, access) : line_for_dma(address, access);
  forbid(line.lost & mask(address, sizeof word), access, address, kLost);
  std::memcpy(&word, &bytes_[address - address_], sizeof word);
  return word;
}

// A coherent write moves the line from L1 to L2, and leaves it dirty there.
void DmaMemory::dma_write(uint32_t address, bool coherent, uint64_t word, uint8_t strobes) {
  const char *access = "the logic wrote";
  Line &line = coherent ? line_at(address, access) : line_for_dma(address, access);
  const uint32_t touched = uint32_t{strobes} << address % kLineBytes;
  if (coherent) {
    line.dirty_l2.held |= touched | std::exchange(line.dirty_l1.held, 0);
  } else {
    line.stale_l1.held |= touched;
    line.stale_l2.held |= touched;
  }
  line.lost &= ~touched;
  line.written_by_logic = true;
  for (unsigned i = 0; i < sizeof word; ++i) {
    if ((strobes >> i & 1U) != 0) bytes_[address - address_ + i] = word >> (8 * i) & 0xFFU;
  }
}

DmaMemory::Line &DmaMemory::maintain(uint32_t address) {
  Line &line = line_at(address, "cache maintenance on");
  if (!std::exchange(line.unsettled, true)) unsettled_.push_back(&line);
  return line;
}

void DmaMemory::clean_l1(uint32_t address) {
  Level &dirty = maintain(address).dirty_l1;
  dirty.synced |= std::exchange(dirty.held, 0);
}

void DmaMemory::invalidate_l1(uint32_t address) {
  Line &line = maintain(address);
  line.lost |= line.dirty_l1.held;
  line.dirty_l2.held |= std::exchange(line.dirty_l1.held, 0);  // it may just have been evicted
  line.stale_l1.synced |= std::exchange(line.stale_l1.held, line.stale_l2.any());  // and refilled
}

void DmaMemory::clean_l2(uint32_t address) {
  Level &dirty = maintain(address).dirty_l2;
  dirty.leaving |= std::exchange(dirty.held, 0);
}

void DmaMemory::invalidate_l2(uint32_t address) {
  Line &line = maintain(address);
  line.lost |= line.dirty_l2.held;
  line.dirty_l2.leaving |= std::exchange(line.dirty_l2.held, 0);
  line.stale_l2.leaving |= std::exchange(line.stale_l2.held, 0);
}

void DmaMemory::sync_l2() {
  for (Line *line : unsettled_) {
    line->dirty_l2.synced |= std::exchange(line->dirty_l2.leaving, 0);
    line->stale_l2.synced |= std::exchange(line->stale_l2.leaving, 0);
  }
}

void DmaMemory::barrier() {
  for (Line *line : unsettled_) {
    line->dirty_l2.held |= std::exchange(line->dirty_l1.synced, 0);
    line->dirty_l2.synced = line->stale_l1.synced = line->stale_l2.synced = 0;
    line->unsettled = (line->dirty_l2.leaving | line->stale_l2.leaving) != 0;
  }
  std::erase_if(unsettled_, [](const Line *line) { return !line->unsettled; });
}

}  // namespace zq
