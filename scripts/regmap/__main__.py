"""Writes the files that come from overlay/zqsig.rdl and overlay/overlays.toml."""

import sys
from pathlib import Path

from systemrdl.messages import RDLCompileError

from scripts.common.generated import only_checking, refresh
from scripts.regmap import ROOT, outputs
from scripts.regmap.model import DescriptionError


def generated() -> dict[Path, str]:
    return {ROOT / name: text for name, text in outputs().items()}


def main() -> int:
    check = only_checking(__doc__, None)
    try:
        files = generated()
    except (DescriptionError, RDLCompileError) as error:
        print(f"regmap: {error}", file=sys.stderr)
        return 2
    return refresh(files, check=check)


if __name__ == "__main__":
    sys.exit(main())
