// Branches, loops and calls whose course depends on data, and C's own integers.
#include <ap_int.h>
#include <hls_stream.h>

#include <algorithm>
#include <cstdint>

enum class Mode : uint8_t { kAdd, kSubtract, kFallThrough };

struct Question {
  uint8_t bytes[6];
  int16_t x;
  uint64_t lane;
  bool p;
  bool q;
};

struct Answer {
  int32_t value[10];
  uint64_t lane;
};

namespace {

int first_pair(const uint8_t (&bytes)[6]) {
  for (int i = 0; i < 5; ++i) {
    if (bytes[i] == 0) continue;
    if (bytes[i] > 127 && bytes[i + 1] > 127) return i;
  }
  return -1;
}

int sum_until(const Question &question) {
  int sum = 0;
  for (const uint8_t byte : question.bytes) {
    for (int bit = 0; bit < 3; ++bit) {
      if ((byte >> bit & 1) == 0 || (question.p && bit == 2)) break;
      sum += bit + 1;
    }
    if (question.q && byte == 255) break;
  }
  return sum;
}

int by_mode(Mode mode, int x) {
  int result = 7;
  switch (mode) {
    case Mode::kFallThrough:
      result = 100;
      [[fallthrough]];
    case Mode::kAdd:
      result += x;
      break;
    case Mode::kSubtract:
      return result - x;
    default:
      result = -result;
  }
  return result;
}

int triangle(int n) {
  return n == 0 ? 0 : n + triangle(n - 1);
}

template <class Function>
int twice(Function function, int x) {
  return function(function(x));
}

int halve(int x) {
  return x >> 1;
}

}  // namespace

void zq_control(hls::stream<Question> &in, hls::stream<Answer> &out) {
#pragma HLS PIPELINE II = 1
#pragma HLS INTERFACE axis port = in
  const Question question = in.read();
  const int x = question.x;
  int calls = 0;
  const auto counted = [&](bool value) {
    ++calls;
    return value;
  };
  Answer answer{};
  answer.value[0] = first_pair(question.bytes);
  answer.value[1] = sum_until(question);
  answer.value[2] = by_mode(static_cast<Mode>(question.bytes[0] % 4), x);
  answer.value[3] = (counted(question.p) && counted(x < 0)) || counted(question.q) ? x : -x;
  answer.value[4] = calls;
  answer.value[5] = twice(halve, x) + twice([&](int y) { return y + x; }, 0) + triangle(4);
  answer.value[6] = std::min(x, 300) * static_cast<int8_t>(question.bytes[1]);
  answer.value[7] = x >> (question.bytes[2] & 15);
  answer.value[8] = question.bytes[3] / 8 + (static_cast<unsigned>(x) < 1000U ? 1 : 0);
  answer.lane = question.lane << (question.bytes[4] & 63) ^ question.lane >> 61;
  if (question.p) {
    answer.value[9] = 1;
    out.write(answer);
    return;
  }
  // Only a proof tells that these two exclude each other.
  if (x == 0) out << answer;
  answer.value[9] = 2;
  if (x != 0) out << answer;
}
