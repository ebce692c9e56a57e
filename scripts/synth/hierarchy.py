"""Cuts the elaborated top module into its direct children, each as RTLIL that stands alone."""

import re
from pathlib import Path

from scripts.synth import sources
from scripts.synth.sources import TOP, Sources
from scripts.synth.tools import Workshop

CHILD = "block"

_MODULE = re.compile(
    r"(?:^attribute [^\n]*\n)*^module \\(\S+)\n.*?^end\n", re.MULTILINE | re.DOTALL
)
_INSTANCE = re.compile(r"^  cell \\(\S+) \\(\S+)$", re.MULTILINE)


def children(workshop: Workshop, overlay: Sources) -> dict[str, str]:
    """By instance name: a design whose top is CHILD, and whose kernels are black boxes.

    Two children with the same module and parameters get the same text, and a child's text does
    not change with the rest of the overlay, so the text can key a cache.
    """
    kernels = sources.kernels(overlay)
    boxes = " ".join(f"--blackboxed-module {kernel}" for kernel in kernels)
    read = f"read_slang -j 1 --best-effort-hierarchy {boxes} --top {TOP} {' '.join(overlay)}"

    def elaborate(folder: Path) -> None:
        workshop.yosys(folder, "elaborate", read, f"{workshop.write_rtlil} design.il")

    folder = workshop.job(sources.digest(overlay, read), overlay, elaborate)
    text = re.sub(r"(?m)^ *attribute \\(src|hdlname) .*\n", "", (folder / "design.il").read_text())
    modules = {match[1]: match[0] for match in _MODULE.finditer(text)}
    return {
        instance: _standing_alone(module, modules)
        for module, instance in _INSTANCE.findall(modules[TOP])
        if module not in kernels
    }


def _standing_alone(top: str, modules: dict[str, str]) -> str:
    order = [top]
    for module in order:
        below = dict.fromkeys(name for name, _ in _INSTANCE.findall(modules[module]))
        order += [name for name in below if name not in order]

    # The front end names a module after its instance, and numbers cells across the design.
    names = {name: f"part{index}" for index, name in enumerate(order) if "$" in name}
    names[top] = CHILD
    numbers: dict[str, int] = {}
    text = "".join(modules[module] for module in order)
    text = re.sub(
        r"(?m)^(module|  cell) \\(\S+)", lambda m: f"{m[1]} \\{names.get(m[2], m[2])}", text
    )
    text = re.sub(r"\$\d+", lambda m: f"${numbers.setdefault(m[0], len(numbers))}", text)
    return f"autoidx {len(numbers) + 1}\n{text}"
