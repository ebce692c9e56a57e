"""The catalogue fits today's sources and misses no check. `make mutate` runs it."""

import re

import pytest

from scripts.mutate import entries, gaps
from scripts.mutate.entries import ROOT, CatalogueError
from scripts.mutate.scratch import Scratch

VERIFIER = "ps-firmware/crypto/toy/verify.c"
SOURCE = """\
zqsig_status verify(int norm, int bytes) {
  if (norm >= BOUND || bytes != LENGTH) return ZQSIG_INVALID_SIGNATURE;
  return ZQSIG_OK;
}
"""


@pytest.fixture
def toy(tmp_path):
    (tmp_path / VERIFIER).parent.mkdir(parents=True)
    (tmp_path / VERIFIER).write_text(SOURCE)

    def read(*lines):
        (tmp_path / "toy.txt").write_text("\n".join(lines))
        return entries.read(tmp_path, tmp_path)

    return read


def test_the_catalogue_misses_no_check():
    catalogue = entries.read()
    assert len(catalogue.mutants) > 500
    assert list(gaps.find(catalogue)) == []


def test_every_test_that_it_names_exists():
    named = {test for mutant in entries.read().mutants for test in mutant.tests.ids}
    assert len(named) > 100
    for test in named:
        file, function = re.match(r"(.*?)::(\w+)", test).groups()
        assert f"def {function}(" in (ROOT / file).read_text(), test


def test_a_missed_file_and_a_missed_operand_are_found(toy, tmp_path):
    assert list(gaps.find(toy(), tmp_path)) == [f"{VERIFIER} is not in the catalogue"]
    lines = [f"file {VERIFIER}", "by a_test", "never norm >= BOUND"]
    (gap,) = gaps.find(toy(*lines), tmp_path)
    assert "bytes != LENGTH" in gap
    assert not list(gaps.find(toy(*lines, "change bytes `!=` => <"), tmp_path))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("never size", "occurs 0 times"), ("never norm", "occurs 2 times"), ("in sign", "defined 0")],
)
def test_an_entry_that_does_not_fit_is_an_error(toy, line, complaint):
    with pytest.raises(CatalogueError, match=rf"toy.txt:3: .*{complaint}"):
        toy(f"file {VERIFIER}", "by a_test", line)


def test_a_mutant_is_planted_and_taken_out_again(toy, tmp_path):
    scratch = Scratch(tmp_path, tmp_path / "scratch")
    copy = scratch.tree / VERIFIER
    copy.parent.mkdir(parents=True)
    copy.write_text(SOURCE)
    mutants = toy(f"file {VERIFIER}", "by a_test", "shift BOUND", "never bytes != LENGTH").mutants
    planted = ["norm >= ((BOUND) - 1) ||", "norm >= ((BOUND) + 1) ||", "(0 && (bytes != LENGTH))"]
    for mutant, text in zip(mutants, planted, strict=True):
        with scratch.mutated(mutant.edits):
            assert text in copy.read_text()
        assert copy.read_text() == SOURCE
