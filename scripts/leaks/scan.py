"""Finds, in object code, the instructions whose operands show: in an address, or in their time."""

import re
from typing import NamedTuple

from zqsig import toolchain
from zqsig.sim.bare import Program

_REGISTERS = {f"r{number}": number for number in range(13)} | {"sp": 13, "lr": 14}
_ALWAYS = 14
_FUNCTION = re.compile(r"[0-9a-f]+ <(.+)>:")
_INSTRUCTION = re.compile(r" *([0-9a-f]+):\t([0-9a-f ]+)\t([a-z]\S*)\t([^\t]*).*")
_ADDRESS = re.compile(r"\[[a-z][^]]*\]")  # a NEON lane's brackets hold a number, or nothing
# The compiler's own routines, which serve the A9 and all 64-bit operands.
_DIVIDING_ROUTINE = re.compile(r"<__(aeabi_u?[il]div(mod)?|u?(div|mod)[sd]i3)>")


class Site(NamedTuple):
    function: str
    what: str  # "address", "divide", "floating-point divide" or "long multiply"
    registers: int  # a mask of those that hold the operands
    condition: int  # of an Arm instruction; the emulator sees to those of Thumb


def sensitive_sites(program: Program) -> dict[int, Site]:
    options = ("--disassemble", "--disassembler-options=reg-names-std")
    listing = toolchain.run("arm-none-eabi-objdump", *options, program.elf).decode()
    sites, function = {}, ""
    for line in listing.splitlines():
        if heading := _FUNCTION.fullmatch(line):
            function = heading[1].partition(".")[0]
        elif found := _INSTRUCTION.fullmatch(line):
            address, encoding, mnemonic, operands = found.groups()
            what, shown = _classify(program.core, mnemonic, operands)
            is_arm = len(encoding.split()[0]) == 8
            condition = min(int(encoding[0], 16), _ALWAYS) if is_arm else _ALWAYS
            # A dividing routine is judged where it is called.
            if what == "address" or (what and not function.startswith("__")):
                sites[int(address, 16)] = Site(function, what, _mask(shown), condition)
    return sites


def _classify(core: str, mnemonic: str, operands: str) -> tuple[str, str]:
    """What the instruction shows, if anything, and the text that names those registers."""
    sources = operands.partition(",")[2]
    if address := _ADDRESS.search(operands):
        return "address", address[0]
    if mnemonic.startswith(("ldm", "stm", "vldm", "vstm", "fldm", "fstm")):
        return "address", operands.partition(",")[0]
    if mnemonic.startswith(("push", "pop", "vpush", "vpop")):
        return "address", "sp"
    if mnemonic.startswith(("sdiv", "udiv")):
        return "divide", sources
    if mnemonic.startswith(("vdiv", "vsqrt")):
        return "floating-point divide", ""
    if mnemonic.startswith("b") and (routine := _DIVIDING_ROUTINE.search(operands)):
        is_wide = "ldiv" in routine[0] or "di3" in routine[0]
        return "divide", "r0 r1 r2 r3" if is_wide else "r0 r1"
    if core == "m3" and mnemonic.startswith(("smull", "umull")):
        return "long multiply", sources.partition(",")[2]
    if core == "m3" and mnemonic.startswith(("smlal", "umlal")):
        return "long multiply", operands
    return "", ""


def _mask(text: str) -> int:
    return sum(1 << _REGISTERS[word] for word in set(re.findall(r"\w+", text)) & set(_REGISTERS))
