"""Where the flow places operations, and what it refuses. A refusal names the line marked HERE."""

import re

import pytest

from scripts.hlsflow import flow
from scripts.hlsflow.errors import FlowError
from tests.hls import bench

PRELUDE = """#include <ap_int.h>
#include <hls_stream.h>
#include "common/ram.hpp"
#include "common/reg.hpp"
using zq::reg;
using S = hls::stream<ap_uint<8>>;
"""
PIPELINE = "#pragma HLS PIPELINE II=1\n"
RAM = "static zq::Ram<ap_uint<8>, 4> ram, rams[2];"
COPY = "out.write(in.read());"


def kernel(body, before="", arguments="S &in, S &out"):
    return f"{before}\nvoid zq_k({arguments}) {{\n{PIPELINE}{body}\n}}\n"


def synthesise(text, folder):
    (folder / "k.cpp").write_text(PRELUDE + text)
    return flow.synthesise(folder / "k.cpp", [f"-I{flow.ROOT / 'hls'}"])


def refusal(line, before=""):
    return kernel(f"ap_uint<8> x = in.read();\n{line} // HERE\nout.write(x);", before)


def pragma(text):
    return kernel(f"#pragma HLS {text} // HERE\n{COPY}")


def argument(text, use="", before=""):
    return kernel(COPY + use, before, f"S &in, S &out,\n{text} // HERE\n")


REFUSALS = [
    ("unsupported pragma", pragma("DATAFLOW")),
    ("unsupported pragma", pragma("PIPELINE II=2")),
    ("unsupported pragma", pragma("INTERFACE m_axi port=in")),
    ("unsupported pragma", pragma("RESET variable=x off")),
    ("unsupported pragma", pragma("DEPENDENCE variable=x inter true")),
    ("always unrolled", kernel(f"for (;;) {{\n{PIPELINE[:-1]} // HERE\n{COPY} }}")),
    ("must begin with", f"void zq_k(S &in, S &out) {{ {COPY} }} // HERE"),
    ("must return void", "int zq_k(S &in) { return in.read(); } // HERE"),
    ("named hls::stream", argument("int ram[16]")),
    ("neither read nor written", argument("S &spare")),
    ("neither read nor written", argument("hls::stream<bool> &spare")),
    ("only integers", argument("hls::stream<float> &real", "real.read();")),
    ("bit-fields", argument("hls::stream<B> &b", "b.read();", "struct B { int x : 3; };")),
    ("is taken in the Verilog", kernel("clk.read();", arguments="\nS &clk // HERE\n")),
    ("is taken in the Verilog", kernel("wipe.read();", arguments="\nS &wipe // HERE\n")),
    ("both read and written", refusal("in.write(x);")),
    ("already have been used", refusal("if (x == 3) x = in.read();")),
    ("already have been used", refusal("x = in.empty();")),
    ("one fixed argument", refusal("S local; local.write(x);")),
    ("only the first stage", kernel("if (reg(in.read()) == 1) out.read(); // HERE")),
    ("only the first stage", kernel("out.write_nb(reg(in.read())); // HERE")),
    ("RESET must name a static", refusal("#pragma HLS RESET variable=x")),
    ("both read and written", refusal("x = ram.read(x);", RAM)),
    ("both read and written", refusal("ram.write(x, x);", RAM)),
    ("one read and one write", refusal("x = ram.read(0) + ram.read(1);", RAM)),
    ("one read and one write", refusal("ram.write(0, x); ram.write(1, x);", RAM)),
    ("one read and one write", refusal("static zq::Delay<int, 4> d; x = d.pass(d.pass(x));")),
    ("before its read", refusal("int y = x; x = ram.read(reg(x)); ram.write(y, y);", RAM)),
    ("one fixed static", refusal("zq::Ram<int, 4> local; x = local.read(0);")),
    ("one fixed static", refusal("x = rams[x[0]].read(0);", RAM)),
    ("feedback loop", refusal("static ap_uint<8> s; s = reg(s + x); x = s;")),
    ("constant bound", refusal("while (x != 1) x = x * 3;")),
    ("constant bound", refusal("for (;;) {}")),
    (
        "recursion",
        kernel("out.write(f(in.read()));", "int f(int n) { return n ? f(n - 1) : 0; } // HERE"),
    ),
    ("power of two", refusal("x = x / 3;")),
    ("power of two", refusal("x = ap_int<8>(x) / 4;")),
    ("float is not supported", refusal("float y = x.to_int(); x = int(y);")),
    ("unions", refusal("union { int a; short b; } u; u.a = x;")),
    ("has no body", refusal("x = elsewhere(x);", "int elsewhere(int);")),
    ("has no body", refusal("x = *new int(3);")),
    ("not a variable defined", refusal("x = other;", "extern int other;")),
    ("constant initialiser", refusal("static ap_uint<8> first = x; x = first;")),
    ("out of bounds", refusal("int a[2][2] = {}, i = 2; x = a[0][i];")),
    ("out of bounds", refusal("x = x[8];")),
    ("out of bounds", refusal("x = x.range(8, 1);")),
    ("reversed range", refusal("x = x.range(0, 7);")),
    ("wide unsigned", refusal("x = ap_int<8>(x) < ap_uint<64>(5);")),
    ("size of a copy", refusal("char a[256] = {}; __builtin_memset(a, 1, x.to_uint());")),
    (
        "must not depend on data",
        refusal("x = (x[0] ? f : g)();", "int f() { return 1; } int g() { return 2; }"),
    ),
    ("inline assembly", refusal('asm("nop");')),
    ("undeclared identifier", refusal("x = y;")),
]


@pytest.mark.parametrize(("reason", "text"), REFUSALS, ids=[reason for reason, _ in REFUSALS])
def test_refusal_names_the_line(reason, text, tmp_path):
    line = (PRELUDE + text).partition("// HERE")[0].count("\n") + 1
    with pytest.raises(FlowError, match=rf"^\S*k\.cpp:{line}:.*{reason}"):
        synthesise(text, tmp_path)


def test_refusal_names_the_callers(tmp_path):
    text = kernel("out.write(third(in.read()));", "int third(int x) { return x / 3; }")
    with pytest.raises(FlowError, match=r"k\.cpp:7: .*\n  called from \S*k\.cpp:10$"):
        synthesise(text, tmp_path)


@pytest.mark.parametrize("use", ["Ram<int, 6> m; m.read(0)", "Delay<int, 6> m; m.pass(0)"])
def test_a_ram_must_be_a_power_of_two_deep(use, tmp_path):
    with pytest.raises(FlowError, match="is a power of two"):
        synthesise(kernel(f"static zq::{use};{COPY}"), tmp_path)


def test_reset_reaches_only_the_member_that_it_names(tmp_path):
    body = "static P p;\n#pragma HLS RESET variable=p.early\n"
    body += "out.write(p.early + p.late); p = {p.late, in.read()};"
    text = synthesise(kernel(body, PAIR), tmp_path)
    assert bench.registers(text) == ["c0_p_early", "s1_p_late"]


def test_top_function_must_match_the_file(tmp_path):
    with pytest.raises(FlowError, match="one function named zq_k"):
        synthesise(kernel(COPY).replace("zq_k", "zq_other"), tmp_path)


PAIR = "struct P { ap_uint<8> early, late; }; P pass(P p) { return p; }"


@pytest.mark.parametrize(
    ("body", "stage"),
    [
        ("out.write(x);", 0),
        ("out.write(reg(reg(x)) + x);", 2),
        ("out.write(x + reg(reg(ap_uint<8>(3))));", 0),
        ("if (reg(x) == 1) out.write(x);", 1),
        ("static ap_uint<8> s; out.write(s); s = reg(reg(x));", 2),
        ("out.write(zq::after<3>(x));", 3),
        ("out.write(zq::keep(x));", 0),
        ("static zq::Delay<ap_uint<8>, 4> d; out.write(d.pass(reg(x)));", 1),
        (f"{RAM} out.write(ram.read(reg(x))); ram.write(x, zq::after<3>(x));", 1),
        ("out.write(pass({x, reg(x)}).early);", 0),
        ("int y = 0; if (reg(x) == 1 && x[0]) y = 1; else if (x[1]) y = 2; out.write(x);", 0),
    ],
)
def test_a_transfer_is_in_the_earliest_stage(body, stage, tmp_path):
    text = synthesise(kernel(f"const ap_uint<8> x = in.read();\n{body}", PAIR), tmp_path)
    assert re.search(r"// out: output, 8 bits, stage (\d+)", text)[1] == str(stage)
