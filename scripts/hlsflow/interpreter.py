"""Execute a kernel's LLVM IR once, on symbols.

Whatever is known is computed, which unrolls the loops and inlines the calls. Whatever depends on
a stream or a static variable becomes a node of the graph.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .errors import UnsupportedError
from .graph import Node
from .llvm import Function, Instruction, Module, split, split_type
from .logic import Graph
from .memory import (
    Address,
    Choice,
    Pointer,
    Value,
    Variable,
    advance,
    as_node,
    as_pointer,
    choose,
    map_pointer,
)
from .paths import Path, merge

_BINARY = {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"}
_BINARY |= {"udiv", "sdiv", "urem", "srem"}
_MAX_ITERATIONS = 20_000  # of all the loops in one call of one function
_MAX_OPEN_DECISIONS = 300
_MAX_CALL_DEPTH = 100
_RETURN = "return"


@dataclass
class Frame:
    function: Function
    values: dict[str, Value]
    variables: list[Variable] = field(default_factory=list)
    waiting: dict[str, list[Path]] = field(default_factory=dict)  # by block
    block: str = ""
    location: str = ""


@dataclass
class Interpreter:
    module: Module
    graph: Graph
    find_global: Callable[[str], Variable]
    call_external: Callable[[str, list[Value], Path], Value | None]
    stack: list[Frame] = field(default_factory=list)  # left in place when something is refused

    def call(self, function: Function, arguments: list[Value], path: Path) -> Value | None:
        """Run a function to its end, leaving its effects in `path`."""
        if len(self.stack) > _MAX_CALL_DEPTH:
            raise UnsupportedError("recursion must end after a fixed number of calls")
        frame = Frame(function, dict(zip(function.parameters, arguments, strict=True)))
        self.stack.append(frame)
        order = {label: index for index, label in enumerate([*function.blocks, _RETURN])}
        frame.waiting[next(iter(order))] = [Path(path.memory, path.decisions)]
        iterations = 0
        while frame.waiting:
            # Blocks are in source order, so all paths to a block arrive before it is run.
            label = min(frame.waiting, key=order.__getitem__)
            here = merge(self.graph, frame.waiting.pop(label))
            if label == _RETURN:
                path.memory = here.memory
                for variable in frame.variables:
                    path.memory.release(variable)
                self.stack.pop()
                return here.carried.get(_RETURN)
            iterations += order[label] <= order.get(frame.block, -1)
            if iterations > _MAX_ITERATIONS or len(here.decisions) > _MAX_OPEN_DECISIONS:
                raise UnsupportedError("a loop needs a small constant bound, to be unrolled")
            frame.block = label
            self._run_block(frame, here)
        raise UnsupportedError("this function never returns")

    def _run_block(self, frame: Frame, path: Path) -> None:
        frame.values.update(path.carried)
        *body, last = frame.function.blocks[frame.block]
        for instruction in body:
            frame.location = instruction.location or frame.location
            if instruction.opcode != "phi":
                result = self._execute(instruction, frame, path)
                if result is not None:
                    frame.values[instruction.result] = result
        frame.location = last.location or frame.location
        self._leave_block(last, frame, path)

    def _leave_block(self, last: Instruction, frame: Frame, path: Path) -> None:
        if last.opcode == "ret":
            path.carried = {} if last.text == "void" else {_RETURN: self._value(*last.operands[0])}
            frame.waiting.setdefault(_RETURN, []).append(path)
            return
        if last.opcode == "unreachable":
            return
        branches: list[tuple[Node, str]] = []
        if last.opcode == "br":
            otherwise = last.operands[-1][1]
            if len(last.operands) == 3:
                branches.append((self._node(*last.operands[0]), last.operands[1][1]))
        elif last.opcode == "switch":
            subject = self._node(*last.operands[0])
            otherwise = last.operands[1][1].split()[0]
            for kind, case, label in re.findall(r"(i\d+) (\S+), label (%\d+)", last.operands[1][1]):
                branches.append((self.graph.compare("eq", subject, self._node(kind, case)), label))
        else:
            raise UnsupportedError(f"the operation `{last.opcode}` is not supported")
        for condition, label in branches:
            if condition.equals(1):
                otherwise = label
                break
            if not condition.equals(0):
                self._jump(frame, path.fork(self.graph, condition), label)
        self._jump(frame, path, otherwise)

    def _jump(self, frame: Frame, path: Path, label: str) -> None:
        path.carried = {}
        for phi in frame.function.blocks[label]:
            if phi.opcode != "phi":
                break
            kind, edges = split_type(phi.text)
            sources = {block: value for value, block in (split(e[1:-1]) for e in split(edges))}
            path.carried[phi.result] = self._value(kind, sources[frame.block])
        frame.waiting.setdefault(label, []).append(path)

    def _value(self, kind: str, text: str) -> Value:
        if text[0] == "%":
            return self.stack[-1].values[text]
        if text[0] == "@":
            return Address(self.find_global(text))
        if text.startswith("getelementptr"):
            inner = text[text.index("(") + 1 : -1]
            return self._element([split_type(part) for part in split(inner)])
        layout = self.module.type(kind)
        if text in ("undef", "poison", "null"):
            return self.graph.undef(layout.bits)
        return self.graph.const(layout.bits, self.module.image(layout, text))

    def _node(self, kind: str, text: str) -> Node:
        return as_node(self._value(kind, text))

    def _execute(self, instruction: Instruction, frame: Frame, path: Path) -> Value | None:
        graph, op = self.graph, instruction.opcode
        if op == "call":
            return self._call(instruction, frame, path)
        operands = instruction.operands
        kind, first = operands[0]
        if op == "load":
            pointer = as_pointer(self._value(*operands[1]))
            return path.memory.load(pointer, self.module.type(kind).bits)
        if op == "store":
            path.memory.store(as_pointer(self._value(*operands[1])), self._value(kind, first))
            return None
        if op == "alloca" and len(operands) == 1:
            return self._allocate(kind, frame)
        if op == "getelementptr":
            return self._element(operands)
        if op in _BINARY:
            return graph.binary(op, self._node(kind, first), self._node(kind, operands[1][0]))
        if op == "icmp":
            predicate, (kind, first) = kind, split_type(first)
            a, b = self._value(kind, first), self._value(kind, operands[1][0])
            if isinstance(a, Address) and isinstance(b, Address) and a.variable is b.variable:
                a, b = graph.const(64, a.offset), graph.const(64, b.offset)
            return graph.compare(predicate, as_node(a), as_node(b))
        if op in ("zext", "sext", "trunc"):
            source, _, target = first.partition(" to ")
            extend = graph.sext if op == "sext" else graph.resize
            return extend(self._node(kind, source), self.module.type(target).bits)
        if op == "select":
            a, b = self._value(*operands[1]), self._value(*operands[2])
            return choose(graph, self._node(kind, first), a, b)
        if op == "extractvalue" and len(operands) == 2:
            offset, member = (self.module.type(kind).members or ())[int(operands[1][0])]
            return graph.slice(self._node(kind, first), 8 * offset, member.bits)
        raise UnsupportedError(f"the operation `{op}` is not supported")

    def _allocate(self, kind: str, frame: Frame) -> Address:
        layout = self.module.type(kind)
        frame.variables.append(Variable(layout.size, layout.leaves))
        return Address(frame.variables[-1])

    def _call(self, instruction: Instruction, frame: Frame, path: Path) -> Value | None:
        name, operands = instruction.call
        if name[0] == "%":
            callee = frame.values[name]
            if not isinstance(callee, Address) or not callee.variable.function:
                raise UnsupportedError("the function to call must not depend on data")
            name = callee.variable.function
        arguments: list[Value] = []
        for kind, text in operands:
            passing = re.fullmatch(r"(byval|sret)\((.*)\) (\S+)", text)
            value = self._value(kind, passing[3] if passing else text)
            if passing and passing[1] == "byval":
                copy = self._allocate(passing[2], frame)
                path.memory.copy(copy, as_pointer(value), copy.variable.size)
                value = copy
            arguments.append(value)
        if name in self.module.functions:
            return self.call(self.module.functions[name], arguments, path)
        return self.call_external(name[1:], arguments, path)

    def _element(self, operands: list[tuple[str, str]]) -> Pointer:
        """getelementptr."""
        layout = self.module.type(operands[0][0])
        pointer = as_pointer(self._value(*operands[1]))
        pointer = self._index(pointer, self._node(*operands[2]), layout.size, None)
        for operand in operands[3:]:
            index, members = self._node(*operand), layout.members or ()
            if layout.is_array:
                layout = members[0][1]
                pointer = self._index(pointer, index, layout.size, len(members))
            else:
                offset, layout = members[index.value]
                pointer = advance(pointer, offset)
        return pointer

    def _index(self, pointer: Pointer, index: Node, stride: int, count: int | None) -> Pointer:
        if index.op == "const":
            if count is not None and not 0 <= index.signed_value < count:
                raise UnsupportedError("this access is out of bounds")
            return advance(pointer, index.signed_value * stride)

        def spread(base: Address) -> Pointer:
            if count is None and base.offset and index.unsigned_width == index.width:
                raise UnsupportedError("an offset from a pointer must be unsigned")
            reach = count or (base.variable.size - base.offset) // stride
            reach = min(reach, 1 << index.unsigned_width)
            if reach <= 1:
                return base
            options = tuple(advance(base, step * stride) for step in range(reach))
            return Choice(self.graph.resize(index, (reach - 1).bit_length()), options)

        return map_pointer(pointer, spread)
