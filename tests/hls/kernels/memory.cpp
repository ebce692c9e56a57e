// RAMs, delay lines, kept wires, and data that feeds back. None of it is reset.
#include "common/kernel.hpp"
#include "common/ram.hpp"
#include "common/reg.hpp"

struct Entry {
  ap_int<11> number;
  bool flag;
};

struct Access {
  Entry entry;
  ap_uint<3> from;
  ap_uint<3> to;
  bool write;
};

struct Found {
  Entry stored;
  Entry long_ago;
  Entry lately;
  ap_uint<12> sum;
};

void zq_memory(hls::stream<Access> &in, hls::stream<Found> &out) {
  ZQ_KERNEL;
  static zq::Ram<Entry, 8> ram;
  static zq::Delay<Entry, 8> in_ram;
  static zq::Delay<Entry, 3> in_flip_flops;
  static ap_uint<12> sum;
  static ap_uint<4> filled;
  ZQ_CONTROL(filled);
  const Access access = in.read();
  const bool full = filled == 8;

  Found found;
  found.stored = ram.read(access.from.to_uint());
  if (!full || access.write) ram.write(full ? access.to.to_uint() : filled.to_uint(), access.entry);
  found.long_ago = in_ram.pass(zq::reg(access.entry));
  found.lately = in_flip_flops.pass(zq::keep(access.entry));
  if (access.write) sum += zq::after<2>(access.entry.number);
  if (zq::just_reset()) sum = 0;
  found.sum = sum;
  out.write(full ? found : zq::zero<Found>());
  if (!full) ++filled;
}
