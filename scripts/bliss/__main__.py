"""Write the tables of BLISS for the C library and the kernels."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from scripts.common.generated import CHECK_HELP, refresh
from scripts.common.paths import ROOT

from . import c_tables, divergence, hls_tables
from .sets import LEVELS


def generated() -> dict[Path, str]:
    folders = {"ps-firmware/crypto/bliss": c_tables.headers(), "hls/gauss": hls_tables.headers()}
    return {
        ROOT / folder / name: text
        for folder, headers in folders.items()
        for name, text in headers.items()
    }


def _show_divergences() -> None:
    print("Computed from the tables: log2 of each divergence, and bits lost over 2^64 signatures")
    print(f"{'sampler':15}{'set':5}{'Kullback-Leibler':>17}{'Renyi':>9}{'bits lost':>11}")
    for name, distribution in divergence.SAMPLERS.items():
        for level in LEVELS:
            cost = divergence.cost(level, distribution(level))
            first, second = divergence.log2(cost.kullback_leibler), divergence.log2(cost.log_renyi)
            print(f"{name:15}{level.name:5}{first:17.1f}{second:9.1f}{cost.bits_lost:11.2f}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.bliss", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help=CHECK_HELP)
    mode.add_argument("--divergences", action="store_true", help="show what the rounding costs")
    options = parser.parse_args(arguments)
    if options.divergences:
        _show_divergences()
        return 0
    return refresh(generated(), check=options.check)


if __name__ == "__main__":
    sys.exit(main())
