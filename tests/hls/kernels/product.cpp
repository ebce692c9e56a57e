// A pipelined product of each sign, with state in a late stage.
#include <ap_int.h>
#include <hls_stream.h>

#include "common/reg.hpp"

struct Factors {
  ap_int<25> a;
  ap_int<18> b;
  ap_uint<24> c;
  ap_uint<17> d;
  bool restart;
  bool add;
};

struct Products {
  ap_int<43> ab;
  ap_uint<41> cd;
  ap_uint<17> sum;
};

void zq_product(hls::stream<Factors> &in, hls::stream<Products> &out) {
#pragma HLS PIPELINE II = 1
  static ap_uint<17> sum;
#pragma HLS RESET variable = sum
  const Factors f = zq::reg(in.read());
  out.write({zq::reg(zq::reg(f.a * f.b)), zq::reg(zq::reg(f.c * f.d)), sum});
  if (f.restart) {
    sum = 0;
  } else if (f.add) {
    sum += f.d;
  }
}
