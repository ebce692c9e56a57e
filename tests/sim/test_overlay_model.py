"""The buses around the overlay, tried on a small DMA engine whose timing is known by hand."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import builds

HERE = Path(__file__).parent
DONE, BUS_ERROR = 1, 2
FAULTS = ("stall", "read_error", "write_error", "silent", "reset", "free_running")


@pytest.fixture(scope="module")
def copy():
    program = builds.build_native("copier", sources=[HERE / "copy_once.c"], verilog=HERE / "copier")

    def run(seed=1, source=0, target=1024, flaw=0, **faults):
        values = [seed, source, target, flaw << 4 | 15, *(faults.pop(f, 0) for f in FAULTS)]
        assert not faults
        result = subprocess.run([program, *map(str, values)], capture_output=True, text=True)
        return json.loads(result.stdout) if result.returncode == 0 else result.stderr

    return run


def test_timing_is_as_assumed(copy):
    result = copy()
    assert (result["write_cycles"], result["latency"]) == (17, 20)
    # The write lands in cycle 8, and the read is requested in 9. Its first beat comes 35 cycles
    # later and its last in 59. The write's beats take 60 to 75, and the response 35 more.
    assert result["trace"] == [[0, 0, 0], [9, 1, 1], [44, 1, 0], [60, 2, 0], [111, 0, 0]]
    assert (result["cycles"], result["busy"], result["stall"]) == (111, 51, 35)


def test_the_cpu_sees_dma_data_only_after_invalidating(copy):
    result = copy()
    assert (result["status"], result["seen_early"], result["copied"]) == (DONE, 0, 1)


def test_stopping_the_idle_clock_changes_nothing(copy):
    assert copy() == copy(free_running=1)


def test_state_starts_random_and_can_be_searched(copy):
    assert len({copy(seed)["at_power_on"] for seed in range(4)}) == 4
    assert copy()["in_state"]
    assert not copy(silent=1)["in_state"]


def test_stalls_follow_the_seed_and_lose_nothing(copy):
    results = [copy(seed, stall=60) for seed in range(20)]
    assert all(result["copied"] and result["cycles"] > 111 for result in results)
    assert len({result["cycles"] for result in results}) > 5
    assert max(result["write_cycles"] for result in results) > 17
    assert copy(3, stall=60) == results[3]


@pytest.mark.parametrize("fault", ["read_error", "write_error"])
def test_bus_error_hits_the_chosen_burst(copy, fault):
    hit, missed = copy(**{fault: 1}), copy(**{fault: 2})
    assert (hit["status"], hit["copied"]) == (DONE | BUS_ERROR, 0)
    assert (missed["status"], missed["copied"]) == (DONE, 1)


@pytest.mark.parametrize("fault", [{"silent": 1}, {"silent": 2}, {"reset": 45}, {"reset": 80}])
def test_a_job_that_never_ends_times_out(copy, fault):
    result = copy(**fault)
    assert (result["interrupted"], result["status"], result["copied"]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ({"flaw": 1}, "not 64 bits wide"),
        ({"flaw": 2}, "does not increment"),
        ({"flaw": 3}, "WLAST"),
        ({"flaw": 4, "stall": 95}, "stalled read request changed"),
        ({"source": 4}, "not aligned"),
        ({"source": 3880}, "crosses a 4 KiB boundary"),
        ({"target": 3880}, "crosses a 4 KiB boundary"),
        ({"target": 65536}, "outside the DMA memory"),
    ],
)
def test_a_broken_rule_fails_the_run(copy, arguments, rule):
    assert rule in copy(**arguments)


def test_a_burst_may_end_at_a_boundary(copy):
    assert copy(source=3872)["copied"]
