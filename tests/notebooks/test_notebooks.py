"""Every notebook runs, shows a picture, and is delivered by PYNQ."""

import ast
import re
import subprocess
import sys

import nbformat
import pytest

from scripts import notebooks

PATHS = notebooks.find()
each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [kind for out in outputs for kind in out.get("data", {}) if kind.startswith("image/")]


@each_notebook
def test_it_runs_and_draws_what_is_committed(path):
    committed = nbformat.read(path, as_version=4)
    assert pictures(notebooks.execute(path)) == pictures(committed) != []


@each_notebook
def test_it_holds_no_logic_and_no_paths(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.startswith("# ")
    assert not re.search(r"(?<![\w/+.])/(home|root|tmp|usr|work|Users)/", path.read_text())
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert not any(isinstance(n, ast.FunctionDef | ast.ClassDef) for n in ast.walk(ast.parse(code)))


def test_pynq_delivers_them(tmp_path):
    command = [sys.executable, "-c", "from pynq._cli.get_notebooks import main; main()"]
    subprocess.run([*command, "zqsig", "--ignore-overlays", "--path", tmp_path / "to"], check=True)
    delivered = sorted(path.name for path in tmp_path.rglob("*.ipynb"))
    assert delivered == [path.name for path in PATHS] and len(delivered) >= 5
