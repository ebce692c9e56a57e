"""The Yosys script that maps for the 7 series: at most LEVELS LUTs in series, then least area."""

from enum import Enum

from scripts.synth import cells
from scripts.synth.sources import Sources

LEVELS = 5

# ABC aims at a delay, not at a depth. So a LUT is given a delay, in ps, beside which those of
# carry chains, DSPs and block RAMs only break ties.
_LEVEL = 20_000
_WITHIN_LEVELS = f"-D {(LEVELS + 1) * _LEVEL - 1}"

_SYNTH = "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -abc9"
_GATES = "t:$_*_"

# Before anything merges them: which signals are registers, and which registers are wanted twice.
MARK_REGISTERS = (
    "proc",
    "flatten -noscopeinfo",
    "json -o registers.json t:$*dff* %co1:+[Q]",
    "setattr -set keep 1 a:keep %ci1:+[Q] t:$*dff* %i",
    "setattr -unset keep t:$*dff* %co1:+[Q] w:* %i",  # other kept wires bound the LUTs
)

# ABC takes two kinds of LUT for free: the read of a LUT RAM or a shift register, and an inverter
# that it cannot merge with a gate. While it runs, each is a box with the delay of a level.
_BOXES = f"""
(* abc9_box, blackbox *) module read_level (input [7:0] address, input stored, output read);
  specify (address *> read) = {_LEVEL}; (stored => read) = 0; endspecify
endmodule
(* abc9_box, blackbox *) module inverter_level (input A, output Y);
  specify (A => Y) = {_LEVEL}; endspecify
endmodule
"""
_UNBOX = """
module read_level (input [7:0] address, input stored, output read);
  assign read = stored;
endmodule
module inverter_level (input A, output Y);
  INV _TECHMAP_REPLACE_ (.I(A), .O(Y));
endmodule
"""
_BOX_LONE_INVERTERS = (
    f"select -set after_gate {_GATES} %co1:+[Y] w:* %i %co1:+$_NOT_[A]",
    f"select -set before_gate {_GATES} %ci1:-[Y] w:* %i %ci1:+$_NOT_[Y]",
    "select -set before_carry t:CARRY4 %ci1:+[S,DI,CI,CYINIT] w:* %i %ci1:+$_NOT_[Y]",
    "select -set lone t:$_NOT_ @before_gate %d @before_carry %u @after_gate %d",
    "chtype -set inverter_level @lone t:$_NOT_ %i",
)


def _with_read_levels(cell: str) -> str:
    """A techmap rule that keeps the cell, and puts a box after each bit that is read from it."""
    reads = cells.READ_PORTS[cell]
    is_quad, is_shifter = cell.endswith("M"), cell.startswith("SRL")
    width = 2 if cell == "RAM32M" else 1
    inputs = {port: bits for address in reads.values() for port, bits in address.items()}
    inputs |= {f"DI{port}": width for port in "ABCD"} if is_quad else {"D": 1}
    inputs |= {"CLK": 1, "CE": 1} if is_shifter else {"WCLK": 1, "WE": 1}
    parameters = [f"INIT_{port}" for port in "ABCD"] if is_quad else ["INIT"]
    parameters.append("IS_CLK_INVERTED" if is_shifter else "IS_WCLK_INVERTED")
    cascade = ["Q31"] if cell == "SRLC32E" else []

    ports = [f"input [{bits - 1}:0] {port}" for port, bits in inputs.items()]
    ports += [f"output [{width - 1}:0] {port}" for port in (*reads, *cascade)]
    pins = [f".{port}({port})" for port in (*inputs, *cascade)]
    pins += [f".{port}(stored_{port})" for port in reads]
    lines = [f"module {cell} ({', '.join(ports)});"]
    lines += [f"parameter {name} = 0;" for name in parameters]
    for port, address in reads.items():
        lines.append(f"wire [{width - 1}:0] stored_{port};")
        lines.append(f"wire [7:0] at_{port} = {{{', '.join(address)}}};")
        lines += [
            f"read_level {port}{bit} "
            f"(.address(at_{port}), .stored(stored_{port}[{bit}]), .read({port}[{bit}]));"
            for bit in range(width)
        ]
    settings = ", ".join(f".{name}({name})" for name in parameters)
    lines.append(f"{cell} #({settings}) _TECHMAP_REPLACE_ ({', '.join(pins)});")
    return "\n".join([*lines, "endmodule\n"])


class Aim(Enum):
    """The most inputs of a LUT, and what ABC's mapper is asked for."""

    SMALL = 6, _WITHIN_LEVELS
    # Two or four LUTs joined by MUXFs save a level, but ABC then spends more than it must.
    WIDE = 8, _WITHIN_LEVELS
    # If one path cannot keep to LEVELS, ABC lets every other grow as deep to save area. Giving
    # each its least depth shows those that are to blame.
    SHALLOWEST = 8, "-t"


# How ABC finds other structures to choose from. The first gives fewer LUTs, but on some designs it
# makes a carry chain depend on a later one, and ABC gives up. The second leaves such choices out.
CHOICES = "&synch2"
SAFE_CHOICES = "&dch -f -r"


def for_luts(aim: Aim, choices: str) -> Sources:
    """What TO_LUTS reads."""
    widest, options = aim.value
    extra = {inputs: max(inputs - 6, 0) for inputs in range(1, widest + 1)}
    return {
        # Inputs, area and delay.
        "levels.lut": "".join(
            f"{n} {2**more} {_LEVEL + 200 * more}\n" for n, more in extra.items()
        ),
        "levels.abc": f"&sweep; {choices}; &if {options} -v\n",
        "boxes.v": _BOXES,
        "box.v": "".join(map(_with_read_levels, cells.READ_PORTS)),
        "unbox.v": _UNBOX,
    }


# Yosys finds a shift register with a moving tap only in the form that its own front end gives.
_TAPS = """
(* techmap_celltype = "$bmux" *) module taps (A, S, Y);
  parameter WIDTH = 1, S_WIDTH = 1;
  input [(WIDTH << S_WIDTH)-1:0] A;
  input [S_WIDTH-1:0] S;
  output [WIDTH-1:0] Y;
  genvar b, n;
  for (b = 0; b < WIDTH; b = b + 1) begin : column
    wire [2**S_WIDTH-1:0] line;
    for (n = 0; n < 2**S_WIDTH; n = n + 1) assign line[n] = A[n*WIDTH+b];
    \\$shiftx #(.A_SIGNED(0), .B_SIGNED(0), .A_WIDTH(2**S_WIDTH), .B_WIDTH(S_WIDTH), .Y_WIDTH(1))
        tap (.A(line), .B(S), .Y(Y[b]));
  end
endmodule
"""
FOR_GATES = {"taps.v": _TAPS}

LIBRARY = "read_verilog -specify -lib +/xilinx/cells_sim.v"

TO_GATES = (
    *MARK_REGISTERS,
    "techmap -map taps.v t:$*dff* %co1:+[Q] w:* %i %co1:+$bmux[A] t:$bmux %i",
    f"{_SYNTH} -run :map_luts",
    "opt_expr -mux_undef -noclkinv",
    "opt_merge",  # or each flip-flop with an active-low control has an inverter of its own
    "splitnets t:$_NOT_ %x1 w:* %i",
    "opt_clean",
)
TO_LUTS = (
    LIBRARY,
    "read_verilog -specify boxes.v",
    *_BOX_LONE_INVERTERS,
    "techmap -max_iter 1 -map box.v t:RAM* t:SRL*",
    "abc9 -lut ./levels.lut -script levels.abc",
    "techmap -map unbox.v t:*_level",
    "clean",
    "xilinx_srl -fixed -minlen 3",
    "techmap -map +/xilinx/lut_map.v -map +/xilinx/cells_map.v -D LUT_WIDTH=6",
    "xilinx_dffopt",
    "opt_lut_ins -tech xilinx",
    "clean",
)
