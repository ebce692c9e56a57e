"""A flat 7-series netlist: its depth in LUTs, its fan-out, and the register each cell serves."""

import re
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from scripts.synth import cells
from scripts.synth.tools import SynthesisError

Bit = int
_CLOCKS = ("CLK", "WCLK", "CLKARDCLK", "CLKBWRCLK")


class Cell(NamedTuple):
    kind: str
    owner: str  # the register or RAM that it is, or else the nearest that it leads to


class Endpoint(NamedTuple):
    """One input of a register, a RAM or a DSP, or one output of the design."""

    levels: int
    owner: str
    pin: str
    bit: Bit


class Net(NamedTuple):
    loads: int
    is_logic: bool  # driven by a LUT or an inverter, and not by a register
    owner: str  # of its driver
    bit: Bit


def plain(name: str) -> str:
    """Without the number of a signal's bit, or of a RAM's tile."""
    return re.sub(r"(\[\d+\]|\.\d+)+$", "", name)


def _bits(cell: dict[str, Any], ports: Iterable[str]) -> list[Bit]:
    """Leaves out constants, which Yosys writes as text."""
    wires = cell["connections"]
    return [bit for port in ports for bit in wires.get(port, ()) if isinstance(bit, int)]


def _ports(cell: dict[str, Any], direction: str) -> list[str]:
    clocks = ("C",) if cell["type"].startswith("FD") else _CLOCKS
    ways = cell["port_directions"].items()
    return [port for port, way in ways if way == direction and port not in clocks]


def _arcs(cell: dict[str, Any]) -> Iterator[tuple[Bit, list[Bit]]]:
    """Each output bit, with the input bits that reach it within a cycle."""
    kind, wires = cell["type"], cell["connections"]
    for port in _ports(cell, "output"):
        if kind == "CARRY4":
            for place, bit in enumerate(wires[port]):
                below = wires["S"][: place + 1] + wires["DI"][: place + (port == "CO")]
                carry = _bits(cell, ("CI", "CYINIT"))
                yield bit, carry + [source for source in below if isinstance(source, int)]
            continue
        if kind in cells.LUTS or kind in cells.WIDE_MUXES:
            through = _ports(cell, "input")
        elif kind == "DSP48E1":
            through = cells.unregistered_dsp_inputs(port, cell["parameters"])
        else:
            through = list(cells.READ_PORTS.get(kind, {}).get(port, ()))
        for bit in _bits(cell, [port]):
            yield bit, _bits(cell, through)


def _is_logic(kind: str) -> bool:
    return kind in cells.LUTS or kind in cells.FREE


class Netlist:
    """Read from one module of Yosys's JSON. `declared` names the source's registers."""

    def __init__(self, module: dict[str, Any], declared: Container[str]) -> None:
        self._cells: dict[str, Any] = module["cells"]
        self._driver: dict[Bit, str] = {}
        self._sources: dict[Bit, list[Bit]] = {}
        for name, cell in self._cells.items():
            for bit, sources in _arcs(cell):
                self._driver[bit] = name
                if sources:
                    self._sources[bit] = sources
        self._outputs = [
            (name, bit)
            for name, port in module["ports"].items()
            for bit in port["bits"]
            if port["direction"] == "output" and isinstance(bit, int)
        ]
        self._names, registers = _signal_names(module["netnames"], declared)
        self._owner = self._owners(registers)
        self._levels = self._depths()

        self.cells = [Cell(c["type"], self._owner.get(n, "")) for n, c in self._cells.items()]
        self.endpoints = sorted(self._endpoints(), reverse=True)
        self.nets = sorted(self._nets(), reverse=True)

    def path(self, bit: Bit) -> tuple[str, list[str]]:
        """The deepest path to `bit`: where it starts, and its cells with their signals' names."""
        steps: list[str] = []
        while bit in self._sources:
            kind = self._cells[self._driver[bit]]["type"]
            step = f"{kind}({self._names[bit]})" if bit in self._names else kind
            if kind != "CARRY4" or steps[-1:] != [step]:
                steps.append(step)
            bit = max(self._sources[bit], key=lambda source: self._levels.get(source, 0))
        start = self._owner.get(self._driver.get(bit, "")) or self._names.get(bit, "?")
        return start, steps[::-1]

    def name(self, bit: Bit) -> str | None:
        return self._names.get(bit)

    def _depths(self) -> dict[Bit, int]:
        levels: dict[Bit, int] = {}
        try:
            for bit in TopologicalSorter(self._sources).static_order():
                if bit in self._sources:
                    before = max(levels.get(source, 0) for source in self._sources[bit])
                    levels[bit] = before + self._is_lut(bit)
        except CycleError as error:
            near = sorted({self._owner.get(self._driver[bit], "?") for bit in error.args[1]})
            raise SynthesisError(f"a loop has no register, near {', '.join(near)}") from None
        return levels

    def _is_lut(self, bit: Bit) -> bool:
        """A shift register of fixed length has no address, and so is only a register."""
        if bit not in self._sources:
            return False
        kind = self._cells[self._driver[bit]]["type"]
        return kind in cells.LUTS or kind in cells.READ_PORTS

    def _owners(self, registers: dict[Bit, str]) -> dict[str, str]:
        owner = {}
        for name, cell in self._cells.items():
            if not _is_logic(cell["type"]):
                outputs = _bits(cell, _ports(cell, "output"))
                if cell["type"].startswith("RAM") and not name.startswith("$"):
                    owner[name] = plain(name.partition(".genblk")[0])
                elif named := next((registers[bit] for bit in outputs if bit in registers), None):
                    owner[name] = named
        self._spread(owner, owner)
        ports = {self._driver[bit]: name for name, bit in self._outputs if bit in self._driver}
        unowned = {cell: name for cell, name in ports.items() if cell not in owner}
        owner.update(unowned)
        self._spread(owner, unowned)
        return owner

    def _spread(self, owner: dict[str, str], starts: Iterable[str]) -> None:
        waiting = deque(starts)
        while waiting:
            name = waiting.popleft()
            cell = self._cells[name]
            for bit in _bits(cell, _ports(cell, "input")):
                driver = self._driver.get(bit)
                if driver is not None and driver not in owner:
                    owner[driver] = owner[name]
                    waiting.append(driver)

    def _endpoints(self) -> Iterator[Endpoint]:
        for name, cell in self._cells.items():
            if not _is_logic(cell["type"]):
                for port in _ports(cell, "input"):
                    pin = f"{cell['type']}.{port}"
                    for bit in _bits(cell, [port]):
                        yield Endpoint(
                            self._levels.get(bit, 0), self._owner.get(name, ""), pin, bit
                        )
        for name, bit in self._outputs:
            yield Endpoint(self._levels.get(bit, 0), name, "output", bit)

    def _nets(self) -> Iterator[Net]:
        loads = Counter(bit for _, bit in self._outputs)
        for cell in self._cells.values():
            loads.update(_bits(cell, _ports(cell, "input")))
        for bit, count in loads.items():
            if driver := self._driver.get(bit):
                # A MUXF's output is that of a LUT with seven or eight inputs.
                is_logic = self._is_lut(bit) or self._cells[driver]["type"] in cells.WIDE_MUXES
                yield Net(count, is_logic, self._owner.get(driver, ""), bit)


def _signal_names(
    netnames: dict[str, Any], declared: Container[str]
) -> tuple[dict[Bit, str], dict[Bit, str]]:
    """The best name of each bit, and the names of those that the source declares as registers."""
    names: dict[Bit, str] = {}
    registers: dict[Bit, str] = {}
    public = [(plain(name), net) for name, net in netnames.items() if "$" not in name]
    for name, net in sorted(public, key=lambda pair: _readability(pair[0])):
        for bit in net["bits"]:
            names.setdefault(bit, name)
            if name in declared:
                registers.setdefault(bit, name)
    return names, registers


def _readability(name: str) -> tuple[bool, int, int]:
    """Least for the best of a net's names. XLS ends those that it invents in a number."""
    return bool(re.search(r"_\d+(_comb)?$", name)), name.count("."), len(name)
