#include "gauss/guided_cdt.hpp"

#include "gauss/model.hpp"

extern "C" {
#include "bliss/leaky_cdt.c"  // NOLINT(bugprone-suspicious-include)

void zq_random_refill(zq_random_bits * /*bits*/) {
  zq::tb::expect(false, "the model stays within the bytes that it is given");
}
}

namespace zq::tb {
namespace {

using ByteString = std::vector<uint8_t>;

ByteString bytes;
std::vector<int32_t> samples;

// Lets the C sampler take one sample from `start` and random bytes after it.
void add_sample(ByteString start) {
  static zq_random_bits bits;
  while (start.size() < 2 * ZQ_CDT_BYTES + 2) start.push_back(random_below(256));
  bits.next = start.data();
  bits.end = start.data() + start.size();
  samples.push_back(zq_cdt_sampler.sample(0, &bits));
  bytes.insert(bytes.end(), start.cbegin(), start.cbegin() + (bits.next - start.data()));
}

// `step` is 1 or -1.
ByteString stepped(ByteString r, int step) {
  for (auto byte = r.rbegin(); byte != r.rend(); ++byte) {
    *byte += step;
    if (*byte != (step > 0 ? 0 : 255)) break;
  }
  return r;
}

void add_thresholds() {
  const zq_cdt_table &table = zq_cdt_tables[0];
  for (int zeros = 0; zeros < ZQ_CDT_BYTES; ++zeros) {
    const zq_cdt_group &group = table.groups[zeros];
    for (int at = group.offset; at < table.groups[zeros + 1].offset; at += group.width) {
      ByteString entry(ZQ_CDT_BYTES);
      std::copy_n(table.bytes + at, group.width, entry.begin() + zeros);
      for (const ByteString &r : {stepped(entry, -1), entry, stepped(entry, 1)}) add_sample(r);
    }
  }
  for (const uint8_t fill : {0, 255}) add_sample(ByteString(2 * ZQ_CDT_BYTES + 2, fill));
}

int run(bool only_rate) {
  constexpr int kRandom = 4000;
  Port<ap_uint<8>> in("in");
  Port<ap_int<13>> out("out");
  Kernel kernel([&] { zq_guided_cdt(in, out); });
  if (!only_rate) add_thresholds();
  for (int i = 0; i < kRandom; ++i) add_sample({});
  const int64_t calls = check_samples(kernel, in, out, bytes, samples);
  const auto count = static_cast<int64_t>(samples.size());
  return only_rate ? report_rate(count, calls) : passed(count, 3 * 264 + 2 + kRandom);
}

}  // namespace
}  // namespace zq::tb

int main(int count, char ** /*arguments*/) {
  return zq::tb::run(count > 1);
}
