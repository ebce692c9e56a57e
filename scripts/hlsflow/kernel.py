"""What one call of a kernel does, as the interpreter finds it."""

from dataclasses import dataclass, field

from .graph import Node
from .llvm import Leaf
from .logic import Graph


@dataclass(eq=False)
class Stream:
    name: str
    where: str
    fields: list[Leaf]
    data: list[Node]  # by field: signals of an input, or the values written to an output
    partner: Node  # the signal from the other end: an input's valid, an output's ready
    wanted: Node  # this call transfers a word if it can
    needed: Node  # this call waits until it can
    is_input: bool | None = None


@dataclass(eq=False)
class State:
    """One scalar of a static variable."""

    name: str
    initial: int
    current: Node
    next: Node


@dataclass
class Kernel:
    name: str
    graph: Graph
    streams: list[Stream] = field(default_factory=list)
    states: list[State] = field(default_factory=list)
    reg_lines: dict[Node, str] = field(default_factory=dict)
    polls: list[str] = field(default_factory=list)  # lines that use empty(), full() or write_nb()
    # Conditions under which a line touches a stream that the call has already used.
    conflicts: list[tuple[Node, str]] = field(default_factory=list)
