// Runs one bare-metal program to its end, and measures its marked regions.
// It links Unicorn, which is under the GPL, version 2.
#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "arm/arguments.hpp"
#include "arm/core.hpp"
#include "arm/gauge.hpp"
#include "bare/runtime/services.h"

namespace zq {
namespace {

constexpr const char *kUsage = "usage: sim-bare a9|m3|m4 PROGRAM.elf REPORT.json MOST_INSTRUCTIONS";

Core::Region region_of(const Elf &program, const std::string &name) {
  const uint32_t start = program.symbol("zq_" + name + "_start").address;
  return {start, program.symbol("zq_" + name + "_end").address - start};
}

class Machine final : Core::Listener {
 public:
  Machine(Core::Model model, const Elf &program, uint64_t most_instructions)
      : begin_(program.symbol("zq_region_begin").address),
        end_(program.symbol("zq_region_end").address),
        service_(program.symbol("zq_service").address),
        core_(model, program, region_of(program, "flash"), std::array{region_of(program, "ram")},
              *this),
        gauge_(core_, program,
               {region_of(program, "stack").address, region_of(program, "stack").bytes}),
        instructions_left_(most_instructions) {}

  // The report, as JSON.
  std::string run() {
    if (core_.run() != Core::Stop::kAsked) fail("the program stopped without returning from main");
    std::string fields;
    append(fields, "status", std::to_string(status_));
    append(fields, "regions", '[' + regions_ + ']');
    return '{' + fields + '}';
  }

 private:
  bool enters(uint32_t address, unsigned instructions) override {
    if (instructions > instructions_left_) fail("the program ran too long, near " + hex(address));
    instructions_left_ -= instructions;
    if (address == begin_) {
      if (gauge_.running()) fail("a region began inside another");
      name_ = core_.text_at(core_.general_register(0));
      gauge_.begin();
    } else if (address == end_) {
      if (!gauge_.running()) fail("a region ended that had not begun");
      append(regions_, "{\"name\":" + json_string(name_) + ',' + gauge_.end() + '}');
    }
    gauge_.enters(address, instructions);
    return address != service_ || serve();
  }

  // False when the program has ended.
  bool serve() {
    const uint32_t service = core_.general_register(0);
    const uint32_t address = core_.general_register(1);
    const uint32_t count = core_.general_register(2);
    if (service == ZQ_SERVICE_EXIT) {
      status_ = static_cast<int32_t>(count);
      return false;
    }
    std::vector<uint8_t> bytes(count);
    if (service == ZQ_SERVICE_READ) {
      (void)std::fflush(stdout);
      bytes.resize(std::fread(bytes.data(), 1, count, stdin));
      core_.write(address, bytes);
    } else if (service == ZQ_SERVICE_WRITE) {
      core_.read(address, bytes);
      (void)std::fwrite(bytes.data(), 1, count, stdout);
      (void)std::fflush(stdout);
    }
    core_.set_general_register(0, bytes.size());
    return true;
  }

  const uint32_t begin_, end_, service_;
  Core core_;
  Gauge gauge_;
  uint64_t instructions_left_;
  int32_t status_ = 0;
  std::string name_;
  std::string regions_;
};

}  // namespace
}  // namespace zq

int main(int argc, char **argv) {
  if (argc != 5) zq::fail(zq::kUsage);
  const std::array<std::string, 3> models{"a9", "m3", "m4"};
  const auto *model = std::ranges::find(models, argv[1]);
  if (model == models.end()) zq::fail(zq::kUsage);
  zq::Machine machine(static_cast<zq::Core::Model>(model - models.begin()), zq::Elf(argv[2]),
                      zq::parse_number<uint64_t>(argv[4], zq::kUsage));
  std::ofstream(argv[3]) << machine.run();
  return 0;
}
