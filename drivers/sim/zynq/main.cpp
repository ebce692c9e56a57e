// The virtual Zynq as a program of its own. It links Unicorn, which is under the GPL, version 2.
#include <charconv>
#include <csignal>
#include <string_view>

#include "arm/elf.hpp"
#include "arm/failure.hpp"
#include "zynq/board.hpp"

namespace {

constexpr const char *kUsage = "usage: sim-zynq FIRMWARE.elf SIDE_CHANNEL_DESCRIPTOR SEED";

template <class Number>
Number parse(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) zq::fail(kUsage);
  return value;
}

}  // namespace

int main(int argc, char **argv) {
  if (argc != 4) zq::fail(kUsage);
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for the host, which then hangs up
  zq::Board(zq::Elf(argv[1]), parse<int>(argv[2]), parse<uint32_t>(argv[3])).run();
  return 0;
}
