"""The reference page of registers and commands."""

from scripts.regmap.model import Description, Field, Word

_HEAD = """\
<!-- Generated from overlay/zqsig.rdl by scripts/regmap. Do not edit. -->
# Commands and registers

The bit layouts of the coprocessor. [The accelerator](accelerator.md) explains its memories and
units, and how to write a list of commands. In C, `overlay/generated/zqsig_regs.h` has the names.
"""
_COMMANDS = """\
## Commands

A command is one little-endian 64-bit word. Write zeros in the bits that it does not name.
"""
_REGISTERS = """\
## Registers

Registers are 32 bits wide. A write of part of one is answered SLVERR and does nothing.
"""


def page(description: Description) -> str:
    parts = [_HEAD, _COMMANDS]
    for command in description.commands:
        rows = [
            [_bits(field), f"`{field.name}`", _meaning(field)]
            if field.enum != "op"
            else [_bits(field), "`op`", str(description.opcode(command))]
            for field in command.fields
        ]
        parts += _section(f"`{command.name}`", command.text, ["Bits", "Field", "Meaning"], rows)

    parts.append(_REGISTERS)
    for register in description.registers:
        rows = [
            [_bits(field), f"`{field.name}`", field.access, _reset(field), _meaning(field)]
            for field in register.fields
        ]
        columns = ["Bits", "Field", "Access", "Reset", "Meaning"]
        parts += _section(_place(register), register.text, columns, rows)

    parts.append("## Named values\n")
    for enum in description.enums:
        if enum.name != "op":
            rows = [[str(member.value), f"`{member.name}`", member.text] for member in enum.members]
            parts += _section(f"Values of `{enum.name}`", "", ["Value", "Name", "Meaning"], rows)
    return "\n".join(parts)


def _section(title: str, text: str, columns: list[str], rows: list[list[str]]) -> list[str]:
    lines = [columns, ["---"] * len(columns), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    table = "".join(f"| {' | '.join(line)} |\n" for line in cells)
    return [f"### {title}\n", *([f"{text}\n"] if text else []), table]


def _place(register: Word) -> str:
    if register.entries == 1:
        return f"`{register.name}` at 0x{register.offset:02X}"
    return f"`{register.name}[i]` at 0x{register.offset:02X} + 4i, for i below {register.entries}"


def _bits(field: Field) -> str:
    return str(field.low) if field.width == 1 else f"{field.high}:{field.low}"


def _reset(field: Field) -> str:
    return "" if field.reset is None else f"0x{field.reset:X}"


def _meaning(field: Field) -> str:
    link = f"see [`{field.enum}`](#values-of-{field.enum})" if field.enum else ""
    return "; ".join(filter(None, (link, field.text)))
