"""The overlays' area and logic delay, as `make synth` recorded them."""

import json
from importlib import resources
from typing import Any


def area_records(overlay: str) -> list[dict[str, Any]]:
    """A record for each metric of each block, and of the whole, whose `op` is `overlay`.

    `ecp5_path_ns` is a kernel's longest path after routing on a Lattice ECP5. It is a cross-check
    of `logic_ns`, which leaves out wires; neither gives the clock frequency of a Zynq.
    """
    recorded = json.loads(resources.files(__package__).joinpath("area.json").read_text())
    entry = recorded.get(overlay, {})
    if "blocks" not in entry:
        raise ValueError(f"no area is recorded for the overlay {overlay!r}")
    common = {"basis": "synthesised", "overlay": overlay}
    mapped = [
        {"op": block, "metric": metric, "value": value, **common, "tool": entry["tool"]}
        for block, figures in entry["blocks"].items()
        for metric, value in figures.items()
    ]
    routed = [
        {
            "op": kernel,
            "metric": "ecp5_path_ns",
            "value": route["path_ns"],
            **common,
            "tool": "nextpnr",
        }
        for kernel, route in entry["ecp5"].items()
    ]
    return mapped + routed
