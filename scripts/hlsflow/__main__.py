"""python -m scripts.hlsflow [--overlay O] [--check] [KERNEL...]"""

import argparse
import re
import sys
from pathlib import Path

from .errors import FlowError
from .flow import GENERATED, ROOT, contents, kernels, overlays, synthesise, write_whole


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
        print(f"{shown}: removed, as its kernel is no longer listed")
    else:
        write_whole(target, text)
        print(f"{shown}: written, pipeline depth {re.findall(r'stages: ([0-9]+)', text)[0]}")
    return True


def _build(overlay: str, name: str, check: bool) -> bool:
    try:
        if name not in kernels():
            raise FlowError(f"overlay/overlays.toml lists {name}, but there is no hls/*/{name}.cpp")
        text = synthesise(kernels()[name], overlays()[overlay])
    except FlowError as error:
        print(f"{error}\n({name} for {overlay})", file=sys.stderr)
        return False
    return _update(GENERATED / overlay / f"{name}.v", text, check)


def main(argv: list[str] | None = None) -> int:
    listed = contents()
    parser = argparse.ArgumentParser(
        prog="python -m scripts.hlsflow", description="Turn the HLS kernels into Verilog."
    )
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help=", ".join(kernels()))
    parser.add_argument("--overlay", choices=list(listed), help="default: all of them")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    options = parser.parse_intermixed_args(argv)
    chosen = [options.overlay] if options.overlay else list(listed)
    names = [Path(name).stem for name in options.kernels]
    for name in names:
        if not any(name in listed[overlay] for overlay in chosen):
            parser.error(f"overlay/overlays.toml does not list {name} under {' or '.join(chosen)}")
    good = True
    for overlay in chosen:
        for name in listed[overlay]:
            if name in names or not names:
                good &= _build(overlay, name, options.check)
        for file in [] if names else sorted((GENERATED / overlay).glob("*.v")):
            ours = "scripts/hlsflow" in file.read_text().partition("\n")[0]
            if ours and file.stem not in listed[overlay]:
                good &= _update(file, None, options.check)
    for name in [] if names else kernels():
        if not any(name in members for members in listed.values()):
            print(f"overlay/overlays.toml does not list the kernel {name}", file=sys.stderr)
            good = False
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
