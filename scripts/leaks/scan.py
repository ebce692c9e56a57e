"""Finds, in object code, the instructions whose time depends on their operands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from zqsig.sim import toolchain
from zqsig.sim.bare import Program

_REGISTERS = {f"r{number}": number for number in range(13)} | {"lr": 14}
_FUNCTION = re.compile(r"[0-9a-f]+ <(.+)>:")
_INSTRUCTION = re.compile(r" *([0-9a-f]+):\t(\S+)\t(.*)")
# The compiler's own routines, which serve the A9 and all 64-bit operands.
_DIVIDING_ROUTINE = re.compile(r"<__(aeabi_u?[il]div(mod)?|u?(div|mod)[sd]i3)>")


class Site(NamedTuple):
    function: str
    what: str  # "divide" or "long multiply"
    registers: int  # a mask of those that hold its operands


def variable_time_sites(program: Program) -> dict[int, Site]:
    options = ("--disassemble", "--no-show-raw-insn", "--disassembler-options=reg-names-std")
    listing = toolchain.run("arm-none-eabi-objdump", *options, program.elf).decode()
    sites, function = {}, ""
    for line in listing.splitlines():
        if heading := _FUNCTION.fullmatch(line):
            function = heading[1].partition(".")[0]
        elif (found := _INSTRUCTION.fullmatch(line)) and not function.startswith("__"):
            what, registers = _classify(program.core, found[2], found[3])
            if what:
                sites[int(found[1], 16)] = Site(function, what, _mask(registers))
    return sites


def _classify(core: str, mnemonic: str, operands: str) -> tuple[str, list[str]]:
    names = operands.split(", ")
    if mnemonic.startswith(("sdiv", "udiv")):
        return "divide", names[-2:]
    if mnemonic.startswith(("vdiv", "vsqrt")):
        return "divide", []
    if mnemonic.startswith("b") and (routine := _DIVIDING_ROUTINE.search(operands)):
        is_wide = "ldiv" in routine[0] or "di3" in routine[0]
        return "divide", ["r0", "r1", "r2", "r3"][: 4 if is_wide else 2]
    if core == "m3" and mnemonic.startswith(("smull", "umull")):
        return "long multiply", names[-2:]
    if core == "m3" and mnemonic.startswith(("smlal", "umlal")):
        return "long multiply", names
    return "", []


def _mask(registers: Iterable[str]) -> int:
    return sum({1 << _REGISTERS[name] for name in registers})
