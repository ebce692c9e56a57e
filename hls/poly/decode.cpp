#include "poly/decode.hpp"

#include "common/reg.hpp"
#include "common/zero.hpp"

namespace zq {
namespace {

// Fields taken in one cycle. More would outrun the 64-bit input.
constexpr int kGroup = kLanes < 4 ? kLanes : 4;
constexpr int kGroupBits = kGroup / 2;
constexpr int kGroupsInWord = kLanes / kGroup;
constexpr int kSpan = 24 * kGroup;
constexpr int kWindow = kSpan + 64;

// A group of fields at the top of `bits`, the first lowest.
struct Cut {
  ap_uint<kSpan> bits;
  Format format;
  bool valid;
  bool ends;  // nothing of this string follows
};

// Cuts the string into groups. Lengths here count kGroup bits, so a group's is the field width.
Cut cut(hls::stream<DecodeCommand> &commands, hls::stream<StringBeat> &in) {
  static ap_uint<kWindow> window;  // the newest word at the top
  static ap_uint<6> unread;
  static ap_uint<5> width;
  static Format format;
  static bool running;
  static bool exhausted;

  auto group = zero<Cut>();
  group.format = format;
  group.valid = running && unread >= width;
  ap_uint<6> rest = unread;
  if (group.valid) rest = unread - width;
  const bool hungry = running && rest < width;
  group.ends = hungry && exhausted;

  const ap_uint<6> spare_bits = ap_uint<6>(rest) << kGroupBits;
  group.bits = ap_uint<kWindow>(reg(window) << reg(spare_bits)) >> 64;
  group.format = reg(group.format);
  group.valid = reg(group.valid);
  group.ends = reg(group.ends);

  unread = rest;
  if (!running) {
    auto command = zero<DecodeCommand>();
    running = commands.read_nb(command);
    format = command.format;
    width = look_up<5>(command.format, field_width);
    unread = 0;
    exhausted = false;
  } else if (hungry && exhausted) {
    running = false;
  } else if (hungry) {
    const StringBeat beat = in.read();
    window = (window >> 64) | (ap_uint<kWindow>(beat.bytes) << kSpan);
    unread = rest + (64 >> kGroupBits);
    exhausted = beat.last;
  }
  return reg(group);
}

struct Candidates {
  Coefficient value[kGroup];
  bool keep[kGroup];
  bool ends;
};

Coefficient field_of(const Cut &group, int lane) {
  Coefficient field = 0;
  for (int known = ZQ_FORMAT_U1; known <= ZQ_FORMAT_ETA4; ++known) {
    const int width = field_width(known);
    const ap_uint<24> bits = group.bits >> (kSpan - (kGroup - lane) * width);
    if (group.format == known) field = bits & ((1 << width) - 1);
  }
  return field;
}

// Two stages.
Candidates judge(const Cut &group) {
  const Format format = reg(group.format);
  const ap_uint<20> bias = reg(look_up<20>(group.format, field_bias));
  const bool biased = reg(look_up<20>(group.format, field_bias) != 0);
  const bool valid = reg(group.valid);

  auto candidates = zero<Candidates>();
  candidates.ends = reg(group.ends);
  for (int lane = 0; lane < kGroup; ++lane) {
    Coefficient field = reg(field_of(group, lane));
    const ap_uint<4> nibble = field;
    const bool too_large = ap_uint<10>(field >> 13) == 1023 && ap_uint<13>(field) != 0;
    candidates.keep[lane] = valid && !too_large && !(format == ZQ_FORMAT_ETA2 && nibble == 15) &&
                            !(format == ZQ_FORMAT_ETA4 && nibble > 8);
    ap_uint<4> reduced = nibble;
    for (int x = 5; x < 15; ++x) {
      if (format == ZQ_FORMAT_ETA2 && nibble == x) reduced = x % 5;
    }
    field.range(3, 0) = reduced;
    // bias - field = bias + ~field + 1, so one adder serves both kinds of format.
    ap_int<24> term = field;
    if (biased) term = ~term;
    const ap_int<24> value = reg(ap_int<24>(term + (bias | ap_uint<1>(biased))));
    candidates.value[lane] = Coefficient(value) + Coefficient(value < 0 ? kQ : 0);
    candidates.keep[lane] = reg(candidates.keep[lane]);
  }
  candidates.ends = reg(candidates.ends);
  return candidates;
}

// Closes the gaps that rejections leave, and gathers whole words.
void gather(const Candidates &fresh, hls::stream<SampleBeat> &out) {
  static ap_uint<kGroupBits> fill;  // coefficients waiting for their group to be whole
  static Coefficient waiting[kGroup];
  static Word word;
  static ap_uint<kIndexBits - kGroupBits + 1> groups;

  // First which candidate goes to which place, and a stage later the move itself.
  ap_uint<kGroupBits> source[kGroup] = {};
  bool arrives[kGroup] = {};
  const ap_uint<kGroupBits> old_fill = fill;
  ap_uint<kGroupBits + 1> count = fill;
  for (int lane = 0; lane < kGroup; ++lane) {
    for (int place = 0; place < kGroup; ++place) {
      if (fresh.keep[lane] && ap_uint<kGroupBits>(count) == place) {
        source[place] = lane;
        arrives[place] = true;
      }
    }
    if (fresh.keep[lane]) ++count;
  }
  fill = count;
  if (fresh.ends) fill = 0;

  const bool whole = reg(count >= kGroup);
  const bool ends = reg(fresh.ends);
  Coefficient values[kGroup];
  for (int lane = 0; lane < kGroup; ++lane) values[lane] = reg(fresh.value[lane]);

  constexpr int kAllGroups = kN / kGroup;
  const bool append = whole && groups != kAllGroups;
  Word next = word;
  if (append) {
    for (int i = 0; i + kGroup < kLanes; ++i) next.lane[i] = word.lane[i + kGroup];
  }
  for (int place = 0; place < kGroup; ++place) {
    const Coefficient moved = values[reg(source[place]).to_uint()];
    Coefficient joined = moved;
    if (reg(old_fill > place)) joined = waiting[place];
    if (append) next.lane[kLanes - kGroup + place] = joined;
    if (reg(arrives[place])) waiting[place] = moved;
  }
  word = next;

  const bool completes = append && groups == kAllGroups - 1;
  const bool word_done = append && (groups & (kGroupsInWord - 1)) == kGroupsInWord - 1;
  auto beat = zero<SampleBeat>();
  beat.word = next;
  beat.starved = ends && groups != kAllGroups && !completes;
  beat.last = completes || beat.starved;
  if (append) ++groups;
  if (ends) groups = 0;

  const bool send = reg(word_done || beat.starved);
  beat = reg(beat);
  if (send) out.write(beat);
}

}  // namespace
}  // namespace zq

void zq_decode(hls::stream<zq::DecodeCommand> &commands, hls::stream<zq::StringBeat> &in,
               hls::stream<zq::SampleBeat> &out) {
#pragma HLS PIPELINE II = 1
  zq::gather(zq::judge(zq::cut(commands, in)), out);
}
