"""Follows unknown bits through a netlist of 7-series cells, in which all storage starts unknown.

Beside 0, 1 and UNKNOWN, a bit may be FIXED: the same whatever the storage held, but not worked out.
So a DSP or a ROM needs only its registers modelled, and not its arithmetic or contents.
"""

from functools import cache
from graphlib import TopologicalSorter
from itertools import product

from scripts.synth.cells import READ_PORTS

FIXED, UNKNOWN = 2, 3

_TABLES = {"INV": "01", "MUXF7": "11001010", "MUXF8": "11001010"}  # of I0, I1, S
_XOR = "0110"


def either(*values):
    """One of these, chosen by something FIXED."""
    return values[0] if len(set(values)) == 1 else max(FIXED, *values)


def mixed(values):
    """Some function of these."""
    return max([FIXED, *values])


def choose(select, low, high):
    if select < FIXED:
        return high if select else low
    return low if low == high < FIXED else max(select, low, high)


@cache
def look_up(table, inputs):
    """`table` has the highest entry first. An input that cannot matter is not passed on."""
    places = addressed(inputs)
    entries = table[::-1]
    deciding = [
        value
        for bit, value in enumerate(inputs)
        if value >= FIXED and any(entries[place] != entries[place ^ 1 << bit] for place in places)
    ]
    return max(deciding, default=int(entries[places[0]]))


def addressed(address):
    """Each place that an address may name. Its lowest bit is first."""
    bits = ((bit,) if bit < FIXED else (0, 1) for bit in address)
    return [sum(bit << i for i, bit in enumerate(each)) for each in product(*bits)]


def read(words, address):
    value = either(*(words[place] for place in addressed(address)))
    return value if value < FIXED else max(value, *address)


class Cell:
    """`state` is its storage, `clocked()` the next, and `gates()` gives (net, inputs, function)."""

    def __init__(self, description, nets):
        self.type, self.pins = description["type"], description["connections"]
        self.parameters, self.nets = description["parameters"], nets
        self.outputs = [p for p, way in description["port_directions"].items() if way == "output"]
        self.state = []
        inverted = [k for k, v in self.parameters.items() if k.endswith("_INVERTED") and "1" in v]
        assert not inverted, inverted

    def bits(self, *ports):
        return [bit for port in ports for bit in self.pins.get(port, [])]

    def values(self, *ports):
        return [self.nets[bit] for bit in self.bits(*ports)]

    def clocked(self):
        return self.state


class Lut(Cell):
    def gates(self):
        table = _TABLES.get(self.type) or self.parameters["INIT"]
        inputs = self.bits(*sorted(set(self.pins) - {"O"}))
        yield *self.pins["O"], inputs, lambda *values: look_up(table, values)


class Carry(Cell):
    def gates(self):
        carry = self.bits("CI") if self.bits("CI") not in ([], ["0"]) else self.bits("CYINIT")
        carries = [*carry, *self.pins["CO"]]
        for i, select in enumerate(self.pins["S"]):
            yield self.pins["O"][i], [select, carries[i]], lambda *values: look_up(_XOR, values)
            yield carries[i + 1], [select, self.pins["DI"][i], carries[i]], choose


class FlipFlop(Cell):
    def gates(self):
        self.state = [UNKNOWN]
        yield *self.pins["Q"], [], lambda: self.state[0]

    def clocked(self):
        enable, data, force = self.values("CE", "D", "R", "S")
        return [choose(force, choose(enable, self.state[0], data), int(self.type == "FDSE"))]


class Shifter(Cell):
    """All of it counts, also beyond its tap."""

    def gates(self):
        address = self.bits(*READ_PORTS[self.type]["Q"])
        self.state = [UNKNOWN] * 2 ** len(address)
        yield *self.pins["Q"], address, lambda *at: read(self.state, at)
        for cascade in self.bits("Q31"):
            yield cascade, [], lambda: self.state[-1]

    def clocked(self):
        enable, data = self.values("CE", "D")
        return [
            choose(enable, *pair) for pair in zip(self.state, [data, *self.state], strict=False)
        ]


class LutRam(Cell):
    """`state` has a column of bits for each output. The last port's address is also written."""

    def gates(self):
        ports = READ_PORTS[self.type]
        is_quad = self.type.endswith("M")
        self.target = list(ports["DOD" if is_quad else next(iter(ports))])
        self.data = [f"DI{port[-1]}" if is_quad else "D" for port in ports]
        self.depth = 2 ** len(self.bits(*self.target))
        # A word that a tied address bit rules out is never written, and so holds nothing.
        used = addressed([{"0": 0, "1": 1}.get(bit, FIXED) for bit in self.bits(*self.target)])
        column = [UNKNOWN if place in used else FIXED for place in range(self.depth)]
        self.state = column * len(self.bits(*self.data))
        start = 0
        for (port, address), data in zip(ports.items(), self.data, strict=True):
            for bit in range(len(self.pins[data])):
                for net in self.bits(port)[bit : bit + 1]:
                    yield net, self.bits(*address), self._reader(start)
                start += self.depth

    def _reader(self, start):
        return lambda *at: read(self.state[start : start + self.depth], at)

    def clocked(self):
        state, address, (enable,) = list(self.state), self.values(*self.target), self.values("WE")
        if enable and max(address) >= FIXED:
            enable = max(enable, *address)
        for column, value in enumerate(self.values(*self.data)):
            for place in addressed(address) if enable else []:
                at = column * self.depth + place
                state[at] = choose(enable, state[at], value)
        return state


class Staged(Cell):
    """A cell whose registers are each followed as a whole word.

    `stages` has (register, enable, reset, sources), each after its sources, which are ports or
    earlier stages. One that `has` denies is a wire.
    """

    def gates(self):
        self.stages = list(self.describe())
        self.held = [name for name, *_ in self.stages if self.has(name)]
        self.state = [UNKNOWN] * len(self.held)
        for port in self.outputs:
            registers, pins = self._reach([self.stage_of(port)])

            def value(*inputs, registers=registers):
                return mixed([*inputs, *(self.state[i] for i in registers)])

            for net in self.pins[port]:
                yield net, pins, value

    def _reach(self, names):
        """The registers and the nets that these depend on within a cycle."""
        sources = {name: before for name, _, _, before in self.stages}
        registers, pins = [], []
        for name in names:
            if name in self.held:
                registers.append(self.held.index(name))
            elif name in sources:
                more_registers, more_pins = self._reach(sources[name])
                registers, pins = registers + more_registers, pins + more_pins
            else:
                pins += self.bits(name)
        return registers, pins

    def clocked(self):
        state = []
        for name, enable, reset, sources in self.stages:
            if name in self.held:
                registers, pins = self._reach(sources)
                new = mixed([*(self.state[i] for i in registers), *(self.nets[b] for b in pins)])
                loaded = choose(self.values(enable)[0], self.state[len(state)], new)
                state.append(choose(max(self.values(reset), default=0), loaded, FIXED))
        return state


class Dsp(Staged):
    def count(self, register):
        return int(self.parameters.get(f"{register}REG", "1"), 2)

    def has(self, name):
        if name[1:] in ("1", "2"):
            return self.count(name[0].upper()) >= 3 - int(name[1])
        return self.count(name.upper()) == 1

    def stage_of(self, port):
        return {"ACOUT": "a2", "BCOUT": "b2"}.get(port, "p")

    def describe(self):
        controls = ("OPMODE", "ALUMODE", "INMODE", "CARRYIN", "CARRYINSEL")
        assert not any(map(self.count, controls)) and self.bits("CARRYINSEL") == ["0"] * 3
        assert self.bits("INMODE")[::4] == ["0", "0"]  # the multiplier takes A2 and B2
        for side in "AB":
            source = side if self.parameters.get(f"{side}_INPUT") != "CASCADE" else f"{side}CIN"
            yield f"{side.lower()}1", f"CE{side}1", f"RST{side}", [source]
            yield f"{side.lower()}2", f"CE{side}2", f"RST{side}", [f"{side.lower()}1"]
        yield "c", "CEC", "RSTC", ["C"]
        factor = "a2"
        if self.parameters.get("USE_DPORT") == "TRUE":
            yield "d", "CED", "RSTD", ["D"]
            yield (factor := "ad"), "CEAD", "RSTD", ["a2", "d"]
        yield "m", "CEM", "RSTM", [factor, "b2", "INMODE"]
        mode = "".join(reversed(self.bits("OPMODE")))
        terms = {"00": [], "01": ["m"], "10": ["p"], "11": ["a2", "b2"]}[mode[5:]]
        terms += ["c"] if mode[3:5] == "11" else []
        terms += {"00": [], "01": ["PCIN"], "10": ["p"], "11": ["c"]}[mode[1:3]]
        terms += ["p"] if mode[:3] == "100" else []
        yield "p", "CEP", "RSTP", [*terms, "ALUMODE", "CARRYIN"]


class Rom(Staged):
    """A block RAM that nothing writes."""

    def has(self, name):
        if name.endswith("B") and self.bits("ENBWREN") == ["0"]:
            return False
        return name.startswith("latch") or "1" in self.parameters.get(f"DO{name[-1]}_REG", "0")

    def stage_of(self, port):
        return "outB" if "BDO" in port else "outA"

    def describe(self):
        assert set(self.bits("WEA", "WEBWE")) == {"0"}
        yield "latchA", "ENARDEN", "RSTRAMARSTRAM", ["ADDRARDADDR"]
        yield "outA", "REGCEAREGCE", "RSTREGARSTREG", ["latchA"]
        if self.bits("ENBWREN") != ["0"]:
            yield "latchB", "ENBWREN", "RSTRAMB", ["ADDRBWRADDR"]
            yield "outB", "REGCEB", "RSTREGB", ["latchB"]
        else:  # one wide port has both halves of the output
            yield "outB", None, None, ["outA"]


_MODELS = {
    **dict.fromkeys([*_TABLES, *(f"LUT{n}" for n in range(1, 7))], Lut),
    **{name: Shifter if name.startswith("SRL") else LutRam for name in READ_PORTS},
    **{"CARRY4": Carry, "FDRE": FlipFlop, "FDSE": FlipFlop, "DSP48E1": Dsp},
    **dict.fromkeys(["RAMB18E1", "RAMB36E1"], Rom),
}


class Circuit:
    """A module of Yosys's JSON, with one clock. Every input is 0 until it is set."""

    def __init__(self, module):
        self._ports = module["ports"]
        self._nets = {}
        cells = {n: _MODELS[c["type"]](c, self._nets) for n, c in module["cells"].items()}
        used = {net for cell in cells.values() for net in cell.bits(*cell.pins)}
        driven = {net for cell in cells.values() for net in cell.bits(*cell.outputs)}
        self._nets |= dict.fromkeys(used - driven, FIXED) | {"0": 0, "1": 1}
        for name, port in self._ports.items():
            if port["direction"] == "input":
                self.set(name, 0)
        gates = {net: (ins, rule) for cell in cells.values() for net, ins, rule in cell.gates()}
        order = TopologicalSorter({net: ins for net, (ins, _) in gates.items()}).static_order()
        self._gates = [(net, *gates[net]) for net in order if net in gates]
        self.storage = {name: cell for name, cell in cells.items() if cell.state}

    def set(self, port, value):
        self._nets.update(dict.fromkeys(self._ports[port]["bits"], value))

    def tick(self):
        nets = self._nets
        for net, inputs, rule in self._gates:
            nets[net] = rule(*[nets[each] for each in inputs])
        for cell in self.storage.values():
            cell.state = cell.clocked()

    def unknown(self):
        """The cells that still hold an unknown bit."""
        return [cell for cell in self.storage.values() if UNKNOWN in cell.state]
