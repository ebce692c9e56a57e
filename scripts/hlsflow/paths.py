"""Branches on data: a path forks in two, and the two merge again through multiplexers."""

from dataclasses import dataclass, field
from fractions import Fraction

from .graph import Node
from .logic import Graph
from .memory import Memory, Value, choose


@dataclass(eq=False)
class Decision:
    """A condition that holds on a path.

    Each fork halves `share`. Paths whose shares add up to that of a common decision are all of
    its descendants, so their merger has no further condition. Code after an `if` therefore does
    not depend on that `if`, nor wait for its stage.
    """

    holds: Node
    share: Fraction


@dataclass
class Path:
    memory: Memory
    decisions: tuple[Decision, ...]
    carried: dict[str, Value] = field(default_factory=dict)  # phi and return values

    def condition(self, graph: Graph, skip: int = 0) -> Node:
        return graph.all([decision.holds for decision in self.decisions[skip:]])

    def fork(self, graph: Graph, condition: Node) -> "Path":
        """Split off the path on which `condition` holds. This one keeps the rest."""
        share = self.decisions[-1].share / 2
        taken = Path(self.memory.fork(), (*self.decisions, Decision(condition, share)))
        self.decisions += (Decision(graph.invert(condition), share),)
        return taken


def _common(a: Path, b: Path) -> int:
    return sum(x is y for x, y in zip(a.decisions, b.decisions, strict=False))


def merge(graph: Graph, paths: list[Path]) -> Path:
    """Merge paths that have reached the same block, closest relatives first."""
    while len(paths) > 1:
        pairs = ((i, j) for j in range(len(paths)) for i in range(j))
        i, j = max(pairs, key=lambda pair: _common(paths[pair[0]], paths[pair[1]]))
        _absorb(graph, paths[i], paths.pop(j))
    return paths[0]


def _absorb(graph: Graph, a: Path, b: Path) -> None:
    common = _common(a, b)
    selector = a.decisions[common].holds
    if graph.invert(selector) is not b.decisions[common].holds:
        selector = a.condition(graph, common)
    a.memory.merge(selector, b.memory)
    a.carried = {name: choose(graph, selector, x, b.carried[name]) for name, x in a.carried.items()}
    share = a.decisions[-1].share + b.decisions[-1].share
    decisions = a.decisions[:common]
    if share != decisions[-1].share:
        either = graph.binary("or", a.condition(graph, common), b.condition(graph, common))
        decisions += (Decision(either, share),)
    a.decisions = decisions
