#include "host/host_board.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "assumptions.h"

namespace {

// Aligned no better than a port promises, so that bursts meet 4 KiB boundaries at odd places.
constexpr uint32_t kDmaAddress = 0x10000000 + 3 * ZQSIG_DMA_ALIGNMENT;

void require(bool holds, const char *problem) {
  if (holds) return;
  (void)std::fprintf(stderr, "overlay model: %s\n", problem);
  std::abort();
}

zq_host_board &board_of(void *context) {
  return *static_cast<zq_host_board *>(context);
}

void check_bus(const zq_host_board &board) {
  const char *violation = zq_overlay_violation(board.overlay);
  require(violation == nullptr, violation);
}

// The caches hold every line, and write one back only when they are told to.
uint8_t *copy_for(void *context, bool coherent) {
  const zq_host_board &board = board_of(context);
  return coherent ? static_cast<uint8_t *>(board.port.dma_memory) : board.ddr;
}

bool read_memory(void *context, uint32_t address, bool coherent, uint64_t *word) {
  const uint32_t offset = address - kDmaAddress;
  require(offset < ZQSIG_DMA_BYTES, "the logic read outside the DMA memory");
  std::memcpy(word, copy_for(context, coherent) + offset, sizeof *word);
  return true;
}

bool write_memory(void *context, uint32_t address, bool coherent, uint64_t word, uint8_t strobes) {
  const uint32_t offset = address - kDmaAddress;
  require(offset < ZQSIG_DMA_BYTES, "the logic wrote outside the DMA memory");
  for (unsigned i = 0; i < sizeof word; ++i) {
    if ((strobes >> i & 1U) != 0) copy_for(context, coherent)[offset + i] = word >> (8 * i) & 0xFFU;
  }
  return true;
}

uint32_t read_register(void *context, uint32_t offset) {
  const uint32_t value = zq_overlay_read(board_of(context).overlay, offset);
  check_bus(board_of(context));
  return value;
}

void write_register(void *context, uint32_t offset, uint32_t value) {
  zq_host_board &board = board_of(context);
  if (board.first_write == 0) board.first_write = zq_overlay_now(board.overlay);
  zq_overlay_write(board.overlay, offset, value);
  check_bus(board);
}

bool wait_interrupt(void *context, uint32_t timeout_us) {
  const bool high = zq_overlay_wait(board_of(context).overlay, uint64_t{timeout_us} * ZQ_LOGIC_MHZ);
  check_bus(board_of(context));
  return high;
}

// Checks a range for cache maintenance, and returns its offset in the DMA memory.
size_t locate(const zq_host_board &board, const void *start, size_t bytes) {
  const size_t offset =
      reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(board.port.dma_memory);
  require(offset <= ZQSIG_DMA_BYTES && bytes <= ZQSIG_DMA_BYTES - offset,
          "cache maintenance outside the DMA memory");
  require((offset | bytes) % ZQSIG_DMA_ALIGNMENT == 0, "cache maintenance on part of a line");
  return offset;
}

void charge(zq_host_board &board, size_t bytes) {
  constexpr uint64_t kNsTimesMhzPerKb = uint64_t{1000} * 1024;
  board.cached_bytes += bytes;
  zq_overlay_run(board.overlay, bytes * ZQ_CACHE_NS_PER_KB * ZQ_LOGIC_MHZ / kNsTimesMhzPerKb);
}

// Each copy is made at the least helpful moment: a clean at its end, an invalidation at its start.
void clean_cache(void *context, const void *start, size_t bytes) {
  zq_host_board &board = board_of(context);
  const size_t offset = locate(board, start, bytes);
  charge(board, bytes);
  std::memcpy(board.ddr + offset, start, bytes);
}

void invalidate_cache(void *context, void *start, size_t bytes) {
  zq_host_board &board = board_of(context);
  std::memcpy(start, board.ddr + locate(board, start, bytes), bytes);
  charge(board, bytes);
}

uint8_t *random_memory(std::mt19937 &random) {
  auto *memory = static_cast<uint8_t *>(std::aligned_alloc(ZQSIG_DMA_ALIGNMENT, ZQSIG_DMA_BYTES));
  require(memory != nullptr, "out of memory");
  for (size_t i = 0; i < ZQSIG_DMA_BYTES; ++i) memory[i] = random() & 0xFFU;
  return memory;
}

}  // namespace

zq_host_board *zq_host_board_create(uint32_t seed) {
  std::mt19937 random(seed);
  auto *board = new zq_host_board{};
  board->port = {board,       read_register,    write_register,        wait_interrupt,
                 clean_cache, invalidate_cache, random_memory(random), kDmaAddress,
                 false};
  board->ddr = random_memory(random);
  const zq_overlay_memory memory{board, read_memory, write_memory};
  board->overlay = zq_overlay_create(&memory, seed);
  return board;
}

void zq_host_board_destroy(zq_host_board *board) {
  check_bus(*board);
  zq_overlay_destroy(board->overlay);
  std::free(board->port.dma_memory);
  std::free(board->ddr);
  delete board;
}

uint64_t zq_host_board_take_cycles(zq_host_board *board) {
  const uint64_t first = board->first_write;
  const uint64_t last = zq_overlay_last_interrupt(board->overlay);
  board->first_write = 0;
  return first != 0 && last > first ? last - first : 0;
}
