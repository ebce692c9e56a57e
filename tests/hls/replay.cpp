// Replays a testbench's trace into a Verilated kernel: replay TRACE WIPE_CYCLES DRAIN_CYCLES.
// It prints a line each for the cycles taken, and for the registers in which two kernels with
// different pasts differ after a reset, and after a wipe.
// ports.h, which the tests write, includes the model and defines PORTS and STORAGE.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "ports.h"

namespace {

using Bits = std::string;  // lowest first

constexpr long kForever = 1L << 30;

std::mt19937 generator(1);

[[noreturn]] void fail(const std::string &why) {
  std::cerr << why << '\n';
  std::exit(1);
}

struct Stream {
  std::string name;
  bool is_input;
  size_t width;
  uint8_t *data;  // Verilator keeps a port of any width as little-endian bytes
  uint8_t &valid;
  uint8_t &ready;
  const uint8_t *delay;  // of an output whose `ready` is a credit
  std::vector<Bits> words = {};
  size_t next = 0;
  unsigned stall_percent = 0;
  bool offering = false;
  long since_ready = kForever;

  // Like a FIFO, an input keeps offering a word until it is taken. Otherwise it carries rubbish.
  void drive() {
    const bool willing = generator() % 100 >= stall_percent;
    if (!is_input) {
      ready = willing;
    } else if (!offering) {
      valid = offering = willing && next < words.size();
      for (size_t i = 0; i < width; ++i) {
        if (i % 8 == 0) data[i / 8] = 0;
        data[i / 8] |= (offering ? words[next][i] == '1' : generator() % 2) << (i % 8);
      }
    }
  }

  void observe() {
    since_ready = ready ? 0 : since_ready + 1;
    if (!valid || (!ready && delay == nullptr)) return;
    if (delay != nullptr && since_ready > *delay) fail(name + " gave a word without credit");
    if (next == words.size()) fail(name + " gave a word too many");
    for (size_t i = 0; i < width && !is_input; ++i) {
      if (words[next][i] != 'x' && (data[i / 8] >> (i % 8) & 1) != words[next][i] - '0') {
        fail(name + " differs in word " + std::to_string(next) + ", bit " + std::to_string(i));
      }
    }
    ++next;
    offering = false;
  }

  void rest() {
    if (is_input) std::fill_n(data, (width + 7) / 8, 0);
    (is_input ? valid : ready) = !is_input;
  }

  void restart() {
    next = stall_percent = 0;
    offering = false;
    since_ready = kForever;
  }
};

class Replay {
 public:
#define PORT(NAME, IS_INPUT, WIDTH, DELAY)          \
  Stream{#NAME,                                     \
         IS_INPUT,                                  \
         WIDTH,                                     \
         reinterpret_cast<uint8_t *>(&model_.NAME), \
         model_.NAME##_vld,                         \
         model_.NAME##_rdy,                         \
         DELAY},
  explicit Replay(const char *trace) : streams_{PORTS} {
    std::ifstream file(trace);
    for (std::string name, word; file >> name >> word;) {
      if (name != "calls") find(name, word.size()).words.push_back(word);
    }
    for (const Stream &stream : streams_) {
      if (stream.words.empty()) fail("the trace has no word for " + stream.name);
    }
  }

  // Resets the kernel for one cycle, and runs until the trace ends or `limit` cycles have passed.
  long run(bool stalls, long limit) {
    hold(true, false, 1);
    for (Stream &stream : streams_) stream.restart();
    long cycles = 0;
    for (long last_move = 0; cycles < limit && remaining() > 0; ++cycles) {
      const size_t before = remaining();
      cycle(stalls);
      if (remaining() < before) last_move = cycles;
      if (cycles - last_move > 20000) fail("the kernel hangs");
    }
    return cycles;
  }

  void expect_silence() {
    for (Stream &stream : streams_) stream.stall_percent = 0;
    for (int i = 0; i < 500; ++i) cycle(false);
  }

  // As the overlay does after it has cut a job off: the inputs rest, and `rst` outlasts `wipe`.
  void scrub(bool wipe, long cycles, long drain_cycles) {
    for (Stream &stream : streams_) stream.rest();
    if (drain_cycles > 0) hold(true, false, 1);
    hold(false, false, drain_cycles);
    hold(true, wipe, cycles);
    hold(true, false, 1);
  }

  std::map<std::string, std::string> storage() const {
    std::map<std::string, std::string> bytes;
#define STORED(NAME)                                                       \
  bytes[#NAME].assign(reinterpret_cast<const char *>(&model_.rootp->NAME), \
                      sizeof model_.rootp->NAME);
    STORAGE
    return bytes;
  }

 private:
  Stream &find(const std::string &name, size_t width) {
    for (Stream &stream : streams_) {
      if (stream.name == name && stream.width == width) return stream;
    }
    fail("no port " + name + " has " + std::to_string(width) + " bits");
  }

  size_t remaining() const {
    size_t words = 0;
    for (const Stream &stream : streams_) words += stream.words.size() - stream.next;
    return words;
  }

  void edge(int level) {
    model_.clk = level;
    model_.eval();
  }

  void hold(bool rst, bool wipe, long cycles) {
    model_.rst = rst;
    model_.wipe = wipe;
    for (long i = 0; i < 2 * cycles; ++i) edge(i % 2);
    model_.rst = model_.wipe = 0;
  }

  // Each stream has its own spells of free flow, stutter and near standstill.
  void cycle(bool stalls) {
    static constexpr unsigned kPercents[] = {0, 0, 0, 10, 50, 97};
    for (Stream &stream : streams_) {
      if (stalls && generator() % 60 == 0) stream.stall_percent = kPercents[generator() % 6];
      stream.drive();
    }
    edge(0);
    for (Stream &stream : streams_) stream.observe();
    edge(1);
  }

  Vkernel model_;
  std::vector<Stream> streams_;
};

void print_differences(const Replay &one, const Replay &other) {
  const auto others = other.storage();
  for (const auto &[name, bytes] : one.storage()) {
    if (bytes != others.at(name)) std::cout << name << ' ';
  }
  std::cout << '\n';
}

}  // namespace

int main(int, char **argv) {
  Verilated::randReset(2);  // registers begin with rubbish
  Verilated::randSeed(1);
  Replay replay(argv[1]);
  const long cycles = replay.run(false, kForever);
  replay.expect_silence();
  replay.run(true, cycles / 7);  // leaves work in flight for the next reset to clear
  replay.run(true, kForever);
  replay.expect_silence();
  std::cout << cycles << '\n';

  for (const bool wipe : {false, true}) {
    Replay other(argv[1]);  // rubbish in every bit is the worst past of all
    other.run(true, 0);
    replay.run(true, cycles / 5);
    for (Replay *each : {&replay, &other}) {
      each->scrub(wipe, std::stol(argv[2]), wipe ? std::stol(argv[3]) : 0);
    }
    print_differences(replay, other);
  }
  replay.run(true, cycles / 7);  // a wiped kernel works
}
