"""Hashes of C and Verilog, by which a recorded figure is known to be of the present sources."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_CODE = (".c", ".h", ".S", ".cpp", ".hpp", ".v", ".sv")


def without_comments(code: str) -> str:
    return _COMMENT.sub(" ", code)


def code_digest(texts: Iterable[str]) -> str:
    """Comments, spacing and the order of the files do not count."""
    code = sorted(" ".join(without_comments(text).split()) for text in texts)
    return hashlib.sha256("\0".join(code).encode()).hexdigest()


def files_digest(root: Path, *folders: str) -> str:
    paths = (path for folder in folders for path in (root / folder).rglob("*"))
    return code_digest(path.read_text(encoding="utf-8") for path in paths if path.suffix in _CODE)
