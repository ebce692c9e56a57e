"""NIST's vectors: all on the host, and on a virtual board a sample, unless --full."""

import json

import pytest

from zqsig.kat import run_case
from zqsig.settings import Offload

# Each file's number of cases, and the sizes of its wide and narrow samples.
FILES = {
    "mldsa_keygen.jsonl": (52, 3, 3),
    "mldsa_sign.jsonl": (252, 24, 4),
    "mldsa_verify.jsonl": (169, 24, 4),
    "sha3_digest.jsonl": (314, 12, 6),
}


def traits(line):
    """A case's set, its mode, and which side it is on of its file's main divide."""
    case = json.loads(line)
    if "digest" in case:
        return case["set"], None, len(case["msg"]) > 2 * 168
    mode = case.get("interface"), bool(case.get("prehash"))
    return case["set"], mode, case.get("valid", case.get("deterministic", True))


def samples(lines):
    """One case of every combination of traits; and, of those, enough to show each set and mode."""
    wide = {traits(line): line for line in reversed(lines)}
    sets, modes = (list(dict.fromkeys(kind[i] for kind in wide)) for i in (0, 1))
    turns = range(max(len(sets), len(modes)))
    narrow = [wide[sets[-1 - i % len(sets)], modes[i % len(modes)], True] for i in turns]
    return list(wide.values()), narrow


@pytest.mark.parametrize("name", FILES)
def test_known_answers(device, vectors, full, name):
    lines = (vectors / name).read_bytes().splitlines()
    wide, narrow = samples(lines)
    assert (len(lines), len(wide), len(narrow)) == FILES[name]
    if not full and device.settings.on != "host":
        # Preparing each case's new key is call-by-call work, and as slow to simulate.
        is_quick = device.settings.offload == Offload.FULL and not device.settings.prepared
        lines = wide if is_quick else narrow
    outcomes = [run_case(device, line) for line in lines]
    assert [outcome for outcome in outcomes if outcome.failure] == []
