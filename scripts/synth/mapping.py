"""Maps an overlay and its blocks to the cells of the 7 series."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scripts.synth import hierarchy, sources, timing
from scripts.synth.sources import TOP, Sources
from scripts.synth.tools import SynthesisError, Workshop

_SYNTH = "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -abc9"
RECIPE = "; ".join(
    (
        # Without a delay to aim for, in ps, ABC spends LUTs on speed where there is time to spare.
        "scratchpad -set abc9.D 4500",
        _SYNTH + " -top {top} -run :map_luts",
        # ABC takes small LUTs to be cheap, as two may share a site. Our count gives no such credit.
        "setattr -mod -set abc9_lut 5 =LUT?",
        _SYNTH + " -run map_luts:",
    )
)
WHOLE = "overlay"

# What each kind of cell takes of the chip.
_COSTS: dict[str, dict[str, float]] = {
    "lut": {
        **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
        **dict.fromkeys(("INV", "SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
        **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
        **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    },
    "ff": dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), 1),
    "dsp": {"DSP48E1": 1},
    "bram36": {"RAMB36E1": 1, "RAMB18E1": 0.5},
}
_FREE = {"CARRY4", "MUXF7", "MUXF8"}

_TIMED_RAM = Path(__file__).with_name("timed_ram.v").read_text()


def area(cells: dict[str, int]) -> dict[str, float]:
    unknown = set(cells).difference(_FREE, *_COSTS.values())
    if unknown:
        raise SynthesisError(f"no cost is known for cells of type {', '.join(sorted(unknown))}")
    return {
        metric: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for metric, costs in _COSTS.items()
    }


@dataclass(frozen=True)
class Result:
    cells: dict[str, int]
    picoseconds: int
    paths: str  # the slowest, for people to read
    folder: Path  # netlist, scripts and logs

    @property
    def figures(self) -> dict[str, float]:
        return {**area(self.cells), "logic_ns": self.picoseconds / 1000}


class Overlay:
    """The blocks of one overlay: its kernels, the top's children, and the whole."""

    def __init__(self, workshop: Workshop, files: Sources) -> None:
        self._workshop = workshop
        self._files = files
        self._kernels = sources.kernels(files)

    @cached_property
    def _hierarchy(self) -> hierarchy.Hierarchy:
        return hierarchy.Hierarchy(self._workshop, sources.needed_by(TOP, self._files))

    def blocks(self) -> list[str]:
        return [*self._kernels, *self._hierarchy.children, WHOLE]

    def measure(self, block: str) -> Result:
        """`block` may also be the path of any instance, such as datapath.ntt."""
        if block in (WHOLE, *self._kernels):
            module = TOP if block == WHOLE else block
            return self._time(module, [self._map_module(module)])
        if block not in self._hierarchy.instances:
            known = [*self._kernels, *self._hierarchy.instances, WHOLE]
            raise SynthesisError(f"no block {block}; there are {', '.join(known)}")
        design = self._hierarchy.design(block)
        inside = [name for name in self._kernels if f"\nmodule \\{name}\n" in design]
        rest = self._map(hierarchy.CHILD, {"design.il": design}, "read_rtlil design.il")
        return self._time(hierarchy.CHILD, [rest, *map(self._map_module, inside)])

    def measure_from_kernels(self) -> Result:
        """The whole, around kernels that are mapped apart: quick once those are in the cache."""
        files = sources.needed_by(TOP, self._files)
        inside = sources.kernels(files)
        boxes = " ".join(f"--blackboxed-module {kernel}" for kernel in inside)
        rest = self._map(TOP, files, f"{sources.READ} {boxes} --top {TOP} {' '.join(files)}")
        return self._time(TOP, [rest, *map(self._map_module, inside)])

    def _map_module(self, module: str) -> Path:
        files = sources.needed_by(module, self._files)
        return self._map(module, files, f"{sources.READ} --top {module} {' '.join(files)}")

    def _map(self, top: str, files: Sources, read: str) -> Path:
        write = f"{self._workshop.write_rtlil} -selected netlist.il"
        script = (read, RECIPE.format(top=top), f"select {top}", write)
        return self._workshop.job(
            sources.digest(files, *script),
            files,
            lambda folder: self._workshop.yosys(folder, "map", *script),
        )

    def _time(self, top: str, mapped: list[Path]) -> Result:
        # A run of its own: after mapping, Yosys's cell library has lost some of its delays.
        netlists = {f"{part.name}.il": (part / "netlist.il").read_text() for part in mapped}
        files = {**netlists, "timed_ram.v": _TIMED_RAM}
        script = (
            *(f"read_rtlil {name}" for name in netlists),
            "read_verilog -specify -lib +/xilinx/cells_sim.v",
            "flatten -noscopeinfo",
            "delete t:$scopeinfo",
            "opt_clean",
            f"tee -o cells.json stat -json {top}",
            "techmap -map timed_ram.v",
            f"hierarchy -check -top {top}",
            "tee -o sta.txt sta",
            f"json -o timed.json {top}",
        )

        def work(folder: Path) -> None:
            self._workshop.yosys(folder, "time", *script)
            netlist = timing.Netlist(json.loads((folder / "timed.json").read_text()), top)
            report = (folder / "sta.txt").read_text()
            if "has no timing arcs" in report or "not recognised" in report:
                raise SynthesisError(f"some cells were not timed: see {folder / 'sta.txt'}")
            latest = re.search(r"Latest arrival time in .* is (\d+):", report)
            (counts,) = json.loads((folder / "cells.json").read_text())["modules"].values()
            summary = {
                "cells": counts["num_cells_by_type"],
                "picoseconds": int(latest[1]) if latest else 0,
                "paths": netlist.critical_path(report) + netlist.slowest_registers(),
            }
            (folder / "summary.json").write_text(json.dumps(summary))
            for name in (*netlists, "timed.json"):
                (folder / name).unlink()

        folder = self._workshop.job("\n".join([*script, _TIMED_RAM]), files, work)
        return Result(**json.loads((folder / "summary.json").read_text()), folder=mapped[0])
