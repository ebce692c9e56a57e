"""The cells of the 7 series: what each takes of the chip, and which paths run through it."""

from collections.abc import Mapping

from scripts.synth.tools import SynthesisError

LUTS = (*(f"LUT{inputs}" for inputs in range(1, 7)), "INV")
WIDE_MUXES = ("MUXF7", "MUXF8")
FREE = ("CARRY4", *WIDE_MUXES)

_COSTS: dict[str, dict[str, float]] = {
    "lut": {
        **dict.fromkeys((*LUTS, "SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
        **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
        **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    },
    "ff": dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), 1),
    "dsp": {"DSP48E1": 1},
    "bram36": {"RAMB36E1": 1, "RAMB18E1": 0.5},
}

Pins = dict[str, int]
"""Widths, by the names of ports."""


def _single(prefix: str, count: int) -> Pins:
    return {f"{prefix}{bit}": 1 for bit in range(count)}


# The LUTs that store: the address that each output is read at, with no clock in between.
READ_PORTS: dict[str, dict[str, Pins]] = {
    "SRL16E": {"Q": _single("A", 4)},
    "SRLC32E": {"Q": {"A": 5}},
    "RAM32X1S": {"O": _single("A", 5)},
    "RAM64X1S": {"O": _single("A", 6)},
    "RAM128X1S": {"O": _single("A", 7)},
    "RAM256X1S": {"O": {"A": 8}},
    "RAM32X1D": {"SPO": _single("A", 5), "DPO": _single("DPRA", 5)},
    "RAM64X1D": {"SPO": _single("A", 6), "DPO": _single("DPRA", 6)},
    "RAM128X1D": {"SPO": {"A": 7}, "DPO": {"DPRA": 7}},
    "RAM32M": {f"DO{port}": {f"ADDR{port}": 5} for port in "ABCD"},
    "RAM64M": {f"DO{port}": {f"ADDR{port}": 6} for port in "ABCD"},
}

# The registers that may lie between each input of a DSP and its adder.
_DSP_STAGES = {
    **dict.fromkeys(("A", "ACIN"), ("AREG", "MREG")),
    **dict.fromkeys(("B", "BCIN"), ("BREG", "MREG")),
    **dict.fromkeys(("PCIN", "CARRYCASCIN", "MULTSIGNIN"), ()),
    "D": ("DREG", "ADREG", "MREG"),
    "INMODE": ("INMODEREG", "MREG"),
    **{port: (f"{port}REG",) for port in ("C", "OPMODE", "ALUMODE", "CARRYIN", "CARRYINSEL")},
}


def area(cells: Mapping[str, int]) -> dict[str, float]:
    unknown = set(cells).difference(FREE, *_COSTS.values())
    if unknown:
        raise SynthesisError(f"no cost is known for cells of type {', '.join(sorted(unknown))}")
    return {
        metric: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for metric, costs in _COSTS.items()
    }


def unregistered_dsp_inputs(output: str, parameters: Mapping[str, str]) -> list[str]:
    """The inputs that reach `output` within a cycle."""

    def has(register: str) -> bool:
        return "1" in parameters.get(register, "1")  # in binary; each is there by default

    if output in ("ACOUT", "BCOUT"):
        side = output[0]
        return [] if has(f"{side}REG") else [side, f"{side}CIN"]
    if has("PREG"):
        return []
    skipped = {"MREG"} if parameters.get("USE_MULT") == "NONE" else set()
    return [port for port, stages in _DSP_STAGES.items() if not any(map(has, {*stages} - skipped))]
