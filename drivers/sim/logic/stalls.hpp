// Seeded coin tosses for the bus models.
#pragma once

#include <cstdint>
#include <random>

namespace zq {

class Stalls {
 public:
  explicit Stalls(uint32_t seed) : random_(seed) {}
  void set_percent(uint32_t percent) { percent_ = percent; }
  bool go() { return percent_ == 0 || random_() % 100 >= percent_; }
  uint64_t junk() { return random_(); }

 private:
  std::mt19937_64 random_;
  uint32_t percent_ = 0;
};

}  // namespace zq
