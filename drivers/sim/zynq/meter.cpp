#include "zynq/meter.hpp"

#include <algorithm>
#include <span>

#include "arm/json.hpp"

namespace zq {
namespace {

constexpr std::array kStateNames{"running", "register", "cache", "asleep"};

std::string in_units(Time time, Time unit) {
  return std::to_string(static_cast<double>(time) / static_cast<double>(unit));
}

std::string differences(std::span<const uint64_t> after, std::span<const uint64_t> before) {
  std::string list;
  for (size_t i = 0; i < after.size(); ++i) append(list, std::to_string(after[i] - before[i]));
  return '[' + list + ']';
}

}  // namespace

void Meter::call_begins(unsigned request, Time now, uint64_t instructions) {
  if (detail_ == Detail::kOff) return;
  in_call_ = true;
  call_ = {request, now, instructions, zq_overlay_count(overlay_), kNever, {}, {}};
  stack_.paint();
  profile_.begin(instructions);
  state_since_ = now;
  change_state(CpuState::kRunning, now);
  zq_overlay_set_tracing(overlay_, detail_ == Detail::kTimeline);
}

void Meter::register_written(uint64_t cycle) {
  call_.first_write = std::min(call_.first_write, cycle);
}

void Meter::change_state(CpuState state, Time now) {
  call_.time_in_state[static_cast<size_t>(state_)] += now - state_since_;
  state_ = state;
  state_since_ = now;
  if (in_call_ && detail_ == Detail::kTimeline) call_.states.emplace_back(now, state);
}

void Meter::call_ends(Time now, uint64_t instructions) {
  if (!in_call_) return;
  change_state(CpuState::kRunning, now);
  in_call_ = false;
  const zq_overlay_counters counters = zq_overlay_count(overlay_);
  const uint64_t last_interrupt = zq_overlay_last_interrupt(overlay_);
  const uint64_t cycles =
      last_interrupt > call_.first_write ? last_interrupt - call_.first_write : 0;
  std::string states;
  for (size_t i = 0; i < kStateNames.size(); ++i) {
    append(states, kStateNames[i], in_units(call_.time_in_state[i], kMicrosecond));
  }

  std::string fields;
  append(fields, "request", std::to_string(call_.request));
  append(fields, "us", in_units(now - call_.start, kMicrosecond));
  append(fields, "cpu_us", '{' + states + '}');
  append(fields, "cpu_instructions", std::to_string(instructions - call_.instructions));
  append(fields, "pl_cycles", std::to_string(cycles));
  append(fields, "interrupts", std::to_string(counters.interrupts - call_.counters.interrupts));
  append(fields, "stack_bytes", std::to_string(stack_.used()));
  append(fields, "profile", profile_.end(instructions));
  append(fields, "busy", differences(counters.busy, call_.counters.busy));
  append(fields, "stall", differences(counters.stall, call_.counters.stall));
  append(finished_, '{' + fields + ',' + timeline() + '}');
  zq_overlay_set_tracing(overlay_, false);
}

// Times are logic cycles from the start of the call.
std::string Meter::timeline() const {
  std::string cpu;
  for (const auto &[time, state] : call_.states) {
    const std::string name = json_string(kStateNames[static_cast<size_t>(state)]);
    append(cpu, '[' + in_units(time - call_.start, kLogicCycle) + ',' + name + ']');
  }
  std::string units;
  size_t count = 0;
  const zq_overlay_activity *trace = zq_overlay_trace(overlay_, &count);
  for (const zq_overlay_activity &entry : std::span(trace, count)) {
    const Time time = std::max(entry.cycle * kLogicCycle, call_.start) - call_.start;
    append(units, '[' + in_units(time, kLogicCycle) + ',' + std::to_string(entry.busy) + ',' +
                      std::to_string(entry.stall) + ']');
  }
  return R"("cpu_trace":[)" + cpu + R"(],"unit_trace":[)" + units + ']';
}

std::string Meter::take() {
  return '[' + std::exchange(finished_, {}) + ']';
}

}  // namespace zq
