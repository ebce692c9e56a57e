"""Generated files are committed, and are what their generators make."""

import importlib
import subprocess

import pytest

from scripts import generate
from scripts.common.paths import CRYPTO, ROOT
from scripts.tables import files


@pytest.mark.parametrize("name", generate.GENERATORS)
def test_nothing_is_stale(name):
    assert generate.main(["--check", name]) == 0


@pytest.mark.parametrize("fault", ["edited", "missing"])
def test_a_stale_file_is_noticed_and_mended(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(files, "CRYPTO", tmp_path)
    assert generate.main(["tables"]) == 0
    path, text = files.generated().popitem()
    path.write_text("edited") if fault == "edited" else path.unlink()
    assert [generate.main(["tables", "--check"]) for _ in range(2)] == [1, 1]
    assert generate.main(["tables"]) == 0 and path.read_text() == text


def test_git_marks_what_is_generated_and_every_table_has_a_generator():
    modules = map(importlib.import_module, generate.TEXTS.values())
    generated = {path for module in modules for path in module.generated()}
    listing = ["git", "ls-files", "-co", "--exclude-standard", ":(attr:linguist-generated)"]
    marked = {ROOT / name for name in subprocess.check_output(listing, cwd=ROOT, text=True).split()}
    # A page of the manual may be generated only in part.
    assert {path for path in generated if path.suffix != ".md"} - marked == set()
    assert {path for path in marked if CRYPTO in path.parents} - generated == set()
