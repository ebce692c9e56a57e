#include "stm32/peripherals.hpp"

#include "arm/failure.hpp"

namespace zq {
namespace {

constexpr uint32_t kMegahertz = 1'000'000;
constexpr uint32_t kOscillatorHz = 16 * kMegahertz;
constexpr uint32_t kPllLocked = 1U << 25;
constexpr uint32_t kSource = 0x3;
constexpr uint32_t kFlashController = 0x400;
constexpr unsigned kApb1 = 10;
constexpr unsigned kApb2 = 13;

enum : uint32_t { kStatus = 0x00, kData = 0x04, kRate = 0x08, kControl = 0x0C };

bool within(uint64_t hz, uint64_t least_mhz, uint64_t most_mhz) {
  return hz >= least_mhz * kMegahertz && hz <= most_mhz * kMegahertz;
}

}  // namespace

uint32_t &Clocks::at(uint32_t offset) {
  switch (offset) {
    case 0x00:
      return control_;
    case 0x04:
      return pll_;
    case 0x08:
      return configuration_;
    case 0x30:
      return ahb1_;
    case 0x34:
      return ahb2_;
    case 0x40:
      return apb1_;
    default:
      fail_unmodelled("clock controller", offset);
  }
}

uint32_t Clocks::read(uint32_t offset) {
  return offset >= kFlashController ? flash_.read(offset - kFlashController) : at(offset);
}

void Clocks::write(uint32_t offset, uint32_t value) {
  if (offset >= kFlashController) {
    flash_.write(offset - kFlashController, value);
  } else {
    at(offset) = value;
  }
  // The PLL locks, and the source changes, at once.
  control_ = (control_ & ~kPllLocked) | (control_ << 1 & kPllLocked);
  configuration_ = (configuration_ & ~(kSource << 2)) | (configuration_ & kSource) << 2;
  if (cpu_hz() > most_hz_ || bus_hz(kApb1) > most_hz_ / 4 || bus_hz(kApb2) > most_hz_ / 2) {
    fail("the firmware set a clock above the chip's limit");
  }
  if (cpu_hz() > (flash_.wait_states() + 1) * 30 * kMegahertz) {
    fail("the firmware gave the flash too few wait states");
  }
}

// 0 unless the PLL is on, and within its ranges.
uint32_t Clocks::loop_hz() const {
  constexpr uint32_t kFromCrystal = 1U << 22;
  const uint64_t input = (pll_ & 0x3F) == 0 ? 0 : kOscillatorHz / (pll_ & 0x3F);
  const uint64_t loop = input * (pll_ >> 6 & 0x1FF);
  const bool on = (control_ & kPllLocked) != 0 && (pll_ & kFromCrystal) == 0;
  return on && within(input, 1, 2) && within(loop, 192, 432) ? loop : 0;
}

uint32_t Clocks::cpu_hz() const {
  constexpr uint32_t kAhbDivided = 0x80;
  if ((configuration_ & kAhbDivided) != 0) fail("a divided CPU clock is not modelled");
  if ((configuration_ & kSource) == 0) return kOscillatorHz;
  if ((configuration_ & kSource) != 2 || loop_hz() == 0) {
    fail("the firmware chose a clock that is not running");
  }
  return loop_hz() / (2 + 2 * (pll_ >> 16 & 0x3));
}

uint32_t Clocks::generator_hz() const {
  const uint32_t divider = pll_ >> 24 & 0xF;
  return divider < 2 ? 0 : loop_hz() / divider;
}

uint32_t Clocks::bus_hz(unsigned field_shift) const {
  const uint32_t field = configuration_ >> field_shift & 0x7;
  return field < 4 ? cpu_hz() : cpu_hz() >> (field - 3);
}

uint32_t Clocks::usart_hz() const {
  return (apb1_ >> 17 & 1U) != 0 ? bus_hz(kApb1) : 0;
}

uint32_t &Usart::port_register(uint32_t offset) {
  if (!clocks_.port_runs()) fail("the firmware used port A without its clock");
  if (offset / 4 >= port_.size()) fail_unmodelled("port A", offset);
  return port_[offset / 4];
}

void Usart::check_settings() const {
  constexpr uint32_t kBaud = 115200;
  const uint32_t baud = rate_ == 0 ? 0 : clocks_.usart_hz() / rate_;
  if (baud < kBaud - kBaud / 50 || baud > kBaud + kBaud / 50 || (control_ & ~0x20U) != 0x200C) {
    fail("the USART is not running at 115200 baud, 8 data bits and no parity");
  }
  if ((port_[0] & 0xF0) != 0xA0 || (port_[8] & 0xFF00) != 0x7700) {
    fail("the USART does not have its pins");
  }
}

uint32_t Usart::read(uint32_t offset) {
  if (offset == kStatus) return received.empty() ? 0xC0 : 0xE0;
  if (offset != kData) fail_unmodelled("USART", offset);
  if (received.empty()) fail("the firmware read an empty USART");
  check_settings();
  const uint8_t byte = received.front();
  received.pop_front();
  return byte;
}

void Usart::write(uint32_t offset, uint32_t value) {
  if (offset == kData) {
    check_settings();
    sent += static_cast<char>(value);
  } else if (offset == kRate || offset == kControl) {
    (offset == kRate ? rate_ : control_) = value;
  } else {
    fail_unmodelled("USART", offset);
  }
}

}  // namespace zq
