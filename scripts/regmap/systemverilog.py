"""The SystemVerilog packages."""

from scripts.regmap.model import ADDRESS_BITS, Description, Word


def package(description: Description) -> str:
    groups = []
    for enum in description.enums:
        groups.append(
            [_constant(f"{enum.name}_{m.name}", enum.width, m.value) for m in enum.members]
        )
    for register in description.registers:
        lines = [_constant(f"reg_{register.name}", ADDRESS_BITS, register.offset)]
        if register.entries > 1:
            lines.append(
                f"localparam int REG_{register.name.upper()}_ENTRIES = {register.entries};"
            )
        lines += [
            _constant(f"{register.name}_{field.name}_reset", field.width, field.reset)
            for field in register.fields
            if field.reset is not None
        ]
        groups.append(lines + _struct(register, "reg"))
    if widths := ", ".join(map(str, description.format_bits)):
        count = len(description.format_bits)
        groups.append([f"localparam logic [4:0] FORMAT_BITS[{count}] = '{{{widths}}};"])
    for command in description.commands:
        named = sum(((1 << f.width) - 1) << f.low for f in command.fields if f.enum != "op")
        operands = _constant(f"{command.name}_cmd_operands", command.width, named)
        groups.append([*_struct(command, "cmd"), operands])
    return _package("zqsig_pkg", "overlay/zqsig.rdl", groups)


def config_package(overlay: str, parameters: dict[str, int]) -> str:
    lines = [f"localparam int {name.upper()} = {value};" for name, value in parameters.items()]
    return _package("zqsig_config_pkg", f"[{overlay}] of overlay/overlays.toml", [lines])


def _package(name: str, source: str, groups: list[list[str]]) -> str:
    body = "\n".join("".join(f"  {line}\n" for line in group) for group in groups)
    return (
        f"// Generated from {source} by scripts/regmap. Do not edit.\n"
        f"package {name};\n"
        f"  /* verilator lint_off UNUSEDPARAM */\n{body}  /* verilator lint_on UNUSEDPARAM */\n"
        "endpackage\n"
    )


def _logic(width: int) -> str:
    return "logic" if width == 1 else f"logic [{width - 1}:0]"


def _constant(name: str, width: int, value: int) -> str:
    return f"localparam {_logic(width)} {name.upper()} = {width}'h{value:x};"


def _struct(word: Word, suffix: str) -> list[str]:
    parts, bit = [], 0
    for field in word.fields:
        parts += [(f"reserved_{bit}", field.low - bit), (field.name, field.width)]
        bit = field.high + 1
    parts.append((f"reserved_{bit}", word.width - bit))
    members = [f"  {_logic(width)} {name};" for name, width in reversed(parts) if width]
    return ["typedef struct packed {", *members, f"}} {word.name}_{suffix}_t;"]
