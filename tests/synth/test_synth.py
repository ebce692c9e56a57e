"""The synthesis script, on a design small enough to count by hand."""

from collections import Counter

import pytest

from scripts.synth import cells, mapping, report, sources
from scripts.synth.netlist import Netlist
from scripts.synth.tools import SynthesisError, Workshop

DESIGN = {
    "sizes_pkg.sv": "package sizes_pkg; localparam int WIDTH = 32; endpackage",
    "zq_adder.v": """
        module zq_adder (input wire clk, input wire [31:0] a, b, output wire [31:0] sum);
          reg [31:0] held;
          always @(posedge clk) held <= a;
          assign sum = held + b;
        endmodule""",
    "unit.sv": """
        module unit #(parameter int WIDTH = 1) (
            input logic clk, input logic [WIDTH-1:0] a, b, output logic [WIDTH-1:0] result);
          logic [WIDTH-1:0] sum;
          zq_adder adder (.*);
          always_ff @(posedge clk) result <= sum;
        endmodule""",
    "zqsig_overlay.sv": """
        module zqsig_overlay import sizes_pkg::*; (
            input logic clk, input logic [8:0] row, column, input logic [WIDTH-1:0] a, c,
            output logic [WIDTH-1:0] left, right);
          (* ram_style = "block" *) logic [WIDTH-1:0] ram[512];
          logic [WIDTH-1:0] b;
          always_ff @(posedge clk) begin
            ram[row] <= a;
            b <= ram[column];
          end
          unit #(WIDTH) first (.result(left), .*);
          unit #(WIDTH) second (.a(c), .result(right), .*);
        endmodule""",
}


INFERRED = """
    module zq_parts (
        input logic clk, en, input logic [4:0] a, input logic [23:0] x, input logic [16:0] y,
        output logic [7:0] late, output logic [1:0] found, held, output logic [40:0] product,
        output logic tap);
      logic [7:0] line[6];
      always_ff @(posedge clk) if (en) begin
        line[0] <= x[7:0];
        for (int i = 1; i < 6; i++) line[i] <= line[i-1];
      end
      assign late = line[5];

      (* keep *) logic first, second;
      always_ff @(posedge clk) begin
        {first, second} <= {en, en};
        if (first) held[0] <= x[9];
        if (second) held[1] <= x[10];
      end

      logic [23:0] left;
      logic [16:0] right;
      logic [40:0] early;
      always_ff @(posedge clk) {left, right, early, product} <= {x, y, 41'(left * right), early};

      logic [31:0] taps;
      (* ram_style = "distributed" *) logic [1:0] table_[32];
      always_ff @(posedge clk) begin
        taps <= {taps[30:0], x[20]};
        if (en) table_[y[4:0]] <= x[23:22];
      end
      assign tap = taps[a];
      assign found = table_[{tap, a[3:0]}];
    endmodule"""


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(cache=tmp_path_factory.mktemp("synth"))


def test_one_mapping_gives_the_figures_of_every_block(workshop):
    whole = mapping.smallest(workshop, DESIGN)
    blocks = whole.blocks()
    adder = {"lut": 32, "ff": 32, "dsp": 0, "bram36": 0, "lut_levels": 1}
    assert blocks["first.adder"]["ff"] == blocks["zq_adder"]["ff"] == 32
    assert blocks["first"].items() >= adder.items(), "logic counts with the register after it"
    assert blocks["overlay"]["bram36"] == blocks["(top)"]["bram36"] == 0.5
    for metric in ("lut", "ff"):
        parts = [row[metric] for name, row in blocks.items() if name not in ("overlay", "zq_adder")]
        assert sum(parts) == blocks["overlay"][metric]
    assert blocks["overlay"]["logic_ns"] > 2.454 + 1, "the block RAM, then the carry chain"
    assert "-> second.result (FDRE.D)" in "\n".join(report.lines(whole.netlist, 1))


def test_an_instance_is_mapped_with_its_own_parameters(workshop):
    assert mapping.smallest(workshop, DESIGN, "first").figures["ff"] == 64
    with pytest.raises(SynthesisError, match="third"):
        mapping.smallest(workshop, DESIGN, "third")


def test_shift_registers_lut_ram_and_the_dsps_registers_are_inferred_and_copies_kept(workshop):
    mapped = mapping.smallest(workshop, {"parts.sv": INFERRED}, "zq_parts")
    kinds = Counter(cell.kind for cell in mapped.netlist.cells)
    assert kinds == {"SRL16E": 8, "SRLC32E": 1, "RAM32M": 1, "DSP48E1": 1, "FDRE": 4}
    assert mapped.figures["lut_levels"] == 2, "the moving tap, then the read that it addresses"


def by_hand(*parts):
    """Each part is a kind, its inputs, its outputs and its parameters. Nets are numbers."""
    made = {
        f"${number}": {
            "type": kind,
            "connections": inputs | outputs,
            "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
            "parameters": dict(*parameters),
        }
        for number, (kind, inputs, outputs, *parameters) in enumerate(parts)
    }
    names = {"a.start": {"bits": [1]}, "b.end": {"bits": [99]}}
    return Netlist({"cells": made, "ports": {}, "netnames": names}, names)


def lut(source, result):
    return "LUT1", {"I0": [source]}, {"O": [result]}


START = "FDRE", {"C": [0], "D": ["0"]}, {"Q": [1]}
END = "FDRE", {"C": [0], "D": [5]}, {"Q": [99]}
BARE = dict.fromkeys(("AREG", "MREG", "PREG"), "0")


@pytest.mark.parametrize(
    ("between", "levels"),
    [
        (("INV", {"I": [3]}, {"O": [4]}), 4),
        (("MUXF7", {"I0": [1], "I1": [1], "S": [3]}, {"O": [4]}), 3),
        (("CARRY4", {"S": [3, 1, 1, 1], "DI": [1] * 4}, {"O": [6, 7, 8, 4]}), 3),
        (("CARRY4", {"S": [1, 1, 1, 3], "DI": [1] * 4}, {"O": [4, 6, 7, 8]}), 1),
        (("RAM32M", {"ADDRA": [3], "ADDRB": [1]}, {"DOA": [4], "DOB": [6]}), 4),
        (("RAM32M", {"ADDRA": [1], "DIA": [3]}, {"DOA": [4]}), 2),
        (("RAM64X1S", {"A5": [3]}, {"O": [4]}), 4),
        (("SRL16E", {"A0": [3], "D": [1]}, {"Q": [4]}), 4),
        (("SRL16E", {"A0": ["1"], "D": [3]}, {"Q": [4]}), 2),
        (("DSP48E1", {"A": [3]}, {"P": [4]}, BARE), 3),
        (("DSP48E1", {"A": [3]}, {"P": [4]}, BARE | {"MREG": "1"}), 2),
        (("RAMB18E1", {"ADDRARDADDR": [3]}, {"DOADO": [4]}), 2),
    ],
)
def test_levels_are_counted_through_all_that_has_no_register(between, levels):
    netlist = by_hand(START, lut(1, 2), lut(2, 3), between, lut(4, 5), END)
    assert report.figures(netlist)["lut_levels"] == levels


def test_the_report_names_the_paths_and_nets_past_their_limits():
    chain = [lut(1, 10), *(lut(bit, bit + 1) for bit in range(10, 14)), lut(14, 5)]
    on_logic = [("FDRE", {"C": [0], "CE": [10]}, {"Q": [1000 + n]}) for n in range(500)]
    on_register = [("FDRE", {"C": [0], "CE": [1]}, {"Q": [2000 + n]}) for n in range(700)]
    netlist = by_hand(START, *chain, END, *on_logic, *on_register)
    assert report.figures(netlist)["logic_fanout"] == 501
    text = "\n".join(report.lines(netlist, 1))
    assert "b: 1 endpoints\n  6 LUTs: a.start -> b.end (FDRE.D)" in text
    assert "501 a net, from a.start towards b.end" in text and "701 a.start" in text


def test_a_loop_without_a_register_is_refused():
    with pytest.raises(SynthesisError, match=r"a loop has no register, near b\.end"):
        by_hand(lut(4, 5), lut(5, 4), END)


def test_area_counts_inverters_shift_registers_and_lut_ram():
    used = {"LUT6": 1, "INV": 10, "SRLC32E": 100, "RAM32M": 1000, "MUXF7": 7, "RAMB18E1": 3}
    assert cells.area(used) == {"lut": 4111, "ff": 0, "dsp": 0, "bram36": 1.5}


@pytest.mark.parametrize("cell", ["LDCE", "$mul", "zq_adder"])
def test_a_latch_or_an_unmapped_cell_is_refused(cell):
    with pytest.raises(SynthesisError, match="no cost is known"):
        cells.area({cell: 1})


def test_a_module_needs_only_what_it_names():
    assert list(sources.needed_by("unit", DESIGN)) == ["zq_adder.v", "unit.sv"]
    assert sources.needed_by(sources.TOP, DESIGN) == DESIGN
