// What the kernels' top functions share.
#pragma once

#include <ap_int.h>
#include <hls_stream.h>

#include "common/zero.hpp"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these make pragmas, not expressions
#define ZQ_PRAGMA(text) _Pragma(#text)
// Opens a top function: one call a cycle for ever, and results leave though no input follows.
#define ZQ_KERNEL \
  ZQ_PRAGMA(HLS INTERFACE mode=ap_ctrl_none port=return) ZQ_PRAGMA(HLS PIPELINE II=1 style=flp)
#define ZQ_PORT(stream) \
  ZQ_PRAGMA(HLS INTERFACE mode=ap_fifo port=stream) ZQ_PRAGMA(HLS AGGREGATE variable=stream compact=bit)
// A static that the reset reaches. All others are data, which only a wipe overwrites.
#define ZQ_CONTROL(name) ZQ_PRAGMA(HLS RESET variable=name)
#define ZQ_REGISTERS(name) ZQ_PRAGMA(HLS ARRAY_PARTITION variable=name type=complete dim=0)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

namespace zq {

// A word that is not wanted is left unset, which saves a multiplexer.
template <class T>
T read_if(bool wanted, hls::stream<T> &stream) {
  T word;
  if (wanted) word = stream.read();
  return word;
}

template <class Command, int StepBits>
struct Progress {
  Command command;
  ap_uint<StepBits> step;
  bool active;  // otherwise the call has nothing to do, and all else is zero
  bool last;
};

// Counts through each command's calls, from 0 to last_step(command). The next command is fetched
// in the last call of the one before, so all that this gives comes straight from registers.
template <int StepBits, class Command, class LastStep>
Progress<Command, StepBits> next_step(hls::stream<Command> &commands, const LastStep &last_step) {
  static Progress<Command, StepBits> ahead;
  ZQ_CONTROL(ahead);
  const auto now = ahead;
  if (now.active && !now.last) {
    ++ahead.step;
    ahead.last = now.step == last_step(now.command) - 1;
  } else {
    auto command = zero<Command>();
    ahead = zero<Progress<Command, StepBits>>();
    if (commands.read_nb(command)) ahead = {command, 0, true, last_step(command) == 0};
  }
  return now;
}

// True in the first call after a reset alone. A kernel uses it to forget its data.
inline bool just_reset() {
  static bool running;
  ZQ_CONTROL(running);
  const bool first = !running;
  running = true;
  return first;
}

}  // namespace zq
