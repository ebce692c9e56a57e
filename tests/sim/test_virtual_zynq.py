"""FreeRTOS and the board's code on the emulated CPU, driving the copier."""

import struct
import time
from contextlib import closing
from pathlib import Path

import pytest

from zqsig.errors import DeviceError
from zqsig.sim.process import BoardProcess
from zqsig.toolchain.emulator import build_zynq
from zqsig.toolchain.firmware import build_firmware

HERE = Path(__file__).parent
TIMEOUT = 120
NOP = 0xE320F000


@pytest.fixture(scope="module")
def program():
    return build_zynq("copier", HERE / "copier")


@pytest.fixture(scope="module")
def elf():
    return build_firmware([HERE / "copy_service.c"])


@pytest.fixture
def board(program, elf):
    with closing(BoardProcess(program, elf, "1")) as process:
        yield process


def passes(board, trial):
    deadline = time.monotonic() + TIMEOUT
    board.write(trial.encode(), deadline)
    return board.read(1, deadline) == b"\1"


def assert_dies(program, elf, words):
    with closing(BoardProcess(program, elf, "1")) as board, pytest.raises(DeviceError, match=words):
        passes(board, "-")


def figures(board, trial):
    board.command("measure 2", TIMEOUT)
    passes(board, trial)
    (call,) = board.command("take", TIMEOUT)
    return call


def test_a_task_sleeps_until_the_logic_has_copied(board):
    assert all(passes(board, "-") for _ in range(3))


def test_an_interrupt_that_is_already_high_ends_the_wait(board):
    assert passes(board, "l")
    assert passes(board, "-")


@pytest.mark.parametrize("faults", ["0 0 0 1 0 0", "0 0 0 0 80 0"], ids=["silent", "reset"])
def test_the_wait_has_a_deadline(board, faults):
    board.command(f"faults {faults}", TIMEOUT)
    call = figures(board, "-")
    assert 1000 <= call["us"] <= 3000
    assert call["interrupts"] == 0


def test_the_next_job_works_after_a_timeout(board):
    board.command("faults 0 0 0 0 80 0", TIMEOUT)
    assert not passes(board, "-")
    assert passes(board, "-")


def test_memcpy_and_memset_at_every_length_and_alignment(board):
    assert passes(board, "s")


def test_instructions_are_counted_exactly_and_timed_as_assumed(board):
    short, long = figures(board, "1"), figures(board, "2")
    assert long["cpu_instructions"] - short["cpu_instructions"] == 3000
    assert long["us"] - short["us"] == pytest.approx(3000 * 1.5 / 650, abs=1e-5)
    assert long["pl_cycles"] == 0


def test_ticks_interrupt_a_busy_task_and_leave_it_intact(board):
    assert passes(board, "m")
    call = figures(board, "m")
    assert 4 * 50 < call["cpu_instructions"] - 3_000_000 < 4 * 500  # four ticks


def test_figures_of_a_copy(board):
    call = figures(board, "-")
    # Three register writes of 17 cycles, with a few instructions between; the last starts a copy
    # of 111 cycles. Three times 128 bytes are cleaned or invalidated, and one register is read.
    assert 2 * 17 + 111 <= call["pl_cycles"] <= 2 * 17 + 111 + 8
    assert call["cpu_us"]["cache"] == pytest.approx(2.5 * 3 * 128 / 1024, rel=1e-3)
    assert 4 * 0.17 <= call["cpu_us"]["register"] <= 4 * 0.18
    assert sum(call["cpu_us"].values()) == pytest.approx(call["us"], abs=1e-4)
    assert (call["busy"][:3], call["stall"][:3], call["interrupts"]) == ([51, 51, 0], [35, 0, 0], 1)


def test_a_short_wait_is_watched_and_a_long_one_is_slept(board):
    assert figures(board, "-")["cpu_us"]["asleep"] == 0
    board.command("faults 97 0 0 0 0 0", TIMEOUT)
    call = figures(board, "-")
    done = call["unit_trace"][-1][0]
    states = call["cpu_trace"]
    asleep = [state for _, state in states].index("asleep")
    assert states[asleep + 1] == [done + 20, "running"]
    next_access = next(cycle for cycle, state in states[asleep:] if state == "register")
    assert next_access - (done + 20) < 140


def test_figures_do_not_depend_on_when_the_host_asks(board):
    passes(board, "-")
    first = figures(board, "-")
    time.sleep(0.05)
    assert figures(board, "-") == first


def test_peak_stack_is_that_of_each_call(board):
    assert 2000 <= figures(board, "k")["stack_bytes"] < 2400
    assert figures(board, "1")["stack_bytes"] < 400


@pytest.mark.parametrize(
    ("trial", "words"),
    [
        ("c", "logic read 0x.*60, whose line may be dirty in L1"),
        ("t", "logic wrote .* dirty in L1"),
        ("d", "logic wrote .* dirty in L2"),
        ("i", "CPU read 0x.*60, which may be stale"),
        ("e", "CPU read .* stale"),
        ("n", "CPU read .* lost"),
        ("o", "outside the DMA memory"),
        ("h", "halted: as it was told"),
        ("z", "stopped listening"),
        ("u", "crashed|trap"),
        ("w", "data abort|crashed"),
    ],
)
def test_a_firmware_fault_ends_the_run_and_is_named(board, trial, words):
    for _ in range(2):
        with pytest.raises(DeviceError, match=words):
            passes(board, trial)


# The steps of cache.S, as Arm instructions.
L1_CLEAN, L1_INVALIDATE, BARRIER = 0xEE070F3A, 0xEE070F36, 0xF57FF04F
L2_CLEAN, L2_INVALIDATE, L2_SYNC = 0xE58307B0, 0xE5830770, 0xE5830730
STEPS = [
    *(L1_CLEAN, BARRIER, L2_CLEAN, L2_SYNC, BARRIER),
    *(L2_INVALIDATE, L2_SYNC, BARRIER, L1_INVALIDATE, BARRIER),
]


def rewrite_steps(elf, changes, folder):
    image = bytearray(elf.read_bytes())
    place = image.index(struct.pack("<I", L1_CLEAN))
    for number, step in enumerate(STEPS):
        place = image.index(struct.pack("<I", step), place)
        struct.pack_into("<I", image, place, changes.get(number, step))
        place += 4
    path = folder / "changed.elf"
    path.write_bytes(image)
    return path


@pytest.mark.parametrize("step", range(len(STEPS)))
def test_every_step_of_cache_maintenance_is_needed(program, elf, tmp_path, step):
    changed = rewrite_steps(elf, {step: NOP}, tmp_path)
    assert_dies(program, changed, "cache fault.*" + ("dirty" if step < 5 else "stale"))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({0: L2_CLEAN, 2: L1_CLEAN}, "dirty in L2"),
        ({5: L1_INVALIDATE, 8: L2_INVALIDATE}, "stale"),
    ],
)
def test_the_levels_must_come_in_order(program, elf, tmp_path, changes, words):
    assert_dies(program, rewrite_steps(elf, changes, tmp_path), words)


def test_a_killed_simulator_is_a_device_fault(board):
    board.child.kill()
    with pytest.raises(DeviceError, match="simulator stopped: signal 9"):
        passes(board, "-")


@pytest.mark.parametrize("content", [b"", b"#!/bin/sh\n" * 10])
def test_a_file_that_is_not_firmware_is_refused(program, tmp_path, content):
    (tmp_path / "x.elf").write_bytes(content)
    assert_dies(program, tmp_path / "x.elf", r"cut short|not a 32-bit Arm")
