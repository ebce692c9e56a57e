#include "gauss/gauss.hpp"

#include <array>
#include <vector>

#include "gauss/model.hpp"

extern "C" {
#include "bliss/gauss.c"  // NOLINT(bugprone-suspicious-include)
}

namespace zq::tb {
namespace {

constexpr int kDraws = 512;
constexpr int kLatency = 8;  // in calls: the stages of the pipeline take none

struct Stream {
  Port<GaussCommand> commands;
  Port<StringBeat> in;
  Port<BytesBeat> out;
};

std::array<Stream, 2> streams{{
    {Port<GaussCommand>("commands0"), Port<StringBeat>("in0"), Port<BytesBeat>("out0")},
    {Port<GaussCommand>("commands1"), Port<StringBeat>("in1"), Port<BytesBeat>("out1")},
}};
Kernel kernel([] {
  zq_gauss(streams[0].commands, streams[0].in, streams[0].out, streams[1].commands, streams[1].in,
           streams[1].out);
});

// A command's input, and what the C sampler makes of it.
class Part {
 public:
  // Random draws follow the given ones.
  explicit Part(int set, const std::vector<Wide> &draws = {}) : set_(set) {
    for (size_t i = 0; i < kDraws; ++i) {
      const Wide r = i < draws.size() ? draws[i] : Wide{random_word()} << 15 ^ random_word();
      const Wide draw = r | static_cast<Wide>(random_bit()) << 79;
      for (int shift = 0; shift < 80; shift += 8) bytes_.push_back(draw >> shift & 0xFF);
    }
    zq_gauss_samples(zq_gauss_table_of(set), samples_.data(), bytes_.data(), samples_.size());
  }

  void command(Stream &stream) const { stream.commands.put({set_}); }

  void feed(Stream &stream, int words = kGaussWordsIn) {
    for (; words > 0 && fed_ < kGaussWordsIn; --words, ++fed_) {
      stream.in.put({zq_load64(&bytes_[8 * fed_]), fed_ == kGaussWordsIn - 1});
    }
  }

  // Without a further call of the kernel.
  void check(Stream &stream) const {
    for (int word = 0; word < kGaussWordsOut; ++word) {
      const BytesBeat beat = stream.out.take();
      expect(beat.write && beat.last == (word == kGaussWordsOut - 1), "the last word is marked");
      for (int i = 0; i < 4; ++i) {
        const auto sample = static_cast<int16_t>(beat.bytes.to_uint64() >> (16 * i));
        expect(sample == samples_[4 * word + i], "the sample is the C sampler's");
      }
    }
  }

 private:
  int set_;
  size_t fed_ = 0;
  std::vector<uint8_t> bytes_;
  std::array<int16_t, kDraws / 2> samples_{};
};

// Each entry and each power of two at -1, 0 and +1, the ends, and random values of every size.
std::vector<Wide> edges(int set) {
  const zq_gauss_table &table = *zq_gauss_table_of(set);
  std::vector<Wide> draws{0, (Wide{1} << 79) - 1};
  const auto around = [&](Wide r) { draws.insert(draws.end(), {r - 1, r, r + 1}); };
  for (int i = 0; i < table.count; ++i)
    around(Wide{table.entries[i]} << (i < table.large ? 16 : 0));
  for (int bit = 0; bit < 79; ++bit) around(Wide{1} << bit);
  while (draws.size() < size_t{3} * kDraws) {
    draws.push_back((Wide{random_word()} << 15 ^ random_word()) >> random_below(79));
  }
  return draws;
}

void alone(Stream &stream, Part part) {
  part.command(stream);
  part.feed(stream);
  kernel.tick(kGaussWordsIn + kLatency);
  part.check(stream);
}

// As two Keccak cores feed it: 17 words in 24 cycles each.
void together(Part first, Part second) {
  first.command(streams[0]);
  second.command(streams[1]);
  for (int calls = 0; calls < 2 * kDraws + kLatency; ++calls) {
    if (calls % 24 < 17) {
      first.feed(streams[0], 1);
      second.feed(streams[1], 1);
    }
    kernel.tick();
  }
  first.check(streams[0]);
  second.check(streams[1]);
}

void one_starves(Stream &starved, Stream &other) {
  Part slow(1);
  slow.command(starved);
  slow.feed(starved, 13);
  kernel.tick(20);
  alone(other, Part(2));
  slow.feed(starved);
  kernel.tick(kGaussWordsIn);
  slow.check(starved);
}

void queued(Stream &stream) {
  std::array<Part, 3> parts{Part(2), Part(0), Part(1)};
  for (Part &part : parts) {
    part.command(stream);
    part.feed(stream);
  }
  kernel.tick(3 * (kGaussWordsIn + kLatency));
  for (const Part &part : parts) part.check(stream);
}

int measure() {
  std::array<Part, 2> parts{Part(0), Part(0)};
  for (int side = 0; side < 2; ++side) {
    parts[side].command(streams[side]);
    parts[side].feed(streams[side]);
  }
  int calls = 0;
  const auto words = [] { return streams[0].out.size() + streams[1].out.size(); };
  for (; words() < size_t{2} * kGaussWordsOut && calls < 10000; ++calls) kernel.tick();
  for (int side = 0; side < 2; ++side) parts[side].check(streams[side]);
  return report_rate(kDraws, calls);
}

int run() {
  int cases = 0;
  for (int set = 0; set < 3; ++set) {
    const std::vector<Wide> draws = edges(set);
    for (auto first = draws.begin(); first != draws.end(); first += kDraws, ++cases) {
      alone(streams[cases % 2], Part(set, {first, first + kDraws}));
    }
    alone(streams[0], Part(set, std::vector<Wide>(kDraws, 0)));
    for (int other = 0; other < 3; ++other, ++cases) together(Part(set), Part(other));
  }
  for (int side = 0; side < 2; ++side, cases += 2) {
    one_starves(streams[side], streams[1 - side]);
    queued(streams[side]);
  }
  kernel.finish(streams[0].commands, streams[0].in, streams[0].out, streams[1].commands,
                streams[1].in, streams[1].out);
  return passed(cases, 3 * (3 + 3) + 4);
}

}  // namespace
}  // namespace zq::tb

int main(int count, char ** /*arguments*/) {
  return count > 1 ? zq::tb::measure() : zq::tb::run();
}
