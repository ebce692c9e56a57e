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
    at_once: str = ""  # a line whose transfer tests `partner`, and so must be in the first stage
    polled: bool = False  # the kernel asks full() itself before it writes

    @property
    def controls(self) -> list[Node]:
        """What must be known before the transfer can happen."""
        return [self.wanted, self.needed, *([] if self.is_input else self.data)]


@dataclass(eq=False)
class State:
    """One scalar of a static variable."""

    name: str
    initial: int
    current: Node
    next: Node
    is_control: bool = False  # named by a RESET pragma


@dataclass(eq=False)
class Ram:
    """A zq::Ram; or a zq::Delay, which makes its own addresses and has none here."""

    name: str
    where: str
    depth: int
    word: Node | None = None  # what is read
    enable: Node | None = None
    address: Node | None = None
    written: Node | None = None

    @property
    def controls(self) -> list[Node]:
        return [node for node in (self.enable, self.address, self.written) if node]


@dataclass
class Kernel:
    name: str
    graph: Graph
    streams: list[Stream] = field(default_factory=list)
    states: list[State] = field(default_factory=list)
    rams: list[Ram] = field(default_factory=list)
    reg_lines: dict[Node, str] = field(default_factory=dict)
    # Conditions under which a line touches a stream that the call has already used.
    conflicts: list[tuple[Node, str]] = field(default_factory=list)
