"""python -m scripts.hlsflow [--overlay O] [--check] [KERNEL...]"""

import argparse
import re
import sys
from pathlib import Path

from .errors import FlowError
from .flow import GENERATED, ROOT, kernels, overlays, synthesise, write_whole


def _update(target: Path, text: str | None, check: bool) -> bool:
    """Bring a generated file up to date (None: remove it). False if `check` finds it stale."""
    shown = target.relative_to(ROOT)
    if text == (target.read_text() if target.exists() else None):
        return True
    if check:
        print(f"{shown} is stale; run `python -m scripts.hlsflow`", file=sys.stderr)
        return False
    if text is None:
        target.unlink()
        print(f"{shown}: removed, as its kernel is gone")
    else:
        write_whole(target, text)
        print(f"{shown}: written, pipeline depth {re.findall(r'stages: ([0-9]+)', text)[0]}")
    return True


def main(argv: list[str] | None = None) -> int:
    sources, flags = kernels(), overlays()
    parser = argparse.ArgumentParser(
        prog="python -m scripts.hlsflow", description="Turn the HLS kernels into Verilog."
    )
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help=", ".join(sources))
    parser.add_argument("--overlay", choices=list(flags), help="default: every overlay")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    options = parser.parse_intermixed_args(argv)
    names = [Path(name).stem for name in options.kernels]
    if unknown := [name for name in names if name not in sources]:
        parser.error(f"no kernel is named {unknown[0]}; there are: {', '.join(sources)}")
    good = True
    for overlay in [options.overlay] if options.overlay else flags:
        folder = GENERATED / overlay
        for name in names or sources:
            try:
                text = synthesise(sources[name], flags[overlay])
            except FlowError as error:
                print(f"{error}\n({name} for the {overlay} overlay)", file=sys.stderr)
                good = False
            else:
                good &= _update(folder / f"{name}.v", text, options.check)
        for file in [] if names else sorted(folder.glob("*.v")):
            if file.stem not in sources and "scripts/hlsflow" in file.read_text().split("\n")[0]:
                good &= _update(file, None, options.check)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
