#include "arm/harness.hpp"

#include <csignal>
#include <cstdlib>
#include <sstream>
#include <utility>
#include <vector>

#include "arm/failure.hpp"

namespace zq {

Harness::Harness(const Core &core, const Elf &firmware, NorFlash &flash, int side_channel,
                 Answer own)
    : core_(core),
      firmware_(firmware),
      flash_(flash),
      call_begins_(firmware.symbol("zq_board_call_begins").address),
      call_ends_(firmware.symbol("zq_board_call_ends").address),
      halt_(firmware.symbol("zq_board_halt").address),
      own_(std::move(own)),
      wires_(side_channel, [this](const std::string &command) { return answer(command); }) {}

void Harness::start(std::span<char *const> commands) {
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for the host, which then hangs up
  for (const char *command : commands) answer(command);
}

bool Harness::call_begins(uint32_t address) {
  halted_ = address == halt_;
  if (halted_ && !outlives_halt_) {
    fail("the firmware halted: " + core_.text_at(core_.general_register(0)));
  }
  return address == call_begins_;
}

void Harness::stay_if_halted() {
  while (halted_) {
    std::deque<uint8_t> ignored;
    std::string silence;
    exchange(-1, ignored, silence);
  }
}

void Harness::exchange(int timeout_ms, std::deque<uint8_t> &received, std::string &to_send) {
  if (!wires_.exchange(timeout_ms, received, to_send)) std::_Exit(EXIT_SUCCESS);
}

std::string Harness::answer(const std::string &command) {
  std::istringstream words(command);
  std::string verb;
  words >> verb;
  if (verb == "outlive-halt") {
    outlives_halt_ = true;
    return "null";
  }
  const std::optional<std::string> result = verb == "flash"  ? flash_.answer(words)
                                            : verb == "read" ? read_symbol(words)
                                                             : own_(verb, words);
  if (!result) fail("the side channel does not understand: " + command);
  return *result;
}

// In hexadecimal. A count of 0 asks for the whole object.
std::optional<std::string> Harness::read_symbol(std::istream &words) const {
  std::string name;
  uint32_t count = 0;
  if (!(words >> name >> count)) return std::nullopt;
  const Elf::Symbol symbol = firmware_.symbol(name);
  std::vector<uint8_t> bytes(count == 0 ? symbol.bytes : count);
  core_.read(symbol.address, bytes);
  std::string text = "\"";
  for (const uint8_t byte : bytes) {
    text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 0xFU]};
  }
  return text + '"';
}

}  // namespace zq
