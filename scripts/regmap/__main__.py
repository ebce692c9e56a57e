"""Writes the files that come from overlay/zqsig.rdl and overlay/overlays.toml."""

import sys

from systemrdl.messages import RDLCompileError

from scripts.generated import only_checking, refresh
from scripts.regmap import ROOT, outputs
from scripts.regmap.model import DescriptionError


def main() -> int:
    check = only_checking(__doc__, None)
    try:
        files = {ROOT / name: text for name, text in outputs().items()}
    except (DescriptionError, RDLCompileError) as error:
        print(f"regmap: {error}", file=sys.stderr)
        return 2
    return refresh(files, check=check)


if __name__ == "__main__":
    sys.exit(main())
