// A draw is 80 bits: a sign, and r. Its magnitude is the number of i >= 1 with r < R[i].
//
// Eight 79-bit comparisons would be too large. So the binary search runs on 13-bit floating-point
// keys, which keep the order of the values and differ between entries. At most the entry that it
// ends on has the same key as r, and one full comparison settles that.
#include "gauss/gauss.hpp"

#include "common/kernel.hpp"
#include "common/reg.hpp"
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
struct Words {
  Bytes older;
  Bytes newer;
};

struct Feed {
  ap_uint<2> set;
  ap_uint<9> draws;
  bool last_draw;
  bool running;
  bool has_newer;
  bool has_older;

  bool ready() const { return has_newer && has_older; }

  void step(bool chosen, Words &words, hls::stream<GaussCommand> &commands,
            hls::stream<StringBeat> &in) {
    const bool ends = chosen && last_draw;
    const bool moves = chosen || (has_newer && !has_older);
    const bool hungry = running && !ends && (moves || !has_newer);
    if (moves) {
      words.older = words.newer;
      has_older = !(chosen && ap_uint<2>(draws) == 3);
      has_newer = false;
    }
    if (chosen) {
      last_draw = draws == 510;
      ++draws;
    }
    if (hungry) {
      auto beat = zero<StringBeat>();
      has_newer = in.read_nb(beat);
      words.newer = beat.bytes;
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

Draw cut(const Feed &feed0, const Words &words0, const Feed &feed1, const Words &words1,
         bool stream) {
  const ap_uint<9> draws = stream ? feed1.draws : feed0.draws;
  const ap_uint<128> both0 = (words0.newer, words0.older);
  const ap_uint<128> both1 = (words1.newer, words1.older);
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
  draw.tag.last = stream ? feed1.last_draw : feed0.last_draw;
  return draw;
}

// The place of the top non-zero nibble of 2r, that nibble, and the next. Two stages.
Key key_of(const ap_uint<79> &r) {
  const ap_uint<84> padded = ap_uint<84>(r) << 5;
  ap_uint<20> coarse = padded;
  ap_uint<3> group = 0;
  for (int i = 1; i < 5; ++i) {
    if (ap_uint<16>(padded >> (16 * i + 4)) != 0) {
      coarse = padded >> (16 * i);
      group = i;
    }
  }
  coarse = reg(coarse);
  ap_uint<8> leading = coarse;
  leading[0] = true;  // so that r = 0 stays above the unused places
  ap_uint<2> nibble = 0;
  for (int i = 0; i < 4; ++i) {
    if (ap_uint<4>(coarse >> (4 * i + 4)) != 0) {
      leading = coarse >> (4 * i);
      nibble = i;
    }
  }
  const Key key = (reg(group), nibble, leading);
  return reg(key);
}

struct Search {
  Draw draw;
  Key key;
  ap_uint<8> index;  // the last whose key is not below r's
};

// Decides one bit of the index, after those above it.
Search narrow(Search search, int bit) {
  ap_uint<10> place = (search.draw.tag.set, search.index);
  place[bit] = true;
  Key probe = kGaussKeys[place.to_uint()];
  if (bit < 4) {  // enough keys for a block RAM, whose slow output gets a stage to itself
    probe = reg(reg(probe));
    search = reg(reg(search));
  }
  search.index[bit] = search.key <= probe;
  return reg(search);
}

// The signed value of a draw. `tag` comes out in the same stage.
ap_int<9> value_of(const Draw &draw, Tag &tag) {
  Search search = {reg(reg(draw)), key_of(draw.r), 0};
  for (int bit = 7; bit >= 0; --bit) search = narrow(search, bit);
  const ap_uint<10> place = (search.draw.tag.set, search.index);
  const ap_uint<63> high = reg(reg(ap_uint<63>(kGaussHigh[place.to_uint()])));
  const ap_uint<16> low = reg(reg(ap_uint<16>(kGaussLow[place.to_uint()])));
  search = reg(reg(search));
  const bool overshot = reg(search.draw.r >= ap_uint<79>((high, low)) && search.index != 0);
  search = reg(search);

  // -(index - overshot) = ~(index - overshot - 1), so one adder serves both signs.
  const bool negative = search.draw.negative;
  const ap_int<9> sum = search.index - (ap_uint<2>(overshot) + ap_uint<2>(negative));
  tag = reg(search.draw.tag);
  return reg(negative ? ap_int<9>(~sum) : sum);
}

// Gathers one stream's samples into words.
template <bool Stream>
void gather(Sample sample, const Tag &tag, hls::stream<BytesBeat> &out) {
  static Sample waiting[3];
  ZQ_REGISTERS(waiting);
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
  ZQ_REGISTERS(previous);
  const ap_int<9> first = tag.stream ? previous[1] : previous[0];
  if (tag.valid && tag.stream) previous[1] = value;
  if (tag.valid && !tag.stream) previous[0] = value;
  static_assert(kGaussMultipliers[1] == kGaussMultipliers[2], "two sets share k");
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
  ZQ_KERNEL;
  ZQ_PORT(commands0);
  ZQ_PORT(in0);
  ZQ_PORT(out0);
  ZQ_PORT(commands1);
  ZQ_PORT(in1);
  ZQ_PORT(out1);
  static zq::Feed feed0;
  static zq::Feed feed1;
  static zq::Words words0;
  static zq::Words words1;
  static bool served_last;
  ZQ_CONTROL(feed0);
  ZQ_CONTROL(feed1);
  ZQ_CONTROL(served_last);

  const bool stream = feed1.ready() && !(feed0.ready() && served_last);
  const zq::Draw draw = zq::reg(zq::cut(feed0, words0, feed1, words1, stream));
  feed0.step(feed0.ready() && !stream, words0, commands0, in0);
  feed1.step(stream, words1, commands1, in1);
  served_last = stream;

  auto tag = zq::zero<zq::Tag>();
  const ap_int<9> value = zq::value_of(draw, tag);
  const zq::Sample sample = zq::convolve(value, tag);
  zq::gather<false>(sample, tag, out0);
  zq::gather<true>(sample, tag, out1);
}
