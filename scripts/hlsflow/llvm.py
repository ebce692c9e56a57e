"""Read the part of LLVM's text form that clang emits without optimisation."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from .errors import UnsupportedError

NAME = r'(?:"[^"]*"|[-\w.$]+)'
_ATTRIBUTES = re.compile(
    r"\b(?:noundef|nonnull|signext|zeroext|noalias|nocapture|inbounds|nsw|nuw|exact|immarg)\b ?"
    r"|\bdereferenceable(?:_or_null)?\(\d+\) ?|(?:, )?\balign \d+ ?|, ![\w.]+ !\d+| #\d+(?=,|$)"
)


def split(text: str) -> list[str]:
    """Split at the commas that are outside all brackets and quotes."""
    parts, depth, start = [], 0, 0
    for token in re.finditer(r'"[^"]*"|[][(){}<>,]', text):
        if token[0] in "[({<":
            depth += 1
        elif token[0] in "])}>":
            depth -= 1
        elif token[0] == "," and depth == 0:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def split_type(text: str) -> tuple[str, str]:
    """Split `type rest`."""
    depth = 0
    for token in re.finditer(r'"[^"]*"|[][{}<> ]', text):
        if token[0] in "[{<":
            depth += 1
        elif token[0] in "]}>":
            depth -= 1
        elif token[0] == " " and depth == 0:
            return text[: token.start()], text[token.end() :].strip()
    return text, ""


@dataclass(frozen=True)
class Leaf:
    """A scalar inside an object: `bits` of value in `size` bytes at byte `offset`."""

    offset: int
    size: int
    bits: int
    name: str = ""


@dataclass(frozen=True)
class Type:
    """A type as x86-64 lays it out. An aggregate's `bits` include its padding."""

    size: int
    align: int
    bits: int
    members: tuple[tuple[int, "Type"], ...] | None = None  # each with its byte offset
    is_array: bool = False

    @cached_property
    def leaves(self) -> tuple[Leaf, ...]:
        if self.members is None:
            return (Leaf(0, self.size, self.bits),)
        return tuple(
            Leaf(offset + leaf.offset, leaf.size, leaf.bits)
            for offset, member in self.members
            for leaf in member.leaves
        )


@dataclass(frozen=True)
class Instruction:
    result: str
    opcode: str
    text: str  # what follows the opcode, without attributes
    location: str  # a metadata name, or empty

    @cached_property
    def operands(self) -> list[tuple[str, str]]:
        """Each comma-separated part as (type, value)."""
        return [split_type(part) for part in split(self.text)]

    @cached_property
    def call(self) -> tuple[str, list[tuple[str, str]]]:
        """The callee and the arguments of a call."""
        found = re.search(rf"([@%]{NAME})\((.*)\)$", self.text)
        if not found:
            raise UnsupportedError("inline assembly is not supported")
        return found[1], [split_type(part) for part in split(found[2])]


@dataclass
class Function:
    header: str
    body: list[str] = field(default_factory=list)

    @cached_property
    def parameters(self) -> list[str]:
        return re.findall(r" (%\d+)(?=[,)])", self.header)

    @cached_property
    def blocks(self) -> dict[str, list[Instruction]]:
        """The basic blocks, in the order of the source."""
        current: list[Instruction] = []
        blocks = {f"%{len(self.parameters)}": current}
        # An alloca has no location of its own, but its variable's declaration has.
        text = "\n".join(self.body)
        declared = dict(re.findall(r"dbg\.declare\(metadata ptr (%\d+).*!dbg (!\d+)", text))
        for line in re.sub(r"\n    |\n  (?=\])", " ", text).split("\n"):
            if label := re.match(r"(\d+):", line):
                current = blocks[f"%{label[1]}"] = []
            elif line and "@llvm.dbg." not in line:
                location = re.search(r"!dbg (!\d+)", line)
                parts = re.match(r"\s*(?:(%\d+) = )?(\w+) ?(.*)", _ATTRIBUTES.sub("", line))
                assert parts
                result = parts[1] or ""
                where = location[1] if location else declared.get(result, "")
                current.append(Instruction(result, parts[2], parts[3], where))
        return blocks


def _round_up(value: int, step: int) -> int:
    return -(-value // step) * step


class Module:
    """An index of one translation unit. Each entry is parsed when first used."""

    def __init__(self, text: str) -> None:
        self.functions: dict[str, Function] = {}
        self.globals: dict[str, str] = {}
        self.metadata: dict[str, str] = {}
        self._structs: dict[str, str] = {}
        self._types: dict[str, Type] = {}
        tables = {"@": self.globals, "!": self.metadata, "%": self._structs}
        function = None
        for line in text.split("\n"):
            if line == "}":
                function = None
            elif function:
                function.body.append(line)
            elif defined := re.match(rf"define .*?(@{NAME})\(", line):
                function = self.functions[defined[1]] = Function(line)
            elif entry := re.match(rf"([@!%]{NAME}) = (.*)", line):
                tables[line[0]][entry[1]] = entry[2]

    def type(self, text: str) -> Type:
        if text not in self._types:
            self._types[text] = self._parse_type(text)
        return self._types[text]

    def _parse_type(self, text: str) -> Type:
        if text == "ptr":
            return Type(8, 8, 64)
        if re.fullmatch(r"i\d+", text):
            bits = int(text[1:])
            align = next((size for size in (1, 2, 4) if bits <= 8 * size), 8)
            return Type(_round_up(bits, 8 * align) // 8, align, bits)
        if re.match(r'%"?union\.', text):
            raise UnsupportedError("unions are not supported")
        if text in self._structs:
            return self.type(self._structs[text].removeprefix("type "))
        if array := re.fullmatch(r"\[(\d+) x (.*)\]", text):
            count, element = int(array[1]), self.type(array[2])
            members = tuple((index * element.size, element) for index in range(count))
            size = count * element.size
            return Type(size, element.align, 8 * size, members, is_array=True)
        if struct := re.fullmatch(r"(<?)\{(.*)\}>?", text):
            size, align, placed = 0, 1, []
            for member in map(self.type, split(struct[2])):
                step = 1 if struct[1] else member.align
                placed.append((_round_up(size, step), member))
                size, align = placed[-1][0] + member.size, max(align, step)
            size = _round_up(size, align)
            return Type(size, align, 8 * size, tuple(placed))
        raise UnsupportedError(f"the type {text} is not supported")

    def image(self, kind: Type, text: str) -> int:
        """The bytes of a constant, as one little-endian number."""
        if text in ("zeroinitializer", "undef", "poison", "false"):
            return 0
        if text == "true":
            return 1
        if re.fullmatch(r"-?\d+", text):
            return int(text) % (1 << kind.bits)
        if text.startswith('c"'):
            data = re.sub(r"\\(\\|..)", _unescape, text[2:-1])
            return int.from_bytes(data.encode("latin-1"), "little")
        if kind.members is None:
            raise UnsupportedError("pointers in static or constant data are not supported")
        items = split(text[2:-2] if text.startswith("<") else text[1:-1])
        return sum(
            self.image(member, split_type(item)[1]) << 8 * offset
            for (offset, member), item in zip(kind.members, items, strict=True)
        )


def _unescape(escape: re.Match[str]) -> str:
    return "\\" if escape[1] == "\\" else chr(int(escape[1], 16))
