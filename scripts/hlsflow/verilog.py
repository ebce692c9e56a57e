"""Write a kernel's module: its registers and handshakes, around the logic from XLS."""

import re
from collections.abc import Iterable
from itertools import groupby

from . import datapath
from .errors import FlowError
from .graph import Node
from .kernel import Stream
from .pipeline import Pipeline, Register

_STYLE_WARNINGS = ("DECLFILENAME", "UNUSED", "WIDTH", "UNSIGNED", "CMPCONST", "VARHIDDEN")
_OWN_NAMES = (
    r"clk|rst|datapath|(valid|hold|fire|y)\d+|[ps]\d+_.*|.*_(vld|rdy|waits|field\d+)"
    r"|input|output|inout|reg|wire|logic|bit|byte|begin|end|event|table|config|string|time|type"
)


def write_module(pipeline: Pipeline, origin: str) -> str:
    """The whole generated file. `origin` names the source in the header."""
    return _Writer(pipeline).text(origin)


def _range(width: int) -> str:
    return f"[{width - 1}:0] " if width > 1 else ""


def _literal(width: int, value: int) -> str:
    return f"{width}'h{value:x}"


def _all(terms: Iterable[str]) -> str:
    kept = [term for term in terms if term not in ("1'h1", "!1'h0")]
    return "1'h0" if "1'h0" in kept else " && ".join(kept) or "1'h1"


def _width(stream: Stream) -> int:
    return sum(leaf.bits for leaf in stream.fields)


class _Writer:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._kernel = pipeline.kernel
        self._names = dict(pipeline.names)
        self._results: dict[Node, str] = {}  # what the logic must compute
        self._wires: list[str] = []
        for stream in self._kernel.streams:
            self._name_inputs(stream)

    def _name_inputs(self, stream: Stream) -> None:
        if re.fullmatch(_OWN_NAMES, stream.name):
            raise FlowError(f"{stream.where}: the name {stream.name} is taken in the Verilog")
        self._names[stream.partner] = stream.name + ("_vld" if stream.is_input else "_rdy")
        low = 0
        for number, field in enumerate(stream.data if stream.is_input else []):
            name = self._names[field] = f"{stream.name}_field{number}"
            bits = f"[{low + field.width - 1}:{low}]" if _width(stream) > 1 else ""
            self._wires.append(f"wire {_range(field.width)}{name} = {stream.name}{bits};")
            low += field.width

    def _use(self, node: Node) -> str:
        if node.op in ("const", "undef"):
            return _literal(node.width, node.value)
        return self._names.get(node) or self._results.setdefault(node, f"y{len(self._results)}")

    def _handshakes(self, stage: int) -> list[str]:
        """A stage fires as a whole: all of its transfers happen in one cycle, or none does."""
        pipeline = self._pipeline
        streams = [s for s in self._kernel.streams if pipeline.stage(s.partner) == stage]
        valid = f"valid{stage}" if stage else "1'h1"
        later = [f"hold{stage + 1}"] if stage + 1 < pipeline.depth else []
        lines = []
        for stream in streams:
            needed, wanted = (
                self._use(pipeline.at(x, stage)) for x in (stream.needed, stream.wanted)
            )
            waits = _all([valid, needed, f"!{self._names[stream.partner]}"])
            others = [f"{other.name}_waits" for other in streams if other is not stream]
            offer = _all(["!rst", valid, wanted, *(f"!{name}" for name in others + later)])
            self._wires.append(f"wire {stream.name}_waits;")
            lines.append(f"assign {stream.name}_waits = {waits};")
            lines.append(f"assign {stream.name}_{'rdy' if stream.is_input else 'vld'} = {offer};")
            if not stream.is_input:
                fields = [self._use(pipeline.at(field, stage)) for field in reversed(stream.data)]
                lines.append(f"assign {stream.name} = {{{', '.join(fields)}}};")
        causes = [f"{stream.name}_waits" for stream in streams] + later
        lines.append(f"wire hold{stage} = {' || '.join(causes) or _literal(1, 0)};")
        lines.append(f"wire fire{stage} = {_all([valid, f'!hold{stage}'])};")
        return lines

    def _clocked(self, reset: str, enable: str, loads: list[tuple[str, str, str]]) -> list[str]:
        """One always block. Each load is (register, value on reset, value when enabled)."""
        return [
            "always @(posedge clk)",
            f"  if ({reset}) begin",
            *(f"    {name} <= {initial};" for name, initial, _ in loads),
            f"  end else if ({enable}) begin",
            *(f"    {name} <= {data};" for name, _, data in loads),
            "  end",
        ]

    def _load(self, register: Register) -> tuple[str, str, str]:
        initial = _literal(register.signal.width, register.initial)
        return self._names[register.signal], initial, self._use(register.data)

    def _registers(self, stage: int) -> list[str]:
        lines = []
        if stage:
            loads = [self._load(r) for r in self._pipeline.delays if r.stage == stage]
            loads.insert(0, (f"valid{stage}", "1'h0", f"fire{stage - 1}"))
            lines += self._clocked("rst", f"!hold{stage}", loads)

        def controls(register: Register) -> tuple[str, str]:
            return self._use(register.clear), self._use(register.enable)

        states = sorted((r for r in self._pipeline.states if r.stage == stage), key=controls)
        for (clear, enable), group in groupby(states, controls):
            reset = "rst" if clear == "1'h0" else f"rst || ({_all([f'fire{stage}', clear])})"
            lines += self._clocked(reset, _all([f"fire{stage}", enable]), [*map(self._load, group)])
        return lines

    def _header(self, origin: str) -> list[str]:
        lines = [
            f"// Generated by scripts/hlsflow from {origin}. Do not edit.",
            f"// Pipeline stages: {self._pipeline.depth}",
        ]
        for stream in self._kernel.streams:
            role = "input" if stream.is_input else "output"
            stage, low = self._pipeline.stage(stream.partner), 0
            lines += ["//", f"// {stream.name}: {role}, {_width(stream)} bits, stage {stage}"]
            for leaf in stream.fields:
                lines.append(f"//   {f'[{low + leaf.bits - 1}:{low}]':<12}{leaf.name}")
                low += leaf.bits
        return lines

    def _ports(self) -> str:
        ports = ["input wire clk", "input wire rst"]
        for stream in self._kernel.streams:
            along, against = ("input", "output") if stream.is_input else ("output", "input")
            ports.append(f"{along} wire {_range(_width(stream))}{stream.name}")
            ports += [f"{along} wire {stream.name}_vld", f"{against} wire {stream.name}_rdy"]
        return ",\n".join(f"  {port}" for port in ports)

    def text(self, origin: str) -> str:
        pipeline, name = self._pipeline, self._kernel.name
        stages = range(pipeline.depth)
        body = [line for stage in reversed(stages) for line in self._handshakes(stage)]
        body += [line for stage in stages for line in self._registers(stage)]
        registers = [register.signal for register in pipeline.states + pipeline.delays]
        declarations = [f"reg valid{stage};" for stage in stages[1:]]
        declarations += [f"reg {_range(r.width)}{self._names[r]};" for r in registers]
        declarations += [f"wire {_range(n.width)}{wire};" for n, wire in self._results.items()]
        logic = ""
        if self._results:
            inputs = {n: self._names[n] for n in datapath.cone(self._results) if n.op == "signal"}
            logic = datapath.generate(f"{name}_datapath", inputs, self._results)
            ports = [*inputs.values(), *self._results.values()]
            body.append(f"{name}_datapath datapath (")
            body += [f"  .{port}({port}){',' * (port != ports[-1])}" for port in ports] + [");"]
        lines = [
            *self._header(origin),
            "",
            *(f"// verilator lint_off {warning}" for warning in _STYLE_WARNINGS),
            f"module {name} (\n{self._ports()}\n);",
            *(f"  {line}" for line in declarations + self._wires + body),
            "endmodule\n",
            logic.strip(),
            *(f"// verilator lint_on {warning}" for warning in _STYLE_WARNINGS),
        ]
        return "\n".join(lines) + "\n"
