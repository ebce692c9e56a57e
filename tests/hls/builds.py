"""Each kernel once for each set of parameters that an overlay gives it."""

import re
from dataclasses import dataclass
from pathlib import Path

from scripts.common.overlays import OVERLAYS
from scripts.hlsflow.flow import KERNEL_FOLDER, ROOT, contents, kernels, overlays

WIPER = (ROOT / "overlay/rtl/wiper.sv").read_text()


@dataclass
class Build:
    name: str
    overlay: str  # the first that has it
    file: Path

    @property
    def source(self):
        return kernels()[self.name]

    @property
    def testbench(self):
        return self.source.with_name(f"{self.name}_tb.cpp")

    @property
    def flags(self):
        return overlays()[self.overlay]

    @property
    def verilog(self):
        return self.file.read_text()

    @property
    def wipe_cycles(self):
        """The fewest that the wiper gives it."""
        steps = 256 // OVERLAYS.get(self.overlay, OVERLAYS["fast"])["lanes"]
        return steps + int(re.search(r"UNIT_CYCLES = 2 \*\* STEP_BITS \+ (\d+)", WIPER)[1])

    @property
    def drain_cycles(self):
        """How long the wiper lets it run idle first."""
        return int(re.search(r"DRAIN_CYCLES = (\d+)", WIPER)[1]) if self.name == "ntt512" else 0


def _build(file):
    name = file.stem.partition("-")[0]
    defines = set(re.findall(r"-D\w+=\d+", file.read_text().partition("\n")[0]))
    homes = [o for o, flags in overlays().items() if name in contents()[o] and defines <= {*flags}]
    return Build(name, homes[0], file)


BUILDS = {file.stem: _build(file) for file in sorted(KERNEL_FOLDER.glob("*.v"))}
