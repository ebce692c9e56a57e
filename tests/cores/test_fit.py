"""The variants that need the most RAM: each passes its vectors, or says that it does not fit.

tests/package runs the default and the small variant, which fit in every set.
"""

import json

import pytest

import zqsig
from zqsig.cli import main
from zqsig.kat import run_case

FILES = {"mldsa_keygen.jsonl": 52, "mldsa_sign.jsonl": 252, "mldsa_verify.jsonl": 169}
SAMPLE = 6  # cases a file


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("variant", ["portable", "prepared"])
@pytest.mark.parametrize("on", ["sim-m4", "sim-m3"])
def test_known_answers(vectors, full, on, variant, name):
    lines = (vectors / name).read_bytes().splitlines()
    assert len(lines) == FILES[name]
    if not full:
        lines = [lines[i * (len(lines) - 1) // (SAMPLE - 1)] for i in range(SAMPLE)]
    sets = [json.loads(line)["set"].lower() for line in lines]
    assert set(sets) == {"ml-dsa-44", "ml-dsa-65", "ml-dsa-87"}
    too_large = "ml-dsa-87" if (on, name) == ("sim-m3", "mldsa_sign.jsonl") else None
    refusal = f"cannot run: {too_large} in the variant {variant} does not fit the RAM of {on}"
    with zqsig.open_device(on=on, variant=variant) as device:
        failures = [run_case(device, line).failure for line in lines]
    assert failures == [refusal if each == too_large else None for each in sets]


def test_a_benchmark_that_does_not_fit_says_so(capfd):
    assert main(["bench", "--on", "sim-m3", "--scheme", "ml-dsa-87", "--variant", "prepared"]) == 3
    assert "does not fit the RAM of sim-m3" in capfd.readouterr().err
