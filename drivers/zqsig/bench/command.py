"""The `bench` command. Every start of the tool imports this file, so the work is imported late."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli.options import (
    SCHEME_HELP,
    AccelOption,
    HashOption,
    OnOption,
    OverlayOption,
    VariantOption,
)
from zqsig.errors import warn
from zqsig.schemes import scheme_named
from zqsig.settings import DEFAULT_DEVICE, Settings

_RUNS = 100
_MESSAGE_BYTES = 59


def bench(
    context: typer.Context,
    scheme: Annotated[
        str | None, typer.Option("--scheme", metavar="NAME", help=SCHEME_HELP)
    ] = None,
    hash_name: HashOption = None,
    runs: Annotated[
        int | None,
        typer.Option("--runs", metavar="N", min=1, help=f"Keys and messages; {_RUNS} by default."),
    ] = None,
    message_bytes: Annotated[
        int | None,
        typer.Option(
            "--message-bytes", metavar="N", min=0, max=2**28, help=f"{_MESSAGE_BYTES} by default."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of records.")] = False,
    timeline: Annotated[
        Path | None,
        typer.Option("--timeline", metavar="FILE.svg", help="Also chart the CPU and each unit."),
    ] = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Also give each function's share, on a simulated CPU.")
    ] = False,
    primitives: Annotated[
        bool, typer.Option("--primitives", help="Also measure the scheme's building blocks.")
    ] = False,
    area: Annotated[
        bool, typer.Option("--area", help="Print an overlay's area and logic delay instead.")
    ] = False,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Measure key generation, signing and verification, or print the logic's area."""
    from zqsig.bench import report, tables
    from zqsig.bench.area import area_records

    if area:
        unused = {"scheme": scheme, "hash": hash_name, "runs": runs, "timeline": timeline}
        unused |= {"message-bytes": message_bytes, "accel": accel, "variant": variant}
        unused |= {"primitives": primitives or None, "profile": profile or None}
        for name, value in unused.items():
            if value is not None:
                raise ValueError(f"--{name} does not apply to --area")
        source = context.get_parameter_source("on")
        chosen = source is not None and source.name != "DEFAULT"
        settings = Settings.parse(on if chosen else "sim-zynq", overlay=overlay)
        if settings.overlay is None:
            raise ValueError(f"--area does not apply: {settings.on} has no logic")
        records = area_records(settings.overlay)
        show = partial(tables.print_area, settings.overlay)
    else:
        if scheme is None:
            raise ValueError("say what to measure: --scheme NAME or --area")
        settings = Settings.parse(on, accel, variant, overlay).for_command("bench")
        length = _MESSAGE_BYTES if message_bytes is None else message_bytes
        workload = scheme_named(scheme).workload(settings, hash_name, length)
        workload = replace(workload, primitives=primitives)
        warn(workload.scheme.notice)
        warn(settings.notice)
        records = report.speed_records(settings, workload, runs or _RUNS, timeline, profile)
        show = partial(tables.print_speed, report.describe(settings, workload))
    if as_json:
        print(json.dumps(records, indent=2))
    else:
        show(records)
