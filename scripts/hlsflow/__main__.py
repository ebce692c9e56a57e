"""python -m scripts.hlsflow [--overlay O] [--check] [KERNEL...]"""

import argparse
import re
import sys
from pathlib import Path

from .errors import FlowError
from .flow import (
    GENERATED,
    KERNEL_FOLDER,
    ROOT,
    contents,
    kernels,
    overlays,
    synthesise,
    verilog_file,
    write_whole,
)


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
        print(f"{shown}: removed, as no overlay lists it")
    else:
        write_whole(target, text)
        depth = re.search(r"stages: ([0-9]+)", text)
        print(f"{shown}: written" + (f", pipeline depth {depth[1]}" if depth else ""))
    return True


def _outputs(overlay: str, names: list[str]) -> dict[Path, str]:
    """The Verilog of these kernels or, if none is named, of all the overlay's, and their list."""
    flags, files = overlays()[overlay], {}
    for name in contents()[overlay]:
        if name not in kernels():
            raise FlowError(f"overlay/overlays.toml lists {name}, but there is no hls/*/{name}.cpp")
        if name in names or not names:
            try:
                files[verilog_file(kernels()[name], flags)] = synthesise(kernels()[name], flags)
            except FlowError as error:
                raise FlowError(f"{error}\n({name} for {overlay})") from None
    if not names and overlay != "extra":
        files[GENERATED / overlay / "kernels.txt"] = "".join(f"{path.name}\n" for path in files)
    return files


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
    files: dict[Path, str | None] = {}
    if not names and not options.overlay:
        files = dict.fromkeys(KERNEL_FOLDER.glob("*.v"))
    try:
        for overlay in chosen:
            files |= _outputs(overlay, names)
    except FlowError as error:
        print(error, file=sys.stderr)
        return 1
    good = True
    for target, text in files.items():
        good &= _update(target, text, options.check)
    for name in [] if names else kernels():
        if not any(name in members for members in listed.values()):
            print(f"overlay/overlays.toml does not list the kernel {name}", file=sys.stderr)
            good = False
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
