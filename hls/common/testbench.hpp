// What the kernels' C++ testbenches share. Not for synthesis.
//
// A testbench feeds and drains its kernel through Ports. If ZQ_TRACE names a file, every word that
// passes a Port is written there, so that the tests can replay the run into the kernel's Verilog.
#pragma once

#include <hls_stream.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <utility>

#include "common/fields.hpp"

namespace zq::tb {

// Each line is a port's name and a word in binary, lowest bit first; or "calls" and their number.
inline std::ofstream &trace() {
  static const char *const kPath = std::getenv("ZQ_TRACE");
  static std::ofstream file = kPath != nullptr ? std::ofstream(kPath) : std::ofstream();
  return file;
}

inline void expect(bool holds, const char *what, const char *file = __builtin_FILE(),
                   int line = __builtin_LINE()) {
  if (holds) return;
  std::cerr << file << ':' << line << ": failed: " << what << '\n';
  std::exit(1);
}

// The same numbers in every run.
inline uint64_t random_word() {
  static std::mt19937_64 generator(204);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  return generator();
}

inline int random_below(int limit) {
  return static_cast<int>(random_word() % limit);
}

inline int random_between(int low, int high) {
  return low + random_below(high - low + 1);
}

inline bool random_bit() {
  return random_below(2) == 1;
}

// One argument of the kernel, under the name that it has there.
template <class T>
class Port : public hls::stream<T> {
 public:
  // `unused_bits` says how many of a word's lowest bits mean nothing, and may depend on timing.
  explicit Port(const char *name, int (*unused_bits)(const T &) = nullptr)
      : hls::stream<T>(name), name_(name), unused_bits_(unused_bits) {}

  void put(const T &word) {
    record(word);
    this->write(word);
  }

  T take() {
    expect(!this->empty(), "the kernel has written a word");
    const T word = this->read();
    record(word);
    return word;
  }

 private:
  void record(T word) const {
    if (!trace().is_open()) return;
    std::string bits;
    for_each_scalar(word, [&](const auto &scalar, int width) {
      for (int i = 0; i < width; ++i) {
        if constexpr (std::is_class_v<std::decay_t<decltype(scalar)>>) {
          bits += scalar[i] ? '1' : '0';
        } else {
          bits += (static_cast<uint64_t>(scalar) >> i & 1) != 0 ? '1' : '0';
        }
      }
    });
    if (unused_bits_ != nullptr) std::fill_n(bits.begin(), unused_bits_(word), 'x');
    trace() << name_ << ' ' << bits << '\n';
  }

  const char *name_;
  int (*unused_bits_)(const T &);
};

// Calls the kernel, and counts the calls: without stalls the Verilog may take no more cycles.
template <class Call>
class Kernel {
 public:
  explicit Kernel(Call call) : call_(std::move(call)) {}

  void tick(int calls = 1) {
    for (int i = 0; i < calls; ++i) call_();
    calls_ += calls;
  }

  template <class T>
  T await(Port<T> &output) {
    constexpr int kPatience = 100000;
    for (int i = 0; i < kPatience && output.empty(); ++i) tick();
    return output.take();
  }

  // Ends the trace. Every word must have been used.
  template <class... Ports>
  void finish(Ports &...ports) {
    expect((ports.empty() && ...), "no word is left in a stream");
    trace() << "calls " << calls_ << '\n';
    trace().close();
  }

 private:
  Call call_;
  int64_t calls_ = 0;
};

// The last line of a testbench's main().
inline int passed(int64_t cases, int64_t planned) {
  std::cout << cases << " cases ran\n";
  expect(cases == planned, "all planned cases ran");
  return 0;
}

}  // namespace zq::tb
