"""Arithmetic and logic nodes.

Folding here is only what the translation depends on: loop counters and addresses must come out
as constants, masks and shifts as wiring, and products at their true width. XLS does the rest.
"""

import operator
from collections.abc import Sequence
from itertools import accumulate, pairwise

from .errors import UnsupportedError
from .graph import Node, Wiring

_FOLD = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


class Graph(Wiring):
    def binary(self, op: str, a: Node, b: Node) -> Node:
        """An LLVM binary operation."""
        a, b = self._defined(a), self._defined(b)
        if op in ("shl", "lshr", "ashr"):
            return self._shift(op, a, b)
        if op in ("udiv", "urem", "sdiv", "srem"):
            return self._divide(op, a, b)
        if op != "sub" and a.op == "const":
            a, b = b, a
        if op == "mul":
            return self._multiply(a, b)
        if a.op == b.op == "const":
            return self.const(a.width, _FOLD[op](a.value, b.value))
        if op in ("and", "or"):
            return self._mask(op, a, b) or self.node(op, a.width, a, b)
        if b.equals(0):
            return a
        if op == "xor" and b.equals(-1):
            return self.invert(a)
        if op == "sub" and a.op == "add" and a.args[0] is b:
            return a.args[1]  # the length of range(low + n, low)
        return self.node(op, a.width, a, b)

    def _defined(self, x: Node) -> Node:
        return self.const(x.width, 0) if x.op == "undef" else x

    def invert(self, x: Node) -> Node:
        if x.op == "const":
            return self.const(x.width, ~x.value)
        return x.args[0] if x.op == "not" else self.node("not", x.width, x)

    def all(self, bits: Sequence[Node]) -> Node:
        result = self.const(1, 1)
        for bit in bits:
            result = self.binary("and", result, bit)
        return result

    def _mask(self, op: str, a: Node, b: Node) -> Node | None:
        """AND or OR as wiring, if a constant decides every bit."""
        if a is b:
            return a
        cuts = {0}
        for x in (a, b):
            ends = list(accumulate(part.width for part in x.parts))
            cuts.update(ends)
            for part, end in zip(x.parts, ends, strict=True):
                if part.op == "const":
                    edges = part.value ^ part.value << 1
                    cuts.update(end - part.width + i for i in range(part.width) if edges >> i & 1)
        neutral, pieces = -1 if op == "and" else 0, []
        for low, high in pairwise(sorted(cuts)):
            x, y = (self._defined(self.slice(side, low, high - low)) for side in (a, b))
            if x.equals(neutral) or y.equals(~neutral):
                pieces.append(y)
            elif y.equals(neutral) or x.equals(~neutral):
                pieces.append(x)
            else:
                return None
        return self.concat(pieces)

    def _shift(self, op: str, x: Node, amount: Node) -> Node:
        width = x.width
        if amount.op != "const":
            name = {"shl": "shll", "lshr": "shrl", "ashr": "shra"}[op]
            return self.node(name, width, x, self.resize(amount, amount.unsigned_width))
        count = amount.value
        if op == "ashr":
            count = min(count, width - 1)
            return self.sext(self.slice(x, count, width - count), width)
        if count >= width:
            return self.const(width, 0)
        if op == "lshr" or count == 0:
            return self.resize(self.slice(x, count, width - count), width)
        return self.concat([self.const(count, 0), self.slice(x, 0, width - count)])

    def _multiply(self, a: Node, b: Node) -> Node:
        width = a.width
        if a.op == b.op == "const" or b.equals(0):
            return self.const(width, a.value * b.value)
        if b.op == "const" and b.value.bit_count() == 1:
            return self._shift("shl", a, self.const(32, b.value.bit_length() - 1))
        if a.unsigned_width + b.unsigned_width <= a.signed_width + b.signed_width:
            op, extend = "umul", self.resize
            a, b = self.resize(a, a.unsigned_width), self.resize(b, b.unsigned_width)
        else:
            op, extend = "smul", self.sext
            a, b = self.resize(a, a.signed_width), self.resize(b, b.signed_width)
        return extend(self.node(op, min(width, a.width + b.width), a, b), width)

    def _divide(self, op: str, a: Node, b: Node) -> Node:
        width, signed = a.width, op[0] == "s"
        if a.op == b.op == "const" and b.value:
            x, y = (a.signed_value, b.signed_value) if signed else (a.value, b.value)
            quotient = abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)
            return self.const(width, quotient if op.endswith("div") else x - quotient * y)
        may_be_negative = signed and width in (a.unsigned_width, b.unsigned_width)
        if b.op != "const" or b.value.bit_count() != 1 or may_be_negative:
            raise UnsupportedError("only an unsigned value can be divided, by a power of two")
        if op.endswith("div"):
            return self._shift("lshr", a, self.const(32, b.value.bit_length() - 1))
        return self.binary("and", a, self.const(width, b.value - 1))

    def compare(self, predicate: str, a: Node, b: Node) -> Node:
        """An LLVM icmp, reduced to eq, ult or slt."""
        a, b = self._defined(a), self._defined(b)
        if predicate == "ne":
            return self.invert(self.compare("eq", a, b))
        if predicate[1:] in ("gt", "le"):
            a, b = b, a
        if predicate[1:] in ("ge", "le"):
            return self.invert(self.compare(predicate[0] + "lt", a, b))
        width = max(a.unsigned_width, b.unsigned_width, 1)
        if predicate[0] == "s" and width == a.width:
            if a.op == b.op == "const":
                return self.const(1, a.signed_value < b.signed_value)
            return self.slice(a, width - 1, 1) if b.equals(0) else self.node("slt", 1, a, b)
        a, b = self.resize(a, width), self.resize(b, width)
        if a.op == b.op == "const":
            return self.const(1, a.value == b.value if predicate == "eq" else a.value < b.value)
        if b.op == "const" and b.value >> a.unsigned_width:
            return self.const(1, predicate != "eq")
        if predicate == "eq" and width == 1 and b.op == "const":
            return a if b.value else self.invert(a)
        if predicate != "eq" and b.equals(0):
            return self.const(1, 0)
        return self.node("eq" if predicate == "eq" else "ult", 1, a, b)

    def mux(self, condition: Node, a: Node, b: Node) -> Node:
        """`a` if `condition` else `b`."""
        if condition.op == "const":
            return a if condition.value else b
        if condition.op == "not":
            return self.mux(condition.args[0], b, a)
        if a.op == "mux" and a.args[0] is condition:
            a = a.args[1]
        if b.op == "mux" and b.args[0] is condition:
            b = b.args[2]
        if a is b or b.op == "undef":
            return a
        if a.op == "undef":
            return b
        width = max(a.unsigned_width, b.unsigned_width)
        if width < a.width:
            narrow = self.mux(condition, self.resize(a, width), self.resize(b, width))
            return self.resize(narrow, a.width)
        if width == 1 and a.op == b.op == "const":
            return condition if a.value else self.invert(condition)
        return self.node("mux", width, condition, a, b)

    def select(self, index: Node, cases: Sequence[Node]) -> Node:
        """`cases[index]`, where the index is in range and no wider than it need be."""
        if len(cases) == 1:
            return cases[0]
        if len(cases) > 2 and all(case.op == "const" for case in cases):
            table = tuple(case.value for case in cases)
            width = max(*table, 1).bit_length()
            return self.resize(self.node("table", width, index, table=table), cases[0].width)
        top = (len(cases) - 1).bit_length() - 1
        rest = self.slice(index, 0, max(top, 1))
        high, low = self.select(rest, cases[1 << top :]), self.select(rest, cases[: 1 << top])
        return self.mux(self.slice(index, top, 1), high, low)
