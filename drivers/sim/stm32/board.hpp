// A virtual STM32F407 or STM32F207. Its clock, which only SysTick sees, counts instructions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arm/core.hpp"
#include "arm/gauge.hpp"
#include "arm/harness.hpp"
#include "stm32/flash_controller.hpp"
#include "stm32/generator.hpp"
#include "stm32/peripherals.hpp"
#include "stm32/system.hpp"

namespace zq {

struct Chip {
  Core::Model model;
  uint32_t cpu_id;
  uint32_t most_hz;
  std::vector<Core::Region> rams;
};

class Stm32 final : Core::Listener {
 public:
  Stm32(const Chip &chip, const Elf &firmware, int side_channel);

  [[noreturn]] void run(std::span<char *const> commands);

 private:
  void map_peripherals();
  bool enters(uint32_t address, unsigned instructions) override;
  void reaches_marker(uint32_t address);
  void tick();
  void take(unsigned exception);
  void sleep();
  bool measuring() const { return gauge_ && gauge_->running(); }
  std::optional<std::string> answer(const std::string &verb, std::istream &words);

  const Elf &firmware_;

  Core core_;
  SystemControl system_;
  NorFlash flash_{FlashController::kSectorBytes};
  FlashController controller_{flash_};
  Clocks clocks_;
  Generator generator_{clocks_};
  Usart usart_{clocks_};
  Harness harness_;
  std::optional<Gauge> gauge_;  // only once asked for: counting cycles slows the emulator

  uint64_t now_ = 0;
  uint64_t last_listened_ = 0;
  unsigned request_ = 0;
  std::string calls_;
};

}  // namespace zq
