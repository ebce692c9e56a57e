"""Gives the ECP5's multipliers their output registers, which Yosys does only for the 7 series."""

from collections import Counter
from pathlib import Path
from typing import Any

VERILOG = Path(__file__).with_name("registered_product.v").read_text()

# The chip's multipliers take 18 by 18 bits. They are too few for each narrow product to have one.
ON_CHIP = 156
NARROWEST = 8
WIDEST = 18


def take_in_registers(module: dict[str, Any]) -> None:
    """In a Yosys JSON module, joins each product that only feeds a register with that register."""
    cells: dict[str, dict[str, Any]] = module["cells"]
    pins = [bits for cell in cells.values() for bits in cell["connections"].values()]
    pins += [port["bits"] for port in module["ports"].values()]
    uses = Counter(bit for bits in pins for bit in bits)
    registers = {tuple(c["connections"]["D"]): n for n, c in cells.items() if c["type"] == "$dff"}
    spare = ON_CHIP - sum(cell["type"] == "$mul" for cell in cells.values())
    for name, cell in list(cells.items()):
        if cell["type"] != "$mul":
            continue
        b, a = sorted((cell["connections"][side] for side in "AB"), key=len)
        product = cell["connections"]["Y"]
        register = registers.get(tuple(product))
        if register and NARROWEST <= len(b) <= WIDEST and all(uses[bit] == 2 for bit in product):
            held = cells.pop(register)["connections"]
            widths = {"A_WIDTH": len(a), "B_WIDTH": len(b), "Y_WIDTH": len(product)}
            spare -= len(a) > WIDEST
            signed = int(cell["parameters"]["A_SIGNED"], 2)
            cells[name] = {
                "type": "registered_product",
                "parameters": {**widths, "SIGNED": signed, "SPARE": int(spare >= 0)},
                "connections": {"clk": held["CLK"], "a": a, "b": b, "y": held["Q"]},
            }
