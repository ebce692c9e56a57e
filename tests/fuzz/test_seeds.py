"""Every fuzz target builds, and its checks hold on its seeds."""

import subprocess

import pytest

from tests.fuzz import files, seeds
from tests.fuzz.targets import TARGETS, CTarget

IN_C = [name for name, target in TARGETS.items() if isinstance(target, CTarget)]


@pytest.mark.parametrize("name", IN_C)
def test_a_target_in_c(name, tmp_path):
    target = TARGETS[name]
    paths = target.write_seeds(tmp_path)
    command, environment = [*target.fuzzer(), *paths], target.environment(tmp_path)
    result = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-4000:]
    assert result.stderr.count("\nExecuted ") == len(paths) >= 10


def test_the_file_readers():
    inputs = list(seeds.files())
    assert len(inputs) >= 44
    for data in inputs:
        files.check(data)
