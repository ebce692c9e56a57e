"""Keeps, from an ablation on the virtual Zynq, the estimates that a board's report quotes."""

import json
from typing import Any

from zqsig.bench.ablation.estimates import CARRIED, KEY_FIELDS, is_compared
from zqsig.bench.ablation.plan import SIMULATOR


def carry(report: dict[str, Any]) -> None:
    lines = [
        json.dumps({field: record[field] for field in (*KEY_FIELDS, "value", "basis")})
        for record in report["records"]
        if record["on"] == SIMULATOR and is_compared(record["metric"]) and record["value"]
    ]
    head = json.dumps({field: report[field] for field in ("format", "on", "sources")})
    CARRIED.write_text(head.removesuffix("}") + ', "records": [\n' + ",\n".join(lines) + "\n]}\n")
