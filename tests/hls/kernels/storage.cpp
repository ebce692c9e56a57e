// Structs, arrays, tables and static variables.
#include <ap_int.h>
#include <hls_stream.h>

#include <array>
#include <cstdint>

#include "common/reg.hpp"
#include "common/zero.hpp"

struct Small {  // passed in registers, with padding
  bool flag;
  ap_int<11> number;
  ap_uint<23> word;
  ap_uint<3> tag;
};

struct Request {
  Small small[2];
  ap_uint<150> wide;
  ap_uint<3> index;
  ap_uint<2> choice;
};

struct Reply {
  Small chosen;
  Small oldest;
  ap_uint<150> wide;
  int32_t looked_up[4];
  ap_uint<9> counts[3];
};

namespace {

struct Squares {
  int16_t row[4][8];
  uint8_t text[32];  // ends in zeros, so that clang gives it a type of its own
};

constexpr Squares make_squares() {
  Squares squares{};
  for (int i = 0; i < 32; ++i) squares.row[i / 8][i % 8] = static_cast<int16_t>(i * i - 300);
  for (int i = 0; i < 5; ++i) squares.text[i] = "\\\"a,\n"[i];
  return squares;
}

Small swapped(Small small) {
  small.flag = !small.flag;
  small.number = small.word;
  return small;
}

Request widened(Request request) {
  request.wide = ~request.wide;
  return request;
}

template <int Start>
ap_uint<9> count(bool up, bool restart) {
  static ap_uint<9> counter = Start;
#pragma HLS RESET variable = counter
  if (up) ++counter;
  if (restart) counter = Start;
  return counter;
}

}  // namespace

void zq_storage(hls::stream<Request> &in, hls::stream<Reply> &out) {
#pragma HLS PIPELINE II = 1
  static constexpr Squares kSquares = make_squares();
  static Small history[5];
  static int32_t cells[8] = {1, -2, 3};
#pragma HLS ARRAY_PARTITION variable = cells complete
#pragma HLS RESET variable = cells
#pragma HLS RESET variable = history
  const Request request = in.read();
  const int index = request.index.to_int();
  auto reply = zq::zero<Reply>();

  const Small &chosen = request.choice[0] ? request.small[0] : request.small[1];
  reply.chosen = swapped(zq::reg(chosen));
  reply.oldest = history[index < 5 ? index : 4];
  if (request.choice[1]) {
    for (int i = 4; i > 0; --i) history[i] = history[i - 1];
    history[0] = reply.chosen;
  }
  reply.wide = widened(request).wide ^ (request.wide >> 1);

  std::array<int32_t, 8> local{};
  local[index] = chosen.number.to_int();
  reply.looked_up[0] = kSquares.row[request.choice.to_int()][index];
  reply.looked_up[1] = kSquares.text[index];
  reply.looked_up[2] = local[chosen.tag.to_int()];
  reply.looked_up[3] = cells[chosen.tag.to_int()];
  cells[index] ^= chosen.word.to_int();

  const bool restart = chosen.word == 0;
  reply.counts[0] = count<0>(chosen.flag, restart);
  reply.counts[1] = count<77>(zq::reg(zq::reg(chosen.flag)), restart);
  if (restart) reply.counts[2] = zq::reg(ap_uint<9>(5));
  out.write(reply);
}
