"""The Verilog of an overlay or of one module in it, and its hash."""

import hashlib
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOP = "zqsig_overlay"

# Only an array with a ram_style becomes a RAM. Otherwise an array of output registers would be
# taken for one, and the block RAMs before it would lose them. WebAssembly has one thread.
READ = "read_slang -j 1 --no-implicit-memories"

Sources = dict[str, str]
"""Text by file name, packages first. It is read once, so an edit cannot reach a run under way."""

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DEFINITION = re.compile(r"^ *(?:module|package|interface)\s+(\w+)", re.MULTILINE)
# A package before `::`, or a module before its parameters or its instance. Not an instance's name.
_USE = re.compile(r"\b(\w+)(?=\s*::|\s*#\s*\(|\s+\w+\s*\()")


def of_overlay(overlay: str, root: Path = ROOT) -> Sources:
    folders = ("generated", f"generated/{overlay}", "rtl")
    paths = [
        path
        for folder in folders
        for path in sorted((root / "overlay" / folder).glob("*"))
        if path.suffix in (".v", ".sv")
    ]
    paths.sort(key=lambda path: not path.stem.endswith("_pkg"))
    return {path.name: path.read_text() for path in paths}


def kernels(sources: Sources) -> list[str]:
    """The modules that the HLS flow made: the first of each file. The others are its parts."""
    firsts = (_DEFINITION.search(text) for text in sources.values())
    return sorted(first[1] for first in firsts if first and first[1].startswith("zq_"))


def needed_by(module: str, sources: Sources) -> Sources:
    """The file that defines `module`, and those that define what it names, and so on."""
    code = {name: _COMMENT.sub(" ", text) for name, text in sources.items()}
    home = {unit: name for name, text in code.items() for unit in _DEFINITION.findall(text)}
    needed: set[str] = set()
    waiting = {home[module]} if module in home else set()
    while waiting:
        needed |= waiting
        words = {word for name in waiting for word in _USE.findall(code[name])}
        waiting = {home[word] for word in words & home.keys()} - needed
    return {name: text for name, text in sources.items() if name in needed}


def digest(sources: Sources, *recipe: str) -> str:
    """A hash of the code and of how it is treated. Comments and spacing do not count."""
    code = [" ".join(_COMMENT.sub(" ", text).split()) for text in sources.values()]
    return hashlib.sha256("\0".join([*code, *recipe]).encode()).hexdigest()
