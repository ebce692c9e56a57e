"""C++ objects as graph nodes: one node for each scalar, and no memory left in the result."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .errors import UnsupportedError
from .graph import Node
from .llvm import Leaf
from .logic import Graph


@dataclass(eq=False)
class Variable:
    size: int
    leaves: Sequence[Leaf]
    initial: tuple["Value", ...] = ()  # by leaf; empty for a local
    constant: int | None = None  # the bytes of read-only data, which has no leaves
    function: str = ""  # the symbol, if this stands for a function

    def overlapping(self, offset: int, size: int) -> Iterator[tuple[int, Leaf]]:
        first = bisect_right(self.leaves, offset, key=lambda leaf: leaf.offset + leaf.size)
        for index in range(first, len(self.leaves)):
            if self.leaves[index].offset >= offset + size:
                return
            yield index, self.leaves[index]


@dataclass(frozen=True)
class Address:
    variable: Variable
    offset: int = 0


@dataclass(frozen=True)
class Choice:
    """A pointer that depends on data: `options[index]`."""

    index: Node
    options: tuple["Pointer", ...]


Pointer = Address | Choice
Value = Node | Pointer


def as_node(value: Value) -> Node:
    if not isinstance(value, Node):
        raise UnsupportedError("a pointer cannot be compared or used as a number")
    return value


def as_pointer(value: Value) -> Pointer:
    if isinstance(value, Node):
        raise UnsupportedError("this pointer is null, unset or made from a number")
    return value


def map_pointer(pointer: Pointer, change: Callable[[Address], Pointer]) -> Pointer:
    if isinstance(pointer, Address):
        return change(pointer)
    return Choice(pointer.index, tuple(map_pointer(option, change) for option in pointer.options))


def advance(pointer: Pointer, distance: int) -> Pointer:
    if distance == 0:
        return pointer
    return map_pointer(pointer, lambda at: Address(at.variable, at.offset + distance))


def choose(graph: Graph, condition: Node, a: Value, b: Value) -> Value:
    """`a` if `condition` else `b`, for numbers and pointers alike."""
    if isinstance(a, Node) and isinstance(b, Node):
        return graph.mux(condition, a, b)
    if condition.op == "const":
        return a if condition.value else b
    if a == b or (isinstance(b, Node) and b.op == "undef"):
        return a
    if isinstance(a, Node) and a.op == "undef":
        return b
    return Choice(condition, (as_pointer(b), as_pointer(a)))


class Memory:
    """The value of every variable along one path through the kernel."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._values: dict[Variable, tuple[Value, ...]] = {}

    def fork(self) -> "Memory":
        other = Memory(self._graph)
        other._values = self._values.copy()
        return other

    def merge(self, condition: Node, other: "Memory") -> None:
        """Keep this memory's values where `condition` holds, and take the other's elsewhere."""
        for variable in self._values | other._values:
            mine, theirs = self.values(variable), other.values(variable)
            if mine is not theirs:
                self._values[variable] = tuple(
                    a if a is b else choose(self._graph, condition, a, b)
                    for a, b in zip(mine, theirs, strict=True)
                )

    def values(self, variable: Variable) -> tuple[Value, ...]:
        found = self._values.get(variable) or variable.initial
        return found or tuple(self._graph.undef(leaf.bits) for leaf in variable.leaves)

    def release(self, variable: Variable) -> None:
        self._values.pop(variable, None)

    def load(self, pointer: Pointer, bits: int) -> Value:
        graph = self._graph
        if isinstance(pointer, Choice):
            cases = [self.load(option, bits) for option in pointer.options]
            if len(cases) == 2:
                return choose(graph, pointer.index, cases[1], cases[0])
            return graph.select(pointer.index, [as_node(case) for case in cases])
        variable, offset = _checked(pointer, bits)
        if variable.constant is not None:
            return graph.const(bits, variable.constant >> 8 * offset)
        values, pieces, done = self.values(variable), [], 0
        for index, leaf in variable.overlapping(offset, (bits + 7) // 8):
            start = 8 * (leaf.offset - offset)
            if start == 0 and leaf.bits == bits:
                return values[index]
            if start > done:
                pieces.append(graph.undef(start - done))
            low, done = max(start, 0), min(start + 8 * leaf.size, bits)
            padded = graph.resize(as_node(values[index]), 8 * leaf.size)
            pieces.append(graph.slice(padded, low - start, done - low))
        return graph.concat([*pieces, graph.undef(bits - done)] if done < bits else pieces)

    def store(self, pointer: Pointer, value: Value) -> None:
        graph = self._graph
        bits = value.width if isinstance(value, Node) else 64
        if isinstance(pointer, Choice):
            for number, option in enumerate(pointer.options):
                hit = graph.compare("eq", pointer.index, graph.const(pointer.index.width, number))
                self.store(option, choose(graph, hit, value, self.load(option, bits)))
            return
        variable, offset = _checked(pointer, bits)
        if variable.constant is not None:
            raise UnsupportedError("constant data cannot be written")
        values, size = list(self.values(variable)), (bits + 7) // 8
        for index, leaf in variable.overlapping(offset, size):
            start = 8 * (leaf.offset - offset)
            if start == 0 and leaf.bits == bits:
                values[index] = value
                continue
            low, high = max(-start, 0), min(8 * size - start, leaf.bits)
            if low < high:
                old, new = as_node(values[index]), graph.resize(as_node(value), 8 * size)
                spans = (
                    (old, 0, low),
                    (new, start + low, high - low),
                    (old, high, leaf.bits - high),
                )
                values[index] = graph.concat(graph.slice(*span) for span in spans if span[2])
        self._values[variable] = tuple(values)

    def spans(self, pointer: Pointer, size: int) -> list[tuple[int, int]]:
        """The scalars in `size` bytes at a pointer, each as (relative offset, bits)."""
        while isinstance(pointer, Choice):
            pointer = pointer.options[0]
        variable, offset = _checked(pointer, 8 * size)
        spans = []
        for _, leaf in variable.overlapping(offset, size):
            low, end = max(leaf.offset - offset, 0), 8 * (leaf.offset - offset) + leaf.bits
            if end > 8 * low:
                spans.append((low, min(end, 8 * size) - 8 * low))
        return spans

    def copy(self, target: Pointer, source: Pointer, size: int) -> None:
        spans = self.spans(target, size)
        values = [self.load(advance(source, offset), bits) for offset, bits in spans]
        for (offset, _), value in zip(spans, values, strict=True):
            self.store(advance(target, offset), value)


def _checked(address: Address, bits: int) -> tuple[Variable, int]:
    if not 0 <= address.offset <= address.variable.size - (bits + 7) // 8:
        raise UnsupportedError("this access is out of bounds")
    return address.variable, address.offset
