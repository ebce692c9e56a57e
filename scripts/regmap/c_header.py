"""The header for the C driver and the HLS kernels."""

from scripts.regmap.model import Description, Word, require_distinct

_HEAD = """\
/* Generated from overlay/zqsig.rdl by scripts/regmap. Do not edit.
 * A field is (word >> SHIFT) & MASK. docs/commands.md says what each means. */
#ifndef ZQSIG_REGS_H
#define ZQSIG_REGS_H
"""


def header(description: Description) -> str:
    groups = {}
    for enum in description.enums:
        groups[f"Enum {enum.name}"] = [
            (f"{enum.name}_{m.name}", str(m.value)) for m in enum.members
        ]
    if widths := ", ".join(map(str, description.format_bits)):
        groups["Bits in a field, by format"] = [("format_bits", f"{{{widths}}}")]
    for register in description.registers:
        place = [(f"reg_{register.name}", f"0x{register.offset:02X}u")]
        if register.entries > 1:
            place.append((f"reg_{register.name}_entries", str(register.entries)))
        groups[f"Register {register.name}"] = place + _fields(register)
    for command in description.commands:
        groups[f"Command {command.name}"] = _fields(command)
    require_distinct([f"ZQ_{name.upper()}" for group in groups.values() for name, _ in group])

    text = _HEAD
    for title, group in groups.items():
        text += f"\n/* {title} */\n"
        text += "".join(f"#define ZQ_{name.upper()} {value}\n" for name, value in group)
    return text + "\n#endif\n"


def _fields(word: Word) -> list[tuple[str, str]]:
    constants = []
    for field in word.fields:
        name = f"{word.name}_{field.name}"
        constants.append((f"{name}_shift", str(field.low)))
        constants.append((f"{name}_mask", f"0x{(1 << field.width) - 1:X}u"))
        if field.reset is not None:
            constants.append((f"{name}_reset", f"0x{field.reset:X}u"))
    return constants
