"""Every notebook runs, shows what is committed, and is delivered by PYNQ."""

import ast
import importlib
import re
import subprocess
import sys

import nbformat
import pytest

import zqsig
from scripts import notebooks
from tests.manual import PAGES, ROOT

PATHS = notebooks.find()
BASIS = re.compile("measured|simulated|modelled|estimated")
COLOUR = re.compile("\x1b\\[[0-9;]*m")
each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def shown(cell):
    """Its pictures' kinds, and its text. A cell that states a basis shows costs, which `make
    notebooks` renews: of that text, only the words count."""
    outputs = list(filter(notebooks.is_kept, cell.get("outputs", [])))
    pictures = [kind for out in outputs for kind in out.get("data", {}) if "image/" in kind]
    text = "\n".join(out.get("text") or out.data["text/plain"] for out in outputs)
    if BASIS.search(text):
        text = " ".join(re.findall("[A-Za-z]+", COLOUR.sub("", text)))
    return pictures, text


@each_notebook
def test_it_runs_and_shows_what_is_committed(path):
    committed = list(map(shown, nbformat.read(path, as_version=4).cells))
    assert list(map(shown, notebooks.execute(path).cells)) == committed
    assert any(pictures for pictures, _ in committed)


@each_notebook
def test_it_imports_only_what_the_manual_calls_public(path):
    paragraphs = [each for page in PAGES for each in (ROOT / page).read_text().split("\n\n")]
    [listing] = [each for each in paragraphs if "`zqsig.__all__`" in each and "public" in each]
    public = set(re.findall(r"`(zqsig[\w.]*)`", listing))
    public |= {"zqsig", *(f"zqsig.{name}" for name in zqsig.__all__)}
    used = set()
    for node in ast.walk(code_of(nbformat.read(path, as_version=4))):
        if isinstance(node, ast.Import):
            used |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for name in (alias.name for alias in node.names):
                offered = getattr(importlib.import_module(node.module), "__all__", ())
                is_offered = node.module in public and name in offered
                used.add(node.module if is_offered else f"{node.module}.{name}")
    ours = {name for name in used if name.startswith("zqsig")}
    assert ours and ours <= public


def code_of(notebook):
    return ast.parse("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"))


@each_notebook
def test_it_holds_no_logic_and_no_paths(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.startswith("# ")
    assert not re.search(r"(?<![\w/+.])/(home|root|tmp|usr|work|Users)/", path.read_text())
    nodes = ast.walk(code_of(notebook))
    assert not any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in nodes)


def test_pynq_delivers_them(tmp_path):
    command = [sys.executable, "-c", "from pynq._cli.get_notebooks import main; main()"]
    subprocess.run([*command, "zqsig", "--ignore-overlays", "--path", tmp_path / "to"], check=True)
    delivered = sorted(path.name for path in tmp_path.rglob("*.ipynb"))
    assert delivered == [path.name for path in PATHS] and len(delivered) >= 5
