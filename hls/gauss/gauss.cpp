// A draw is 80 bits: a sign, and r. Its magnitude is the number of i >= 1 with r < R[i].
//
// Eight 79-bit comparisons would be too large. So the binary search runs on 13-bit floating-point
// keys, which keep the order of the values and differ between entries. At most the entry that it
// ends on has the same key as r, and one comparison of the remaining bits settles that.
#include "gauss/gauss.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"
#include "gauss/gauss_tables.hpp"

namespace zq {
namespace {

constexpr int kRestBits = 40;

using Key = ap_uint<13>;
using Rest = ap_uint<kRestBits>;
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

// r in floating point. No entry has a bit beyond `rest`, so dropping those of r changes no order.
struct Float {
  Key key;  // the place of the top non-zero nibble of 2r, that nibble, and the next
  Rest rest;
};

// Four stages.
Float normalised(const ap_uint<79> &r) {
  constexpr int kBelow = kRestBits + 4;
  const ap_uint<80 + kBelow> padded = ap_uint<80 + kBelow>(r) << (kBelow + 1);
  ap_uint<3> group = 0;
  for (int i = 1; i < 5; ++i) {
    if (ap_uint<16>(padded >> (16 * i + kBelow)) != 0) group = i;
  }
  ap_uint<16 + kBelow> coarse = 0;
  for (int i = 0; i < 5; ++i) {
    if (reg(group) == i) coarse = reg(padded) >> (16 * i);
  }
  coarse = reg(coarse);
  ap_uint<2> nibble = 0;
  for (int i = 1; i < 4; ++i) {
    if (ap_uint<4>(coarse >> (4 * i + kBelow)) != 0) nibble = i;
  }
  const ap_uint<8 + kRestBits> fine = reg(coarse) >> (ap_uint<4>(reg(nibble)) << 2);
  ap_uint<8> leading = fine >> kRestBits;
  leading[0] = leading[0] || ap_uint<4>(leading >> 4) == 0;  // r = 0 stays above the unused places
  return reg(Float{(reg(reg(reg(group))), reg(nibble), leading), fine});
}

struct Search {
  Float r;
  ap_uint<8> index;  // the last whose key is not below r's
  bool tied;
  bool negative;
  Tag tag;
};

// Decides one bit of the index in each stage, from `Bit` down.
template <int Bit>
Search narrow(Search search) {
  constexpr int kProbes = 128 >> Bit;
  Key probes[4 * kProbes];
  for (int i = 0; i < 4 * kProbes; ++i) {
    probes[i] = i < 3 * kProbes ? kGaussKeys[(2 * i + 1) << Bit] : 0;
  }
  const ap_uint<9 - Bit> place = ap_uint<10>((search.tag.set, search.index)) >> (Bit + 1);
  const Key probe = probes[place.to_uint()];
  search.index[Bit] = search.r.key <= probe;
  search.tied |= search.r.key == probe;
  if constexpr (Bit > 0) return narrow<Bit - 1>(reg(search));
  return reg(search);
}

// Looked up whole, this table would become block RAM.
Rest rest_at(const ap_uint<10> &place) {
  constexpr int kPage = 64;
  const ap_uint<6> row = place;
  Rest rest = 0;
  for (int page = 0; page < 3 * 256 / kPage; ++page) {
    Rest rows[kPage];
    for (int i = 0; i < kPage; ++i) rows[i] = kGaussRests[page * kPage + i];
    rest |= place >> 6 == page ? rows[row.to_uint()] : Rest(0);
  }
  return rest;
}

// The signed value of a draw. `tag` comes out in the same stage.
ap_int<9> value_of(const Draw &draw, Tag &tag) {
  const Draw late = reg(reg(reg(reg(draw))));
  Search search = narrow<7>({normalised(draw.r), 0, false, late.negative, late.tag});
  const Rest rest = reg(rest_at((search.tag.set, search.index)));
  search = reg(search);
  const bool overshot = reg(search.tied && search.r.rest >= rest);
  search = reg(search);

  // -(index - overshot) = ~(index - overshot - 1), so one adder serves both signs.
  const ap_int<9> sum = search.index - (ap_uint<2>(overshot) + ap_uint<2>(search.negative));
  tag = reg(search.tag);
  return reg(search.negative ? ap_int<9>(~sum) : sum);
}

// Gathers one stream's samples into words.
template <bool Stream>
void gather(Sample sample, const Tag &tag, hls::stream<BytesBeat> &out) {
  static Sample waiting[3];
  const bool mine = tag.valid && tag.second && tag.stream == Stream;
  auto beat = zero<BytesBeat>();
  beat.bytes =
      (ap_int<16>(sample), ap_int<16>(waiting[2]), ap_int<16>(waiting[1]), ap_int<16>(waiting[0]));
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
  const zq::Draw draw = zq::reg(zq::cut(feed0, feed1, stream));
  feed0.step(feed0.ready() && !stream, commands0, in0);
  feed1.step(stream, commands1, in1);
  served_last = stream;

  auto tag = zq::zero<zq::Tag>();
  const ap_int<9> value = zq::value_of(draw, tag);
  const zq::Sample sample = zq::convolve(value, tag);
  zq::gather<false>(sample, tag, out0);
  zq::gather<true>(sample, tag, out1);
}
