"""Maps the overlays for the 7 series. With no block named, maps all and records the figures."""

import argparse
import os
import sys

from scripts.common.overlays import OVERLAYS
from scripts.synth import mapping, record, routing, sources
from scripts.synth.tools import SynthesisError, Workshop


def _show(title: str, result: mapping.Result, in_detail: bool) -> None:
    figures = "  ".join(f"{metric} {value:<6g}" for metric, value in result.figures.items())
    print(f"{title:32}{figures}".rstrip(), flush=True)
    if in_detail:
        print("cells:", ", ".join(f"{count} {cell}" for cell, count in result.cells.items()))
        print(f"{result.paths}netlist and log: {result.folder}\n", flush=True)


def _map(workshop: Workshop, name: str, blocks: list[str], quick: bool) -> None:
    files = sources.of_overlay(name)
    overlay = mapping.Overlay(workshop, files)
    figures = {}
    for block in blocks or overlay.blocks():
        is_whole = block == mapping.WHOLE
        result = overlay.measure_from_kernels() if quick and is_whole else overlay.measure(block)
        figures[block] = result.figures
        _show(f"{name} {block}", result, in_detail=is_whole or bool(blocks))
    if not blocks and not quick:
        entry = {"sources": record.digest(files), "tool": workshop.version, "blocks": figures}
        record.save(name, files, entry)


def _route(workshop: Workshop, name: str, chosen: list[str]) -> None:
    files = sources.of_overlay(name)
    kernels = sources.kernels(files)
    for kernel in chosen:
        if kernel not in kernels:
            raise SynthesisError(f"no kernel {kernel}; there are {', '.join(kernels)}")
    for kernel in chosen or kernels:
        route = routing.route(workshop, kernel, files)
        print(
            f"{name} {kernel}: {route.path_ns} ns routed on an ECP5, {route.wire_ns:.2f} in wires\n"
            f"  from {route.start}\n  to {route.end}",
            flush=True,
        )
        entry = {
            "sources": routing.digest(kernel, files),
            "device": routing.DEVICE,
            "path_ns": route.path_ns,
        }
        record.save(name, files, {"ecp5": {kernel: entry}})


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.synth", description=__doc__)
    parser.add_argument(
        "blocks",
        nargs="*",
        metavar="BLOCK",
        help="a kernel, the path of an instance, or `overlay`: shown in detail",
    )
    parser.add_argument("--overlay", choices=OVERLAYS, help="default: each")
    parser.add_argument(
        "--yosys", default=os.environ.get("YOSYS"), help="default: $YOSYS, or the pinned one"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--quick", action="store_true", help="build `overlay` from cached kernels; record nothing"
    )
    mode.add_argument(
        "--route", action="store_true", help="route kernels on an ECP5, and record their delays"
    )
    arguments = parser.parse_args()
    try:
        workshop = Workshop(arguments.yosys)
        for name in [arguments.overlay] if arguments.overlay else OVERLAYS:
            if arguments.route:
                _route(workshop, name, arguments.blocks)
            else:
                _map(workshop, name, arguments.blocks, arguments.quick)
    except SynthesisError as error:
        print(f"synth: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
