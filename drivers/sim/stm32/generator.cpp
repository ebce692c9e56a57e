#include "stm32/generator.hpp"

#include <sys/random.h>

#include "arm/failure.hpp"

namespace zq {
namespace {

enum : uint32_t { kControl = 0x0, kStatus = 0x4, kData = 0x8 };
enum : uint32_t { kEnable = 0x04, kReady = 0x01, kClockError = 0x22, kSeedError = 0x44 };

constexpr unsigned kPollsPerWord = 2;

}  // namespace

bool Generator::set_fault(const std::string &name) {
  fault_ = name;
  return name == "none" || name == "seed-error" || name == "clock-error" || name == "stuck" ||
         name == "silent";
}

void Generator::check_clock() const {
  if (!clocks_.generator_runs()) fail("the firmware used the generator without its clock");
  if (clocks_.generator_hz() > 48'000'000) fail("the generator's clock is above 48 MHz");
}

uint32_t Generator::errors() const {
  if (fault_ == "clock-error" || clocks_.generator_hz() < clocks_.cpu_hz() / 16) return kClockError;
  return fault_ == "seed-error" ? kSeedError : 0U;
}

// A word is ready even after an error, as on the chip, but must not be used.
uint32_t Generator::read(uint32_t offset) {
  check_clock();
  if (offset == kStatus) {
    if (!enabled_ || fault_ == "silent") return 0;
    return errors() | (++polls_ >= kPollsPerWord ? kReady : 0U);
  }
  if (offset != kData) fail_unmodelled("generator", offset);
  if (polls_ < kPollsPerWord || errors() != 0) fail("the firmware took a random word too soon");
  polls_ = 0;
  if (fault_ != "stuck" && getrandom(&word_, sizeof word_, 0) != sizeof word_) {
    fail("the operating system gave no randomness");
  }
  return word_;
}

void Generator::write(uint32_t offset, uint32_t value) {
  check_clock();
  if (offset == kControl && (value & ~kEnable) == 0) {
    enabled_ = value != 0;
    polls_ = 0;
  } else if (offset != kStatus) {
    fail_unmodelled("generator", offset);
  }
}

}  // namespace zq
