"""The synthesis script, on a design small enough to count by hand."""

import pytest

from scripts.synth import mapping, record, routing, sources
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


def edited(name, old, new):
    assert old in DESIGN[name]
    return {**DESIGN, name: DESIGN[name].replace(old, new)}


def test_blocks_are_counted_and_timed_across_their_borders(tmp_path):
    overlay = mapping.Overlay(Workshop(cache=tmp_path), DESIGN)
    assert overlay.blocks() == ["zq_adder", "first", "second", "overlay"]
    kernel, first, second, whole = map(overlay.measure, overlay.blocks())

    assert mapping.area(kernel.cells) == {"lut": 32, "ff": 32, "dsp": 0, "bram36": 0}
    assert mapping.area(first.cells) == {"lut": 32, "ff": 64, "dsp": 0, "bram36": 0}
    assert first.folder == second.folder, "like instances are mapped once"
    assert whole.figures["bram36"] == 0.5

    # Only the whole has the block RAM's 2.454 ns before the adder's carry chain.
    assert 0 < kernel.picoseconds == first.picoseconds < 2454
    assert whole.picoseconds > 2454 + 1000
    assert "RAMB18E1" in whole.paths and "CARRY4" in whole.paths
    assert "held" in first.paths

    with pytest.raises(SynthesisError, match="no block third; there are zq_adder, first"):
        overlay.measure("third")


def test_a_path_through_single_port_lut_ram_is_timed(tmp_path):
    table = """
        module zq_table (input logic clk, input logic [7:0] a, input logic d, output logic q);
          (* ram_style = "distributed" *) logic bits[256];
          always_ff @(posedge clk) bits[a] <= d;
          assign q = bits[a];
        endmodule"""
    result = mapping.Overlay(Workshop(cache=tmp_path), {"table.sv": table}).measure("zq_table")
    assert result.cells == {"RAM256X1S": 1} and result.figures["lut"] == 4
    assert result.picoseconds > 1000


def test_area_counts_inverters_shift_registers_and_lut_ram():
    cells = {"LUT6": 1, "INV": 10, "SRLC32E": 100, "RAM32M": 1000, "MUXF7": 7, "RAMB18E1": 3}
    assert mapping.area(cells) == {"lut": 4111, "ff": 0, "dsp": 0, "bram36": 1.5}


@pytest.mark.parametrize("cell", ["LDCE", "$mul", "zq_adder"])
def test_a_latch_or_an_unmapped_cell_is_refused(cell):
    with pytest.raises(SynthesisError, match="no cost is known"):
        mapping.area({cell: 1})


def test_a_module_needs_only_what_it_names():
    assert list(sources.needed_by("unit", DESIGN)) == ["zq_adder.v", "unit.sv"]
    assert sources.needed_by(sources.TOP, DESIGN) == DESIGN


def test_a_record_goes_stale_with_the_code_but_not_with_comments(tmp_path):
    path = tmp_path / "area.json"
    route = {"sources": routing.digest("zq_adder", DESIGN)}
    changes = {"sources": record.digest(DESIGN), "ecp5": {"zq_adder": route}}
    record.save("small", DESIGN, changes, path)
    entry = record.load(path)["small"]

    assert record.stale(entry, edited("unit.sv", "sum;", "sum;  // wraps")) == []
    assert len(record.stale(entry, edited("sizes_pkg.sv", "32", "16"))) == 1
    subtracting = edited("zq_adder.v", "held + b", "held - b")
    assert len(record.stale(entry, subtracting)) == 2

    record.save("small", subtracting, {"sources": record.digest(subtracting)}, path)
    assert record.load(path)["small"]["ecp5"] == {}
