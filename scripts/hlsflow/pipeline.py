"""Cut a scheduled kernel into registers and the combinational logic between them."""

import re
from dataclasses import dataclass

from .graph import Node
from .kernel import Kernel, State
from .schedule import schedule, stream_controls

_MIN_CONTROLLED_WIDTH = 3  # below this, a flip-flop's own enable and reset save no logic


@dataclass
class Register:
    """Loads `data` if `enable`, or `initial` if `clear`, when its stage moves on."""

    signal: Node
    stage: int
    data: Node
    enable: Node
    clear: Node
    initial: int = 0


class Pipeline:
    """Every node that this class hands out is combinational in the named signals."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self._graph = kernel.graph
        self._stages = schedule(kernel)
        self._placed: dict[tuple[Node, int], Node] = {}
        self._delayed: dict[tuple[Node, int], Node] = {}
        self._splits: dict[tuple[Node, Node], tuple[Node, Node, Node]] = {}
        self._true, self._false = self._graph.const(1, 1), self._graph.const(1, 0)
        self.depth = max(self._stages.values(), default=0) + 1
        self.names: dict[Node, str] = {}
        self.delays: list[Register] = []  # `stage` is the one that they feed
        self.states: list[Register] = []
        # In this order each node finds its operands placed, which keeps the recursion shallow.
        for node in sorted(self._stages, key=lambda node: node.serial):
            self.at(node, self._stages[node])
        for stream in kernel.streams:
            for node in stream_controls(stream):
                self.at(node, self._stages[stream.partner])
        for state in kernel.states:
            if state.current in self._stages:
                self._add_state(state)

    def stage(self, node: Node) -> int:
        return self._stages[node]

    def at(self, node: Node, stage: int) -> Node:
        """The value of `node` for the call that is now in `stage`."""
        if (node, stage) not in self._placed:
            self._placed[node, stage] = self._place(node, stage)
        return self._placed[node, stage]

    def _place(self, node: Node, stage: int) -> Node:
        graph = self._graph
        if node.op in ("const", "undef"):
            return graph.const(node.width, node.value)
        if node.op == "reg":
            return self.at(node.args[0], stage)
        if node.op == "concat":
            return graph.concat([self.at(part, stage) for part in node.args])
        if node.op == "sext":
            return graph.sext(self.at(node.args[0], stage), node.width)
        home = self._stages[node]
        if stage > home:
            value = self.at(node, home)
            for later in range(home + 1, stage + 1):
                value = self._delay(value, later)
            return value
        args = [self.at(operand, stage) for operand in node.args]
        if node.op == "slice":
            return graph.slice(args[0], node.value, node.width)
        return graph.node(node.op, node.width, *args, value=node.value, table=node.table)

    def _delay(self, value: Node, stage: int) -> Node:
        if (value, stage) not in self._delayed:
            signal = self._delayed[value, stage] = self._graph.signal(value.width)
            self.names[signal] = f"p{stage}_{len(self.delays)}"
            self.delays.append(Register(signal, stage, value, self._true, self._false))
        return self._delayed[value, stage]

    def _add_state(self, state: State) -> None:
        stage, signal = self._stages[state.current], state.current
        name = re.sub(r"\W+", "_", state.name).strip("_")
        self.names[signal] = f"s{len(self.states)}_{name}"
        data, enable, clear = self.at(state.next, stage), self._true, self._false
        if signal.width >= _MIN_CONTROLLED_WIDTH:
            data, enable, clear = self._split(data, state)
        self.states.append(Register(signal, stage, data, enable, clear, state.initial))

    def _split(self, value: Node, state: State) -> tuple[Node, Node, Node]:
        """Take "keep" and "back to the initial value" out of a tree of multiplexers."""
        graph = self._graph
        if value is state.current:
            return graph.undef(value.width), self._false, self._false
        if value.equals(state.initial):
            return graph.undef(value.width), graph.undef(1), self._true
        if value.op != "mux":
            return value, self._true, self._false
        key = (value, state.current)
        if key not in self._splits:
            condition, a, b = value.args
            sides = zip(self._split(a, state), self._split(b, state), strict=True)
            data, enable, clear = (graph.mux(condition, x, y) for x, y in sides)
            self._splits[key] = data, enable, clear
        return self._splits[key]
