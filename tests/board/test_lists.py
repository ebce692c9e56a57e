"""One's own lists of commands, and the counters."""

import json

import numpy as np
import pytest

from tests import manual
from zqsig import DeviceError, PrivateKey
from zqsig.overlay import OUTPUT, command, open_overlay

MARK = bytes.fromhex("c1a551f1edc0ffee")


def packed(polynomial):
    return np.asarray(polynomial, "<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def test_a_command_is_its_word_and_prints_as_its_call():
    word = command("unpack", target=3, format="mod_q", address=0x123, words=np.int16(96))
    assert word == 0x0506_0123_0000_0306
    assert repr(word) == "command('unpack', target=3, address=291, words=96, format='mod_q')"


@pytest.mark.parametrize(
    ("name", "fields", "error", "message"),
    [
        ("fft", {}, ValueError, "unknown command 'fft': choose from load"),
        ("ntt", {"source": 1}, ValueError, "unknown field of ntt 'source'"),
        ("ntt", {"op": 1}, ValueError, "unknown field"),
        ("ntt", {"a": 256}, ValueError, "from 0 to 255"),
        ("ntt", {"a": -1}, ValueError, "from 0 to 255"),
        ("ntt", {"a": 1.0}, TypeError, "must be an integer"),
        ("unpack", {"format": "u9"}, ValueError, "unknown format"),
    ],
)
def test_a_command_is_checked(name, fields, error, message):
    with pytest.raises(error, match=message):
        command(name, **fields)


def test_a_transform_with_a_test_of_its_norm(overlay):
    polynomial = np.arange(256)
    result = overlay.run(
        [
            command("load", words=96),
            command("unpack", target=0, format="mod_q", words=96),
            command("round", a=0, split="centre", bound=256),
            command("report", tag=7),
            command("ntt", target=1, a=0),
            command("round", a=1, result="sum", format="mod_q", address=128, bound=256),
            command("report", tag=8),
            command("store", offset=OUTPUT + 1, address=128, words=96),
        ],
        packed(polynomial),
    )
    assert result.output == bytes(8) + packed(overlay.ntt(polynomial)).tobytes()
    seen = [(event["kind"], event["tag"], event["rejected"]) for event in result.events]
    assert seen == [("report", 7, 0), ("report", 8, 1), ("finished", 0, 0)]
    counters = result.counters
    busy = {unit for unit, cycles in counters.busy.items() if cycles}
    assert busy == {"load", "unpack", "round", "ntt", "store"}
    assert 0 < counters.stall["ntt"] < counters.cycles


def test_the_longest_list_with_the_most_data_and_events(overlay):
    data = np.arange(4096, dtype="<u8")
    program = [
        command("load", offset=2048, words=2048),
        command("store", offset=OUTPUT, words=2048),
    ]
    program += [command("finish", tag=i % 256) for i in range(1534)]
    result = overlay.run(program, data)
    assert result.output == data[2048:].tobytes()
    assert [event["tag"] for event in result.events] == [i % 256 for i in range(1534)]
    with pytest.raises(ValueError, match="at most 1536 commands"):
        overlay.run([*program, command("finish")])
    with pytest.raises(ValueError, match="at most 32768"):
        overlay.run([], bytes(32769))


def test_a_list_may_outlast_the_drivers_own_deadline_but_not_its_timeout(full):
    if not full:
        pytest.skip("a million cycles: run with --full")
    slow = [command("squeeze", rate=1, words=4095)] * 6
    with open_overlay("sim-pynq", overlay="compact") as overlay:
        assert overlay.run(slow).counters.cycles > 500_000
        with pytest.raises(DeviceError, match="in time"):
            overlay.run(slow, timeout=0.001)
        assert len(overlay.run([]).events) == 1


@pytest.mark.parametrize(
    ("word", "message"),
    [(0, "command"), (command("store", offset=0, words=1), "outside")],
)
def test_the_logic_refuses_a_bad_list_and_nothing_of_it_stays(overlay, word, message):
    with pytest.raises(DeviceError, match=message):
        overlay.run([command("load", words=64), command("finish"), word], MARK * 64)
    assert MARK not in overlay.pynq.device.logic_state()
    assert overlay.run([command("store", offset=OUTPUT, words=64)]).output == bytes(512)


def test_a_list_leaves_nothing_behind(overlay):
    copy = [command("load", words=64), command("store", offset=OUTPUT, words=64)]
    copy.append(command("load", offset=64, words=1))  # the bus keeps showing its last word
    assert overlay.run(copy, MARK * 64 + bytes(8)).output == MARK * 64
    assert MARK not in overlay.pynq.device.logic_state()
    assert not overlay.pynq.coprocessor.buffer.any()


def test_a_list_cannot_read_a_prepared_key():
    key = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
    # Each slot's norm is tested, and the whole byte RAM is copied out in two halves.
    slots = [command("round", a=slot, split="centre", bound=1) for slot in range(256)]
    with open_overlay("sim-pynq", variant="prepared") as overlay:
        for half in (0, 2048):
            signature = key.sign(b"m", deterministic=True, device=overlay)
            assert signature == key.sign(b"m", deterministic=True)
            copy = command("store", offset=OUTPUT, address=half, words=2048)
            result = overlay.run([*slots, command("report"), copy])
            assert (result.output, result.events[0]["rejected"]) == (bytes(16384), 0)


def test_counters_run_from_one_take_to_the_next(overlay):
    overlay.take_counters()
    overlay.ntt(np.zeros(256, int))
    one = overlay.take_counters()
    for _ in range(3):
        overlay.ntt(np.zeros(256, int))
    assert overlay.take_counters().busy["ntt"] == 3 * one.busy["ntt"] > 0
    assert overlay.take_counters().cycles == 0


@pytest.mark.parametrize("variant", ["", "--variant prepared"])
def test_bench_counts_what_the_virtual_zynq_sees_on_the_wires(cli, variant, full):
    if variant and not full:
        pytest.skip("run with --full")

    def figures(on):
        status, out, _ = cli(f"bench --scheme ml-dsa-44 --runs 1 --json --on {on} {variant}")
        assert status == 0
        return {(record["op"], record["metric"]): record for record in json.loads(out)}

    ours, theirs = figures("sim-pynq"), figures("sim-zynq")
    assert {record["basis"] for record in ours.values()} == {"simulated"}
    assert ("sign", "us") not in ours
    for operation in ("keygen", "sign", "verify"):
        busy = (operation, "ntt_busy_cycles")
        assert ours[busy]["value"] == pytest.approx(theirs[busy]["value"], rel=0.15)
        whole = theirs[operation, "pl_cycles"]["value"]
        assert ours[busy]["value"] < ours[operation, "active_cycles"]["value"] <= whole * 1.05


def test_the_manuals_examples():
    names = {}
    exec(manual.code("docs/guide-hardware.md", "python"), names)
    assert names["result"].output == names["seed"][:32]
    names["overlay"].close()
