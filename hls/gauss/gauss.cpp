// A draw is 80 bits: a sign, and r. Its magnitude is the number of i >= 1 with r < R[i].
//
// Eight 79-bit comparisons would be too large. So the binary search runs on 13-bit floating-point
// keys, which keep the order of the values and differ between entries. At most the entry that it
// ends on has the same key as r, and one full comparison settles that.
#include "gauss/gauss.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"
#include "gauss/gauss_tables.hpp"

namespace zq {
namespace {

using Key = ap_uint<13>;
using Sample = ap_int<13>;

// What travels with a draw.
struct Tag {
  bool valid;
  bool stream;
  ap_uint<2> set;
  bool second;     // of its sample's two draws
  bool ends_word;  // of the output
  bool last;
};

struct Draw {
  ap_uint<79> r;
  bool negative;
  Tag tag;
};

// One input. Five words hold four draws: each word but the first completes one.
struct Feed {
  Bytes older;
  Bytes newer;
  ap_uint<2> set;
  ap_uint<9> draws;
  bool running;
  bool has_newer;
  bool has_older;

  bool ready() const { return has_newer && has_older; }

  void step(bool chosen, hls::stream<GaussCommand> &commands, hls::stream<StringBeat> &in) {
    const bool ends = chosen && draws == 511;
    const bool moves = chosen || (has_newer && !has_older);
    const bool hungry = running && !ends && (moves || !has_newer);
    if (moves) {
      older = newer;
      has_older = !(chosen && ap_uint<2>(draws) == 3);
      has_newer = false;
    }
    if (chosen) ++draws;
    if (hungry) {
      auto beat = zero<StringBeat>();
      has_newer = in.read_nb(beat);
      newer = beat.bytes;
    }
    if (!running) {
      auto command = zero<GaussCommand>();
      running = commands.read_nb(command);
      set = command.set;
    } else if (ends) {
      running = false;
    }
  }
};

Draw cut(const Feed &feed0, const Feed &feed1, bool stream) {
  const ap_uint<9> draws = stream ? feed1.draws : feed0.draws;
  const ap_uint<128> both0 = (feed0.newer, feed0.older);
  const ap_uint<128> both1 = (feed1.newer, feed1.older);
  ap_uint<80> choices[8];
  for (int phase = 0; phase < 4; ++phase) {
    choices[phase] = both0 >> (16 * phase);
    choices[4 + phase] = both1 >> (16 * phase);
  }
  const ap_uint<3> choice = (ap_uint<1>(stream), ap_uint<2>(draws));
  const ap_uint<80> bits = choices[choice.to_uint()];

  auto draw = zero<Draw>();
  draw.r = bits;
  draw.negative = bits[79];
  draw.tag.valid = feed0.ready() || feed1.ready();
  draw.tag.stream = stream;
  draw.tag.set = stream ? feed1.set : feed0.set;
  draw.tag.second = draws[0];
  draw.tag.ends_word = ap_uint<3>(draws) == 7;
  draw.tag.last = draws == 511;
  return draw;
}

// The place of the top non-zero nibble of 2r, that nibble, and the next. Two stages.
Key key_of(const ap_uint<79> &r) {
  const ap_uint<84> padded = ap_uint<84>(r) << 5;
  ap_uint<20> group = padded;
  ap_uint<3> group_place = 0;
  for (int i = 1; i < 5; ++i) {
    if (ap_uint<16>(padded >> (16 * i + 4)) != 0) {
      group = padded >> (16 * i);
      group_place = i;
    }
  }
  group = reg(group);
  ap_uint<8> leading = group;
  ap_uint<2> place = 0;
  for (int i = 1; i < 4; ++i) {
    if (ap_uint<4>(group >> (4 * i + 4)) != 0) {
      leading = group >> (4 * i);
      place = i;
    }
  }
  const Key key = (reg(group_place), place, leading);
  return reg(key);
}

// One step of the search: decides bit `Bit` of the last index whose key is not below r's.
template <int Bit>
void narrow(ap_uint<8> &index, Key &key, Draw &draw) {
  constexpr int kProbes = 128 >> Bit;
  Key probes[4 * kProbes];
  for (int i = 0; i < 4 * kProbes; ++i) {
    probes[i] = i < 3 * kProbes ? kGaussKeys[(2 * i + 1) << Bit] : 0;
  }
  const ap_uint<9 - Bit> place = ap_uint<10>((draw.tag.set, index)) >> (Bit + 1);
  const Key probe = reg(probes[place.to_uint()]);
  index = reg(index);
  key = reg(key);
  draw = reg(draw);
  index[Bit] = key <= probe;
  index = reg(index);
  key = reg(key);
  draw = reg(draw);
  if constexpr (Bit > 0) narrow<Bit - 1>(index, key, draw);
}

// R[i], two stages later. A page is one LUT for each bit that is not always zero in it.
ap_uint<79> entry_at(const ap_uint<10> &place) {
  constexpr int kPage = 64;
  const ap_uint<6> row = place;
  const ap_uint<4> page = place >> 6;
  ap_uint<79> entry = 0;
  for (int known = 0; known < 3 * 256 / kPage; ++known) {
    ap_uint<79> rows[kPage];
    for (int i = 0; i < kPage; ++i) {
      const int at = known * kPage + i;
      rows[i] = (ap_uint<63>(kGaussHigh[at]), ap_uint<16>(kGaussLow[at]));
    }
    const ap_uint<79> found = reg(rows[row.to_uint()]);
    entry |= reg(page == known) ? found : ap_uint<79>(0);
  }
  return reg(entry);
}

// The signed value of a draw, which is delayed to match.
ap_int<9> search(Draw &draw) {
  Key key = key_of(draw.r);
  draw = reg(reg(draw));
  // Unused places have key 0, and r = 0 has the same magnitude as the last entry less one unit.
  key[0] = key[0] || ap_uint<8>(key) == 0;
  ap_uint<8> index = 0;
  narrow<7>(index, key, draw);

  const ap_uint<79> entry = entry_at((draw.tag.set, index));
  index = reg(reg(index));
  draw = reg(reg(draw));
  const bool overshot = reg(draw.r >= entry && index != 0);
  index = reg(index);
  draw = reg(draw);

  // -(index - overshot) = ~(index - overshot - 1), so one adder serves both signs.
  const ap_int<9> sum = index - (ap_uint<2>(overshot) + ap_uint<2>(draw.negative));
  const ap_int<9> value = draw.negative ? ap_int<9>(~sum) : sum;
  draw = reg(draw);
  return reg(value);
}

// Gathers one stream's samples into words.
template <bool Stream>
void gather(Sample sample, const Tag &tag, hls::stream<BytesBeat> &out) {
  static Sample waiting[3];
  const bool mine = tag.valid && tag.second && tag.stream == Stream;
  auto beat = zero<BytesBeat>();
  beat.bytes = (ap_int<16>(sample), ap_int<16>(waiting[2]), ap_int<16>(waiting[1]),
                ap_int<16>(waiting[0]));
  beat.write = true;
  beat.last = tag.last;
  if (mine && tag.ends_word) out.write(beat);
  if (mine) {
    waiting[0] = waiting[1];
    waiting[1] = waiting[2];
    waiting[2] = sample;
  }
}

// x1 + k * x2, when `value` is x2. The tag is delayed to match.
Sample convolve(ap_int<9> value, Tag &tag) {
  static ap_int<9> previous[2];
  const ap_int<9> first = tag.stream ? previous[1] : previous[0];
  if (tag.valid && tag.stream) previous[1] = value;
  if (tag.valid && !tag.stream) previous[0] = value;
  static_assert(kGaussMultipliers[1] == kGaussMultipliers[2]);
  const ap_int<5> multiplier = tag.set == 0 ? kGaussMultipliers[0] : kGaussMultipliers[1];
  const Sample sample = reg(reg(value) * reg(multiplier)) + reg(reg(first));
  tag = reg(reg(reg(tag)));
  return reg(sample);
}

}  // namespace
}  // namespace zq

void zq_gauss(hls::stream<zq::GaussCommand> &commands0, hls::stream<zq::StringBeat> &in0,
              hls::stream<zq::BytesBeat> &out0, hls::stream<zq::GaussCommand> &commands1,
              hls::stream<zq::StringBeat> &in1, hls::stream<zq::BytesBeat> &out1) {
#pragma HLS PIPELINE II = 1
  static zq::Feed feed0;
  static zq::Feed feed1;
  static bool served_last;

  const bool stream = feed1.ready() && !(feed0.ready() && served_last);
  zq::Draw draw = zq::reg(zq::cut(feed0, feed1, stream));
  feed0.step(feed0.ready() && !stream, commands0, in0);
  feed1.step(stream, commands1, in1);
  served_last = stream;

  const ap_int<9> value = zq::search(draw);
  const zq::Sample sample = zq::convolve(value, draw.tag);
  zq::gather<false>(sample, draw.tag, out0);
  zq::gather<true>(sample, draw.tag, out1);
}
