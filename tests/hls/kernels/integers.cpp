// Every operation of the ap_int stand-in, on operands of several widths and both signs.
#include <ap_int.h>
#include <hls_stream.h>

#include <cstdint>
#include <initializer_list>

struct Operands {
  ap_uint<256> a;
  ap_uint<256> b;
  ap_int<9> shift;
};

// Each result is kept wider than it is, so that its sign shows, and with its width.
template <int Width>
struct Results {
  ap_int<Width> value[48];
  ap_uint<10> width[48];
  ap_uint<32> flags;
};

struct AllResults {
  Results<36> narrow[5];
  Results<130> medium[2];
  Results<330> wide[2];
};

template <class A, class B, int Width>
void operate(const Operands &in, Results<Width> &out) {
  const A a = in.a;
  const B b = in.b;
  int count = 0;
  const auto keep = [&](const auto &result) {
    out.value[count] = result;
    out.width[count++] = result.length();
  };
  out.flags = 0;
  int flag_count = 0;
  const auto flag = [&](bool value) { out.flags[flag_count++] = value; };

  keep(a + b);
  keep(a - b);
  keep(a * b);
  keep(a & b);
  keep(a | b);
  keep(a ^ b);
  keep(~a);
  keep(-a);
  keep(B(a));
  keep(a << 3);
  keep(a >> 3);
  keep(a << in.shift);
  keep(a >> in.shift);
  keep(a << ap_uint<3>(in.shift));
  keep(a >> ap_uint<3>(in.shift).to_uint());
  keep(a + in.b.to_int());
  keep(in.b.to_uint() - a);
  keep(a * -3);
  keep(a & 0x5A);
  keep(a | int16_t{-256});
  keep(a + in.b.test(0));
  keep(ap_int<64>(a.to_int()));
  keep(ap_uint<64>(a.to_uint()));
  keep(ap_uint<64>(a.to_uint64()));
  keep(ap_uint<A::width>(a) / 4U);
  keep(ap_uint<A::width>(a) % 4U);

  A c = a;
  keep(A(c += b));
  keep(A(c ^= a));
  keep(A(c -= 5));
  keep(A(c <<= 1));
  keep(A(c |= b));
  keep(A(c >>= 2));
  keep(A(c++));
  keep(A(--c));

  constexpr int kTop = A::width - 1;
  B d = b;
  c = a;
  keep(ap_uint<A::width>(a.range(kTop, kTop / 2)));
  keep(ap_uint<A::width + B::width>((c, d)));
  keep(ap_uint<A::width + B::width>((c.range(kTop, kTop / 2), d.range(B::width / 2, 0))));
  keep(ap_uint<B::width + 1>((c[kTop], d)));
  c.range(kTop / 2, kTop / 4) = b;
  c[kTop] = d[0];
  keep(c);
  if constexpr (A::width >= 12) {
    const int at = ap_uint<3>(in.shift).to_int();
    keep(ap_uint<5>(c.range(at + 4, at)));
    c.range(at + 3, at) = b;
    c[at] = a[at + 1];
    keep(c);
  }
  for (int i = count; i < 48; ++i) keep(ap_uint<1>(0));

  for (const bool value : {a == b, a != b, (a < b), a <= b, (a > b), a >= b}) flag(value);
  for (const bool value : {a == 1, a > 100, 0 <= a, !a}) flag(value);
  for (const bool value : {a.or_reduce(), a.and_reduce()}) flag(value);
  flag(ap_uint<A::width>(a).xor_reduce());
}

void zq_integers(hls::stream<Operands> &in, hls::stream<AllResults> &out) {
#pragma HLS PIPELINE II = 1
  const Operands operands = in.read();
  AllResults results;
  operate<ap_uint<13>, ap_uint<7>>(operands, results.narrow[0]);
  operate<ap_int<13>, ap_uint<13>>(operands, results.narrow[1]);
  operate<ap_uint<8>, ap_int<23>>(operands, results.narrow[2]);
  operate<ap_int<1>, ap_int<5>>(operands, results.narrow[3]);
  operate<ap_uint<1>, ap_uint<32>>(operands, results.narrow[4]);
  operate<ap_uint<64>, ap_uint<33>>(operands, results.medium[0]);
  operate<ap_int<64>, ap_int<32>>(operands, results.medium[1]);
  operate<ap_uint<256>, ap_uint<65>>(operands, results.wide[0]);
  operate<ap_int<129>, ap_uint<100>>(operands, results.wide[1]);
  out.write(results);
}
