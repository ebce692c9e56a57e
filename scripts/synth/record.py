"""Writes the committed figures, which `zqsig bench --area` prints while they are current."""

import json
from typing import Any, Literal

from scripts.synth.sources import Sources
from zqsig.bench import area
from zqsig.bench.digest import code_digest


def save(name: str, chip: Literal["xc7", "ecp5"], overlay: Sources, part: dict[str, Any]) -> None:
    """`part` has the `tool`, and the figures of each of its `blocks`."""
    record = json.loads(area.RECORD.read_text())
    record.setdefault(name, {})[chip] = {"sources": code_digest(overlay.values()), **part}
    area.RECORD.write_text(json.dumps(dict(sorted(record.items())), indent=2) + "\n")
