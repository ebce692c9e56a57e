"""Give every node the earliest pipeline stage that its operands allow."""

from collections.abc import Callable, Iterator, Sequence

from .errors import FlowError
from .graph import Node
from .kernel import Kernel


def schedule(kernel: Kernel) -> dict[Node, int]:
    """The stage of each node that an output, a handshake or a RAM depends on.

    A static variable is read in the stage that computes its next value.
    """
    tied = {state.current: [state.next] for state in kernel.states}
    roots = [node for stream in kernel.streams for node in (stream.partner, *stream.controls)]
    roots += [node for ram in kernel.rams for node in ram.controls]

    stages: dict[Node, int] = {}
    for group in cycles(roots, lambda node: tied.get(node, node.args)):
        regs = [node for node in group if node.op == "reg"]
        if regs and len(group) > 1:
            where = kernel.reg_lines[min(regs, key=lambda node: node.serial)]
            names = [state.name for state in kernel.states if state.current in group]
            raise FlowError(
                f"{where}: this reg() is in a feedback loop, which must close in one cycle"
                + (f" (through {', '.join(names[:4])})" if names else "")
            )
        operands = (operand for node in group for operand in tied.get(node, node.args))
        ready = max((stages.get(operand, 0) for operand in operands), default=0)
        stages.update(dict.fromkeys(group, ready + len(regs)))

    for stream in kernel.streams:
        if stream.at_once and any(stages[node] for node in stream.controls):
            raise FlowError(
                f"{stream.at_once}: only the first stage can wait, so reads and write_nb() belong"
                " there"
            )
    for ram in kernel.rams:
        if not ram.word or not ram.written:
            raise FlowError(f"{ram.where}: a Ram must be both read and written")
        if stages.get(ram.word, 0) > max(stages[node] for node in ram.controls):
            raise FlowError(f"{ram.where}: a Ram cannot be written in a stage before its read")
    return stages


def cycles(roots: list[Node], operands: Callable[[Node], Sequence[Node]]) -> Iterator[list[Node]]:
    """Strongly connected components, operands first, by Gabow's path-based algorithm."""
    position: dict[Node, int] = {}  # in `open_nodes`, or -1 once yielded
    open_nodes: list[Node] = []
    starts: list[int] = []
    walk: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while walk:
        node, remaining = walk[-1]
        operand = next(remaining, None)
        if operand is None:
            walk.pop()
            if node and starts[-1] == position[node]:
                group = open_nodes[starts[-1] :]
                del open_nodes[starts.pop() :]
                position.update(dict.fromkeys(group, -1))
                yield group
        elif operand not in position:
            position[operand] = len(open_nodes)
            starts.append(len(open_nodes))
            open_nodes.append(operand)
            walk.append((operand, iter(operands(operand))))
        else:
            while 0 <= position[operand] < starts[-1]:
                starts.pop()
