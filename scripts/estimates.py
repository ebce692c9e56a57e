"""Records, from an ablation on the virtual Zynq, the estimates that a board's report quotes."""

import argparse
import json
from pathlib import Path

from zqsig.ablation.estimates import CARRIED, KEY_FIELDS, Estimates, is_compared
from zqsig.ablation.plan import SIMULATOR


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.estimates", description=__doc__)
    parser.add_argument("source", type=Path, metavar="ablation.json")
    source = parser.parse_args().source
    try:
        Estimates(source)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    report = json.loads(source.read_bytes())
    lines = [
        json.dumps({field: record[field] for field in (*KEY_FIELDS, "value", "basis")})
        for record in report["records"]
        if record["on"] == SIMULATOR and record["group"] != "sweep"
        if is_compared(record["metric"]) and record["value"]
    ]
    head = json.dumps({field: report[field] for field in ("format", "on", "sources")})
    CARRIED.write_text(head.removesuffix("}") + ', "records": [\n' + ",\n".join(lines) + "\n]}\n")


if __name__ == "__main__":
    main()
