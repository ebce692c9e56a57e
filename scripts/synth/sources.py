"""The Verilog of an overlay or of one module in it."""

import re
from pathlib import Path

from zqsig.bench.digest import without_comments
from zqsig.toolchain.model import verilog_sources

ROOT = Path(__file__).resolve().parents[2]
TOP = "zqsig_overlay"

# Only an array with a ram_style becomes a RAM. Otherwise an array of output registers would be
# taken for one, and the block RAMs before it would lose them. WebAssembly has one thread.
READ = "read_slang -j 1 --no-implicit-memories"

Sources = dict[str, str]
"""Text by file name, packages first. It is read once, so an edit cannot reach a run under way."""

_DEFINITION = re.compile(r"^ *(?:module|package|interface)\s+(\w+)", re.MULTILINE)
# A package before `::`, or a module before its parameters or its instance. Not an instance's name.
_USE = re.compile(r"\b(\w+)(?=\s*::|\s*#\s*\(|\s+\w+\s*\()")


def of_overlay(overlay: str, root: Path = ROOT) -> Sources:
    return {path.name: path.read_text() for path in verilog_sources(overlay, root / "overlay")}


def kernel_files(sources: Sources) -> dict[str, str]:
    """The modules that the HLS flow made, by file: the first of each. The others are its parts."""
    firsts = {name: _DEFINITION.search(text) for name, text in sources.items()}
    return {name: first[1] for name, first in firsts.items() if first and first[1][:3] == "zq_"}


def reading(overlay: Sources, block: str) -> tuple[Sources, list[str]]:
    """The files of a module, or of the instance at a path, and the commands that make it the top.

    A module has its default parameters, and an instance those of its place.
    """
    if files := needed_by(block, overlay):
        return files, [f"{READ} --top {block} {' '.join(files)}"]
    files = needed_by(TOP, overlay)
    # The front end names a module after its instance. A bracket would be taken for a pattern's.
    module = "*$" + re.sub(r"[][]", "?", f"{TOP}.{block}")
    return files, [
        f"{READ} --best-effort-hierarchy --top {TOP} {' '.join(files)}",
        f"select -assert-mod-count 1 {module}",
        "setattr -mod -unset top",
        f"setattr -mod -set top 1 {module}",
        "hierarchy",
    ]


def needed_by(module: str, sources: Sources) -> Sources:
    """The file that defines `module`, and those that define what it names, and so on."""
    code = {name: without_comments(text) for name, text in sources.items()}
    home = {unit: name for name, text in code.items() for unit in _DEFINITION.findall(text)}
    needed: set[str] = set()
    waiting = {home[module]} if module in home else set()
    while waiting:
        needed |= waiting
        words = {word for name in waiting for word in _USE.findall(code[name])}
        waiting = {home[word] for word in words & home.keys()} - needed
    return {name: text for name, text in sources.items() if name in needed}
