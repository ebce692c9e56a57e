"""`zqsig bench --compare`, and the pinning of the host's benchmarks."""

import json
import os
import sys

import pytest

from zqsig.bench.meters.host import pinned
from zqsig.cli import main

COMPARE = ["bench", "--scheme", "glp-i", "--runs", "2", "--compare"]


def test_pinning_keeps_to_one_core_and_is_undone():
    allowed = os.sched_getaffinity(0)
    with pinned() as core:
        assert core in allowed
        assert os.sched_getaffinity(0) == {core}
    assert os.sched_getaffinity(0) == allowed


def test_a_system_that_cannot_pin_is_still_measured(monkeypatch, capsys):
    monkeypatch.delattr(os, "sched_setaffinity")
    assert main(COMPARE) == 0
    output = capsys.readouterr().out
    assert all(text in output for text in ("not pinned", "glp-i, portable", "call overhead"))


def test_one_run_times_all_five_on_one_core(capsys):
    allowed = os.sched_getaffinity(0)
    assert main([*COMPARE, "--json"]) == 0
    assert os.sched_getaffinity(0) == allowed
    records = [each for each in json.loads(capsys.readouterr().out) if each["metric"] == "us"]
    classical = [(name, None) for name in ("rsa-2048", "ecdsa-p256", "ed25519")]
    assert [(each["scheme"], each["variant"], each["op"]) for each in records] == [
        (*subject, operation)
        for subject in [("glp-i", None), ("glp-i", "portable"), *classical]
        for operation in ("keygen", "sign", "verify")
    ]
    assert {(each["basis"], each["core"]) for each in records} == {("measured", records[0]["core"])}
    assert all(each["mean"] > 0 for each in records)
    assert all("call overhead" in each["note"] for each in records[6:])


def test_without_cryptography_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cryptography", None)
    assert main(COMPARE) == 2
    assert "pip install cryptography" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options",
    [
        "--scheme glp-i --on sim-m3",
        "--scheme glp-i --variant portable",
        "--scheme ml-dsa-44 --primitives",
        "--scheme falcon-512",
        "--scheme ml-kem-512",
        "--area",
        "--ablation -o report",
    ],
)
def test_it_is_refused_where_it_does_not_apply(options, capsys):
    assert main(["bench", "--compare", *options.split()]) == 2
    assert "does not apply" in capsys.readouterr().err
