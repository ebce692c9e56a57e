"""Puts the names of the source's signals on what Yosys's `sta` found."""

import re
from typing import Any

_STEP = re.compile(r"^ +(\d+) (\S+) \((\S+)\.(\S+)\)$", re.MULTILINE)
_LOGIC = ("LUT", "INV", "MUXF", "CARRY")
_CLOCKED_INPUTS = ("C", "CLK", "WCLK", "CLKARDCLK", "CLKBWRCLK")


def _readability(name: str) -> tuple[bool, int, int]:
    """Least for the best of a net's names. XLS ends those that it invents in a number."""
    return bool(re.search(r"_\d+(_comb)?$", name)), name.count("."), len(name)


class Netlist:
    """A flat, timed module of Yosys's JSON."""

    def __init__(self, design: dict[str, Any], top: str) -> None:
        module = design["modules"][top]
        self._cells: dict[str, Any] = module["cells"]
        self._arrival: dict[int, int] = {}
        self._names: dict[int, str] = {}
        for name in sorted(module["netnames"], key=_readability):
            net = module["netnames"][name]
            times = net["attributes"].get("sta_arrival", "").split()
            for bit, time in zip(net["bits"], times, strict=False):
                self._arrival[bit] = max(int(time), self._arrival.get(bit, 0))
            if "$" not in name:
                for bit in net["bits"]:
                    self._names.setdefault(bit, name)
        self._driver = {bit: name for name in self._cells for bit in self._pins(name, "output")}

    def critical_path(self, report: str) -> str:
        """The path in `report`, from its start, with the time at which each cell is passed."""
        lines = ["critical path (ns, cell, pins, signal):"]
        for time, cell, _, pins in reversed(_STEP.findall(report)):
            if cell in self._cells:
                step = f"{int(time) / 1000:6.3f}  {self._kind(cell):9}{pins:18}{self._label(cell)}"
                lines.append(f"  {step.rstrip()}")
        return "\n".join(lines) + "\n"

    def slowest_registers(self, count: int = 12) -> str:
        """Where the next paths end: the latest input of each register, RAM and DSP."""
        latest: dict[str, tuple[int, int]] = {}
        for cell in self._cells:
            if not self._kind(cell).startswith(_LOGIC):
                label = self._label(cell) or self._kind(cell)
                latest[label] = max(latest.get(label, (0, 0)), self._latest_input(cell))
        lines = ["slowest registers (ns before set-up time, end <- likely start):"]
        for label in sorted(latest, key=lambda label: latest[label], reverse=True)[:count]:
            time, bit = latest[label]
            lines.append(f"  {time / 1000:6.3f}  {label} <- {self._origin(bit)}")
        return "\n".join(lines) + "\n"

    def _kind(self, cell: str) -> str:
        """The primitive, whose name a cell with parameters has inside a longer one."""
        kind: str = self._cells[cell]["type"]
        return kind.split("\\")[1] if kind.startswith("$paramod") else kind

    def _pins(self, cell: str, direction: str) -> list[int]:
        directions = self._cells[cell]["port_directions"]
        return [
            bit
            for port, bits in self._cells[cell]["connections"].items()
            if directions[port] == direction and port not in _CLOCKED_INPUTS
            for bit in bits
            if isinstance(bit, int)
        ]

    def _label(self, cell: str) -> str:
        if "$" not in cell:
            return re.sub(r"(\.\d+)+$", "", cell)  # one tile of a RAM
        names = (self._names.get(bit) for bit in self._pins(cell, "output"))
        return next(filter(None, names), "")

    def _latest_input(self, cell: str) -> tuple[int, int]:
        arrivals = ((self._arrival.get(bit, 0), bit) for bit in self._pins(cell, "input"))
        return max(arrivals, default=(0, 0))

    def _origin(self, bit: int) -> str:
        """Follows the latest inputs back for as long as they are earlier than their outputs."""
        while bit in self._driver:
            cell = self._driver[bit]
            inputs = [(self._arrival.get(pin, 0), pin) for pin in self._pins(cell, "input")]
            earlier = [pair for pair in inputs if pair[0] < self._arrival.get(bit, 0)]
            if not earlier or not self._kind(cell).startswith(
                (*_LOGIC, "RAM32", "RAM64", "RAM128")
            ):
                return self._label(cell) or self._kind(cell)
            bit = max(earlier)[1]
        return self._names.get(bit, "?")
