// The two sectors of NOR flash that hold the vault, and what can go wrong with them.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace zq {

class NorFlash {
 public:
  explicit NorFlash(uint32_t sector_bytes) : cells_(size_t{2} * sector_bytes, 0xFF) {}

  std::span<const uint8_t> cells() const { return cells_; }
  void program(uint32_t offset, std::span<const uint8_t> bytes);
  void erase(unsigned sector);
  bool hangs() const { return hung_; }

  // The side channel's commands that begin with "flash". No answer if it is not one of them.
  std::optional<std::string> answer(std::istream &words);

 private:
  void attach(int file);
  void change(uint32_t offset, std::vector<uint8_t> wanted);
  void tear(uint32_t offset, std::span<uint8_t> wanted) const;

  std::vector<uint8_t> cells_;
  int file_ = -1;
  uint64_t programs_ = 0;
  uint64_t erases_ = 0;
  uint64_t cut_at_ = 0;  // counts both kinds of operation, from 1
  uint32_t cut_seed_ = 0;
  std::string fault_ = "none";
  bool hung_ = false;
};

}  // namespace zq
