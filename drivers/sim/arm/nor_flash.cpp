#include "arm/nor_flash.hpp"

#include <unistd.h>

#include <algorithm>
#include <random>
#include <utility>

#include "arm/failure.hpp"

namespace zq {

void NorFlash::attach(int file) {
  file_ = file;
  if (!std::cmp_equal(pread(file, cells_.data(), cells_.size(), 0), cells_.size())) {
    fail("cannot read the flash file");
  }
}

void NorFlash::program(uint32_t offset, std::span<const uint8_t> bytes) {
  std::vector<uint8_t> wanted(bytes.begin(), bytes.end());
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] &= cells_.at(offset + i);
  ++programs_;
  change(offset, std::move(wanted));
}

void NorFlash::erase(unsigned sector) {
  const size_t bytes = cells_.size() / 2;
  ++erases_;
  change(sector * bytes, std::vector<uint8_t>(bytes, 0xFF));
}

void NorFlash::change(uint32_t offset, std::vector<uint8_t> wanted) {
  hung_ = fault_ == "hangs";
  const bool cut = programs_ + erases_ == cut_at_;
  if (cut) tear(offset, wanted);
  if (fault_ == "none") {
    std::ranges::copy(wanted, cells_.begin() + offset);
    if (file_ >= 0 &&
        !std::cmp_equal(pwrite(file_, wanted.data(), wanted.size(), offset), wanted.size())) {
      fail("cannot write to the flash file");
    }
  }
  if (cut) fail("the power was cut");
}

// Each bit has the same chance to change. One seed in ten makes that none, and one in ten all.
void NorFlash::tear(uint32_t offset, std::span<uint8_t> wanted) const {
  std::mt19937 random(cut_seed_);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a cut must repeat
  const int percent = static_cast<int>(random() % 125) - 12;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const unsigned changing = wanted[i] ^ cells_[offset + i];
    for (unsigned bit = 1; bit <= changing; bit <<= 1) {
      if ((changing & bit) != 0 && static_cast<int>(random() % 100) >= percent) wanted[i] ^= bit;
    }
  }
}

std::optional<std::string> NorFlash::answer(std::istream &words) {
  std::string verb;
  words >> verb;
  if (verb == "count") return '[' + std::to_string(programs_) + ',' + std::to_string(erases_) + ']';
  if (int file = 0; verb == "file" && words >> file) {
    attach(file);
  } else if (uint64_t ahead = 0; verb == "cut" && words >> ahead >> cut_seed_) {
    cut_at_ = programs_ + erases_ + ahead;
  } else if (verb == "none" || verb == "ignores" || verb == "hangs") {
    fault_ = verb;
    hung_ = false;
  } else {
    return std::nullopt;
  }
  return "null";
}

}  // namespace zq
