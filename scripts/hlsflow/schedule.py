"""Give every node the earliest pipeline stage that its operands allow."""

from collections.abc import Callable, Iterator, Sequence

from .errors import FlowError
from .graph import Node
from .kernel import Kernel, Stream


def stream_controls(stream: Stream) -> list[Node]:
    """What must be known before a stream's transfer can happen."""
    return [stream.wanted, stream.needed, *([] if stream.is_input else stream.data)]


def schedule(kernel: Kernel) -> dict[Node, int]:
    """The stage of each node that an output or a handshake depends on.

    A static variable is read in the stage that computes its next value, and a stream's signals
    belong to the stage of its transfer.
    """
    tied: dict[Node, Sequence[Node]] = {state.current: [state.next] for state in kernel.states}
    for stream in kernel.streams:
        tied[stream.partner] = stream_controls(stream)
        if stream.is_input:
            tied.update({field: [stream.partner] for field in stream.data})

    def operands(node: Node) -> Sequence[Node]:
        return tied.get(node, node.args)

    stages: dict[Node, int] = {}
    for group in _cycles([stream.partner for stream in kernel.streams], operands):
        regs = [node for node in group if node.op == "reg"]
        if regs and len(group) > 1:
            where = kernel.reg_lines[min(regs, key=lambda node: node.serial)]
            names = [state.name for state in kernel.states if state.current in group]
            raise FlowError(
                f"{where}: this reg() is in a feedback loop, which must close in one cycle"
                + (f" (through {', '.join(names[:4])})" if names else "")
            )
        ready = max((stages.get(x, 0) for node in group for x in operands(node)), default=0)
        stages.update(dict.fromkeys(group, ready + len(regs)))
    if kernel.polls and any(stages.values()):
        raise FlowError(
            f"{kernel.polls[0]}: empty(), full() and write_nb() need a one-stage kernel"
        )
    return stages


def _cycles(roots: list[Node], operands: Callable[[Node], Sequence[Node]]) -> Iterator[list[Node]]:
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
