"""The committed figures, which `zqsig bench --area` prints, and whether they are stale."""

import json
from pathlib import Path
from typing import Any

from scripts.synth import mapping, routing, sources
from scripts.synth.sources import ROOT, TOP, Sources

PATH = ROOT / "drivers/zqsig/bench/area.json"


def digest(overlay: Sources) -> str:
    return sources.digest(sources.needed_by(TOP, overlay), sources.READ, mapping.RECIPE)


def load(path: Path = PATH) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.read_text()) if path.exists() else {}
    return record


def stale(entry: dict[str, Any], overlay: Sources) -> list[str]:
    """What in one overlay's entry is missing, or was measured on other sources."""
    faults = []
    if entry.get("sources") != digest(overlay):
        faults.append("area and logic delay: run `make synth`")
    for kernel, route in entry.get("ecp5", {}).items():
        if route["sources"] != routing.digest(kernel, overlay):
            faults.append(f"the routed delay of {kernel}: run `make route`")
    return faults


def save(name: str, overlay: Sources, changes: dict[str, Any], path: Path = PATH) -> None:
    """Updates one overlay's entry. A route is dropped once its kernel has changed."""
    record = load(path)
    entry = record.get(name, {})
    routes = {**entry.get("ecp5", {}), **changes.get("ecp5", {})}
    current = {
        kernel: route
        for kernel, route in sorted(routes.items())
        if route["sources"] == routing.digest(kernel, overlay)
    }
    record[name] = {**entry, **changes, "ecp5": current}
    path.write_text(json.dumps(dict(sorted(record.items())), indent=2) + "\n")
