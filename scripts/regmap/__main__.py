"""Writes the files that come from overlay/zqsig.rdl and overlay/overlays.toml."""

import argparse
import sys

from systemrdl.messages import RDLCompileError

from scripts.regmap import ROOT, stale
from scripts.regmap.model import DescriptionError


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.regmap", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")
    check = parser.parse_args().check
    try:
        files = stale()
    except (DescriptionError, RDLCompileError) as error:
        print(f"regmap: {error}", file=sys.stderr)
        return 2
    for path, text in files.items():
        if check:
            print(f"{path} is stale: run `make generate`", file=sys.stderr)
        else:
            (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
            (ROOT / path).write_text(text)
            print(f"wrote {path}")
    return 1 if check and files else 0


if __name__ == "__main__":
    sys.exit(main())
