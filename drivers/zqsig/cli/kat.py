"""The command `kat`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli import Exit, files
from zqsig.cli.console import printable, progress
from zqsig.cli.options import AccelOption, OnOption, OverlayOption, StreamOption, VariantOption
from zqsig.device import open_with
from zqsig.errors import DeviceError
from zqsig.formats import text
from zqsig.kat import run_case
from zqsig.settings import DEFAULT_DEVICE, Settings

MAX_FILE_BYTES = 1 << 28


def kat(
    paths: Annotated[
        list[Path],
        typer.Argument(
            parser=files.path, metavar="FILES...", help="Files with one JSON test case a line."
        ),
    ],
    stream: StreamOption = False,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Run known-answer tests. A case that cannot be run has failed."""
    settings = Settings.parse(on, accel, variant, overlay).for_command("kat")
    files.check_inputs(*paths)
    cases = [case for path in paths for case in _cases(path)]
    failed = 0
    with open_with(settings) as device, progress("Testing", len(cases)) as advance:
        for place, line, folder in cases:
            try:
                name, failure = run_case(device, line, folder, stream=stream)
            except DeviceError as error:
                raise DeviceError(f"{place}: {error}") from None
            if failure is not None:
                failed += 1
                print(printable(f"FAILED {place}{'' if name is None else f' {name!r}'}: {failure}"))
            advance(1)
    print(f"{len(cases) - failed} passed, {failed} failed")
    if failed:
        raise typer.Exit(Exit.INVALID)


def _cases(path: Path) -> Iterator[tuple[str, bytes, Path]]:
    data = files.read_at_most(path, MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is too large (over {MAX_FILE_BYTES} bytes)")
    lines = text.decode(data).encode().splitlines()
    if not any(line.strip() for line in lines):
        raise ValueError(f"{path} holds no test cases")
    return ((f"{path}:{n}", line, path.parent) for n, line in enumerate(lines, 1) if line.strip())
