"""The examples in the README and the manual.

CI runs each one, unless the line before it is `<!-- not run: REASON -->` or `<!-- run by TEST -->`.
"""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from zqsig import _ffi

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]

FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)


class Example(NamedTuple):
    mark: str
    language: str
    code: str


def examples(page):
    return [Example(*fields) for fields in FENCE.findall((ROOT / page).read_text())]


def code(page, language):
    """All of a page's examples in one language, joined."""
    return "".join(each.code for each in examples(page) if each.language == language)


def run_c(source, folder):
    """Link a program with the package's library, and give its exit status."""
    file, program = folder / "example.c", folder / "example"
    file.write_text(source)
    library = Path(_ffi.__file__).with_name("libzqsig.so")
    include = f"-I{ROOT / 'ps-firmware' / 'include'}"
    subprocess.run(["cc", "-Wall", "-Werror", include, file, library, "-o", program], check=True)
    return subprocess.run([program]).returncode
