"""Hand combinational logic to XLS, which optimises it and writes its Verilog."""

import re
from collections.abc import Iterable, Mapping

from xls.raw import c_api

from .graph import Node

_CODEGEN = """generator: GENERATOR_KIND_COMBINATIONAL module_name: "{name}"
    use_system_verilog: false max_inline_depth: 5 streaming_channel_data_suffix: ""
    add_idle_output: false flop_single_value_channels: false"""
_SCHEDULE = 'delay_model: "unit"'


def cone(roots: Iterable[Node]) -> list[Node]:
    """The roots and all that they are computed from, operands first."""
    seen, pending = set(), list(roots)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += node.args
    return sorted(seen, key=lambda node: node.serial)


def _definitions(nodes: list[Node], names: Mapping[Node, str]) -> list[str]:
    lines = []
    for node in nodes:
        name, kind = names[node], f"bits[{node.width}]"
        args = [names[operand] for operand in node.args]
        match node.op:
            case "signal":
                continue
            case "const" | "undef":
                text = f"literal(value={node.value:#x})"
            case "reg":
                text = f"identity({args[0]})"
            case "slice":
                text = f"bit_slice({args[0]}, start={node.value}, width={node.width})"
            case "concat":
                text = f"concat({', '.join(reversed(args))})"
            case "sext":
                text = f"sign_ext({args[0]}, new_bit_count={node.width})"
            case "mux":
                text = f"sel({args[0]}, cases=[{args[2]}, {args[1]}])"
            case "table":
                entries = ", ".join(map(hex, node.table))
                lines.append(f"{name}_rom: {kind}[{len(node.table)}] = literal(value=[{entries}])")
                text = f"array_index({name}_rom, indices=[{args[0]}])"
            case _:
                text = f"{node.op}({', '.join(args)})"
        lines.append(f"{name}: {kind} = {text}")
    return lines


def _local_names(nodes: list[Node]) -> dict[Node, str]:
    return {node: f"n{number}" for number, node in enumerate(nodes)}


def is_never_true(bit: Node) -> bool:
    """Whether XLS can reduce a condition to false."""
    nodes = cone([bit])
    names = _local_names(nodes)
    parameters = ", ".join(f"{names[n]}: bits[{n.width}]" for n in nodes if n.op == "signal")
    body = [*_definitions(nodes, names), f"ret result: bits[1] = identity({names[bit]})"]
    text = "\n".join(["package check", f"top fn check({parameters}) -> bits[1] {{", *body, "}"])
    return bool(re.search(r"ret .* = literal\(value=0\b", c_api.xls_optimize_ir(text, "check")))


def generate(name: str, inputs: Mapping[Node, str], outputs: Mapping[Node, str]) -> str:
    """A Verilog module with one port for each input signal and each output node."""
    nodes = cone(outputs)
    names = _local_names(nodes)
    ports = [(node, port, "receive_only") for node, port in inputs.items()]
    ports += [(node, port, "send_only") for node, port in outputs.items()]
    # A proc without state, since a function would pack all its results into one wide port.
    lines = [f"package {name}"]
    for number, (node, port, ops) in enumerate(ports):
        lines.append(f"chan {port}(bits[{node.width}], id={number}, kind=single_value, ops={ops})")
    lines += [f"top proc {name}() {{", "start: token = after_all()"]
    for node, port in inputs.items():
        local, kind = names[node], f"bits[{node.width}]"
        lines.append(f"{local}_in: (token, {kind}) = receive(start, channel={port})")
        lines.append(f"{local}: {kind} = tuple_index({local}_in, index=1)")
    lines += _definitions(nodes, names)
    for node, port in outputs.items():
        lines.append(f"{names[node]}_out: token = send(start, {names[node]}, channel={port})")
    package = c_api.xls_parse_ir_package(c_api.xls_optimize_ir("\n".join([*lines, "}"]), name))
    options = _CODEGEN.format(name=name)
    result = c_api.xls_schedule_and_codegen_package(package, _SCHEDULE, options, False)
    return str(c_api.xls_schedule_and_codegen_result_get_verilog_text(result))
