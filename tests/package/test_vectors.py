"""NIST's vectors: all on the host, and on a virtual board one of each kind unless --full."""

import json

import pytest

from zqsig.kat import run_case

# Each file's number of cases, and of kinds of case.
FILES = {
    "mldsa_keygen.jsonl": (52, 3),
    "mldsa_sign.jsonl": (252, 24),
    "mldsa_verify.jsonl": (169, 24),
    "sha3_digest.jsonl": (314, 12),
}


def kind(line):
    case = json.loads(line)
    several_blocks = "digest" in case and len(case["msg"]) > 2 * 168
    mode = case.get("interface"), bool(case.get("prehash")), case.get("deterministic")
    return case["set"], mode, case.get("valid"), several_blocks


@pytest.mark.parametrize("name", FILES)
def test_known_answers(device, vectors, full, name):
    lines = (vectors / name).read_bytes().splitlines()
    sample = {kind(line): line for line in reversed(lines)}
    assert (len(lines), len(sample)) == FILES[name]
    chosen = lines if full or device.settings.on == "host" else sample.values()
    outcomes = [run_case(device, line) for line in chosen]
    assert [outcome for outcome in outcomes if outcome.failure] == []
