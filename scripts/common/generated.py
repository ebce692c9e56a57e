"""Keeps committed files equal to what their generator makes."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

CHECK_HELP = "write nothing; fail if a file is stale"


def stale(files: Mapping[Path, str]) -> list[Path]:
    """Those that are missing, or have another text."""
    return [path for path, text in files.items() if not path.exists() or path.read_text() != text]


def refresh(files: Mapping[Path, str], *, check: bool) -> int:
    """Write the stale files, or with `check` only name them. Gives the exit status."""
    paths = stale(files)
    for path in paths:
        if check:
            print(f"{path} is stale: run `make generate`", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[path])
            print(f"wrote {path}")
    return int(check and bool(paths))


def only_checking(description: str | None, arguments: Sequence[str] | None) -> bool:
    """Parse the command line of a generator that has no option but --check."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help=CHECK_HELP)
    return bool(parser.parse_args(arguments).check)
