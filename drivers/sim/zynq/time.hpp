// Simulated time, in a unit that divides the periods of both clocks.
#pragma once

#include <cstdint>

#include "assumptions.h"

namespace zq {

using Time = uint64_t;

constexpr Time kCpuCycle = ZQ_LOGIC_MHZ;
constexpr Time kLogicCycle = ZQ_CPU_MHZ;
constexpr Time kMicrosecond = kCpuCycle * kLogicCycle;
constexpr Time kNanosecond = kMicrosecond / 1000;
constexpr Time kInstruction = kCpuCycle * ZQ_CPU_CYCLES_PER_100 / 100;
constexpr Time kNever = UINT64_MAX;

}  // namespace zq
