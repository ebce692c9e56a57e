"""The command `kat`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli import files
from zqsig.cli.console import printable, progress
from zqsig.cli.options import AccelOption, OnOption, OverlayOption, StreamOption, VariantOption
from zqsig.cli.status import Exit
from zqsig.errors import DeviceError
from zqsig.formats import text
from zqsig.kat import run_case
from zqsig.opening import open_with
from zqsig.settings import DEFAULT_DEVICE, Settings

MAX_FILE_BYTES = 1 << 28

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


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
    texts = [(path, _read(path)) for path in paths]
    total = sum(1 for _ in _cases(texts))
    failed = 0
    with open_with(settings) as device, progress("Testing", total) as advance:
        for path, number, line in _cases(texts):
            place = f"{path}:{number}"
            try:
                name, failure = run_case(device, line.encode(), path.parent, stream=stream)
            except DeviceError as error:
                raise DeviceError(f"{place}: {error}") from None
            if failure is not None:
                failed += 1
                print(printable(f"FAILED {place}{'' if name is None else f' {name!r}'}: {failure}"))
            advance(1)
    print(f"{total - failed} passed, {failed} failed")
    if failed:
        raise typer.Exit(Exit.INVALID)


def _read(path: Path) -> str:
    data = files.read_at_most(path, MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is too large (over {MAX_FILE_BYTES} bytes)")
    lines = text.decode(data)
    if not lines or lines.isspace():
        raise ValueError(f"{path} holds no test cases")
    return lines


def _cases(texts: list[tuple[Path, str]]) -> Iterator[tuple[Path, int, str]]:
    """One line at a time: a list of short lines would take a hundred times their size."""
    for path, lines in texts:
        for number, found in enumerate(_LINE.finditer(lines), 1):
            if line := found[1].strip():
                yield path, number, line
