// An emulated Arm core with the firmware loaded. Only this class uses Unicorn.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "arm/elf.hpp"

struct uc_struct;

namespace zq {

class Core {
 public:
  enum class Stop { kAsked, kSupervisorCall, kSleep };
  enum class Exception { kSupervisorCall, kInterrupt };

  struct Device {
    std::function<uint32_t(uint32_t offset, unsigned bytes)> read;
    std::function<void(uint32_t offset, unsigned bytes, uint32_t value)> write;
  };

  class Listener {
   public:
    // Called before each straight run of instructions. False stops the core in front of it.
    virtual bool enters(uint32_t address, unsigned instructions) = 0;

   protected:
    ~Listener() = default;
  };

  Core(const Elf &firmware, Listener &listener);
  ~Core();
  Core(const Core &) = delete;
  Core &operator=(const Core &) = delete;

  void map(uint32_t address, uint32_t bytes, Device device);

  // Shows each Arm instruction from `begin` up to `end`, just before it runs.
  void watch(uint32_t begin, uint32_t end, std::function<void(uint32_t instruction)> watcher);

  Stop run();
  void take(Exception exception);
  bool accepts_interrupts() const;

  uint32_t general_register(unsigned number) const;
  uint32_t stack_pointer() const;
  void read(uint32_t address, std::span<uint8_t> bytes) const;
  void write(uint32_t address, std::span<const uint8_t> bytes);
  std::string text_at(uint32_t address) const;

 private:
  struct Block {
    uint16_t bytes = 0;
    uint16_t instructions = 0;
  };

  void load(const Elf::Segment &segment);
  void on_block(uint32_t address, uint32_t bytes);
  void on_exception(uint32_t number);
  unsigned count_instructions(uint32_t address, uint32_t bytes) const;
  uint32_t get(int name) const;
  void set(int name, uint32_t value);

  uc_struct *engine_ = nullptr;
  Listener &listener_;
  Elf::Segment code_{};
  std::vector<Block> blocks_;  // by halfword of code_
  std::deque<Device> devices_;
  std::function<void(uint32_t)> watcher_;
  uint32_t next_;  // where to go on
  Stop stop_ = Stop::kSleep;
};

}  // namespace zq
