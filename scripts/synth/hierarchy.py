"""Cuts the elaborated top module into its instances, each as RTLIL that stands alone."""

import re
from collections.abc import Iterator
from pathlib import Path

from scripts.synth import sources
from scripts.synth.sources import TOP, Sources
from scripts.synth.tools import Workshop

CHILD = "block"

_MODULE = re.compile(
    r"(?:^attribute [^\n]*\n)*^module \\(\S+)\n.*?^end\n", re.MULTILINE | re.DOTALL
)
_ORIGIN = re.compile(r"^ *attribute \\(src|hdlname) .*\n", re.MULTILINE)
_INSTANCE = re.compile(r"^  cell \\(\S+) \\(\S+)$", re.MULTILINE)


class Hierarchy:
    """The instances in an overlay, by their paths from the top, down to but without its kernels."""

    def __init__(self, workshop: Workshop, overlay: Sources) -> None:
        self._kernels = sources.kernels(overlay)
        boxes = " ".join(f"--blackboxed-module {kernel}" for kernel in self._kernels)
        read = f"{sources.READ} --best-effort-hierarchy {boxes} --top {TOP} {' '.join(overlay)}"

        def elaborate(folder: Path) -> None:
            workshop.yosys(folder, "elaborate", read, f"{workshop.write_rtlil} design.il")

        folder = workshop.job(sources.digest(overlay, read), overlay, elaborate)
        text = _ORIGIN.sub("", (folder / "design.il").read_text())
        self._modules = {match[1]: match[0] for match in _MODULE.finditer(text)}
        self.children = [name for name, _ in self._inside(TOP)]
        self.instances = dict(self._below(TOP, ""))

    def design(self, instance: str) -> str:
        """The instance as a design whose top is CHILD, and whose kernels are black boxes.

        Instances of one module with the same parameters get the same text, which does not change
        with the rest of the overlay, so it can key a cache.
        """
        return _standing_alone(self.instances[instance], self._modules)

    def _inside(self, module: str) -> list[tuple[str, str]]:
        found = _INSTANCE.findall(self._modules[module])
        return sorted((name, kind) for kind, name in found if kind not in self._kernels)

    def _below(self, module: str, prefix: str) -> Iterator[tuple[str, str]]:
        for name, kind in self._inside(module):
            yield prefix + name, kind
            yield from self._below(kind, f"{prefix}{name}.")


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
