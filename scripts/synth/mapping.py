"""Maps an overlay, or one block of it, to the cells of the 7 series."""

import gc
import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from scripts.synth import recipe, report, sources
from scripts.synth.netlist import Netlist, plain
from scripts.synth.recipe import Aim
from scripts.synth.report import Figures
from scripts.synth.sources import TOP, Sources
from scripts.synth.tools import SynthesisError, Workshop

WHOLE = "overlay"
UNIT_DEPTH = 2  # as in datapath.ntt

_TIMED_RAM = Path(__file__).with_name("timed_ram.v").read_text()


class Mapping:
    """`block` is WHOLE, a module such as a kernel, or an instance's path such as datapath.ntt.

    `folder` has the script, its log, and the netlist as `netlist.json`, with the module `mapped`.
    """

    def __init__(self, workshop: Workshop, overlay: Sources, block: str, aim: Aim) -> None:
        self._workshop = workshop
        self._files, read = sources.reading(overlay, TOP if block == WHOLE else block)
        self._gates = workshop.script(
            self._files | recipe.FOR_GATES,
            *read,
            *recipe.TO_GATES,
            "rename -top mapped",
            "json -o gates.json mapped",
        )
        script = (
            f"read_json ../{self._gates.name}/gates.json",
            *recipe.TO_LUTS,
            "json -o netlist.json mapped",
        )
        try:
            self.folder = workshop.script(recipe.for_luts(aim, recipe.CHOICES), *script)
        except SynthesisError as error:
            if "output.aig" not in str(error):  # which ABC did not write
                raise
            self.folder = workshop.script(recipe.for_luts(aim, recipe.SAFE_CHOICES), *script)

    @cached_property
    def netlist(self) -> Netlist:
        return Netlist(_module(self.folder / "netlist.json"), self._registers)

    @cached_property
    def _registers(self) -> dict[str, str]:
        """The file that each register of the source is written in."""
        module = _module(self._gates / "registers.json")
        homes = {
            bit: cell["attributes"].get("src", "").partition(":")[0]
            for cell in module["cells"].values()
            for bit in cell["connections"]["Q"]
        }
        return {
            plain(name): next((homes[bit] for bit in net["bits"] if bit in homes), "")
            for name, net in module["netnames"].items()
        }

    @property
    def figures(self) -> Figures:
        return report.figures(self.netlist)

    def blocks(self) -> dict[str, Figures]:
        """The shares of the kernels and of the units in this one netlist, and the whole."""
        places = self._kernel_instances()

        def instance(owner: str) -> str | None:
            return next((place for place in places if owner.startswith(f"{place}.")), None)

        shares = report.figures_by(self.netlist, instance)
        # Of a kernel with several instances, the largest stands.
        by_size = sorted(shares, key=lambda place: shares[place]["lut"])
        kernels = {places[place]: shares[place] for place in by_size}
        units = report.figures_by(self.netlist, lambda owner: report.unit_of(owner, UNIT_DEPTH))
        whole = self.figures | {"logic_ns": self.logic_ns()}
        return {**dict(sorted(kernels.items())), **units, WHOLE: whole}

    def logic_ns(self) -> float:
        folder = self._workshop.script(
            {"timed_ram.v": _TIMED_RAM},
            f"read_json ../{self.folder.name}/netlist.json",
            recipe.LIBRARY,
            "techmap -map timed_ram.v",
            "hierarchy -check -top mapped",
            "tee -o sta.txt sta",
        )
        timing = (folder / "sta.txt").read_text()
        if "has no timing arcs" in timing or "not recognised" in timing:
            raise SynthesisError(f"some cells were not timed: see {folder / 'sta.txt'}")
        latest = re.search(r"Latest arrival time in .* is (\d+):", timing)
        return int(latest[1]) / 1000 if latest else 0

    def _kernel_instances(self) -> dict[str, str]:
        """Kernels by the paths of their instances and parts, outermost first."""
        kernels = sources.kernel_files(self._files)
        places = {name.rpartition(".")[0]: file for name, file in self._registers.items()}
        return {place: kernels[file] for place, file in sorted(places.items()) if file in kernels}


def smallest(workshop: Workshop, overlay: Sources, block: str = WHOLE) -> Mapping:
    """The mapping that is recorded: of plain LUTs, unless it takes wide ones to be shallow."""
    small = Mapping(workshop, overlay, block, Aim.SMALL)
    if small.figures["lut_levels"] <= recipe.LEVELS:
        return small
    return Mapping(workshop, overlay, block, Aim.WIDE)


def _module(path: Path) -> dict[str, Any]:
    gc.disable()  # or it walks millions of new objects again and again
    try:
        modules: dict[str, dict[str, Any]] = json.loads(path.read_text())["modules"]
    finally:
        gc.enable()
    return next(iter(modules.values()), {"cells": {}, "netnames": {}})
