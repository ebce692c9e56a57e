"""The whole virtual Zynq as a Device: firmware, driver and the real overlay."""

import signal

import pytest

from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Form, Framing
from zqsig.errors import DeviceError
from zqsig.opening import open_device
from zqsig.schemes import SCHEMES
from zqsig.settings import Settings
from zqsig.sim.zynq import Faults, VirtualZynq

SCHEME = SCHEMES["ml-dsa-44"]
HOST = open_device()
KEYS = SCHEME.keygen(HOST, bytes(32))


def zynq(seed=1, **options):
    return VirtualZynq(Settings.parse("sim-zynq", **options), seed=seed)


def sign(device, pieces=(b"f",), framing=None):  # three attempts
    return SCHEME.sign(device, KEYS.private_key, pieces, framing or Framing(), b"r" * 32)


def measured(device):
    device.measure()
    assert sign(device) == sign(HOST)
    return device.take_calls()[-1]


@pytest.mark.parametrize("variant", [None, "prepared"])
@pytest.mark.parametrize("accel", ["none", "ntt", "keccak", "ntt,keccak", "full"])
def test_every_setting_gives_the_bytes_of_the_host(accel, variant):
    with zynq(accel=accel, variant=variant) as device:
        assert SCHEME.keygen(device, bytes(32)) == KEYS
        for pieces, framing in [
            ([b"short"], Framing(context=b"c" * 255)),
            ([b"long" * 4000], Framing()),
            ([b"hashed" * 50], Framing(Form.PREHASH, hash=HASHES["sha3-256"])),
        ]:
            signed = sign(device, pieces, framing)
            assert signed == sign(HOST, pieces, framing)
        assert SCHEME.verify(device, KEYS.public_key, pieces, framing, signed.signature)
        assert not SCHEME.verify(device, KEYS.public_key, [b"other"], framing, signed.signature)


@pytest.mark.parametrize("accel", ["none", "full"])
def test_the_largest_request_fits_the_frame_and_the_stack(accel):
    scheme, framing = SCHEMES["ml-dsa-87"], Framing(context=b"c" * 255)
    keys = scheme.keygen(HOST, bytes(32))
    arguments = (keys.private_key, [bytes(4096)], framing, bytes(32))
    with zynq(accel=accel) as device:
        device.measure()
        signed = scheme.sign(device, *arguments)
        assert signed == scheme.sign(HOST, *arguments)
        assert scheme.verify(device, keys.public_key, [bytes(4096)], framing, signed.signature)
        assert max(call.stack_bytes for call in device.take_calls()) < 12000


def test_software_leaves_the_logic_alone():
    with zynq(accel="none") as device:
        call = measured(device)
    assert (call.pl_cycles, sum(call.busy), call.cpu_us["register"]) == (0, 0, 0)
    assert call.us == pytest.approx(1.5 * call.cpu_instructions / 650, rel=1e-3)  # and ticks


def test_the_cpu_sleeps_while_the_logic_signs():
    """On the slowest overlay, since the firmware polls through a short wait."""
    with zynq(overlay="compact") as device:
        call = measured(device)
    assert 0 < max(call.busy) <= call.pl_cycles < call.us * 100
    assert call.cpu_us["asleep"] > call.cpu_us["running"]


def test_stopping_the_idle_clock_changes_no_figure():
    with zynq(seed=2) as one, zynq(seed=2) as other:
        other.inject(Faults(free_running=True))
        assert measured(one) == measured(other)


def test_stalls_cost_only_time():
    with zynq() as device:
        plain = measured(device)
        device.inject(Faults(stall_percent=70))
        assert measured(device).pl_cycles > plain.pl_cycles


@pytest.mark.parametrize(
    "faults",
    [
        Faults(read_error_burst=3),
        Faults(write_error_burst=1),
        Faults(silent_from_burst=3),
        Faults(reset_cycle=900),
    ],
    ids=["read", "write", "silent", "reset"],
)
def test_an_accelerator_error_is_a_device_fault_and_the_next_job_works(faults):
    with zynq() as device:
        device.inject(faults)
        with pytest.raises(DeviceError, match=r"\Athe logic (met|did not|was reset)"):
            sign(device)
        device.inject(Faults())
        assert sign(device) == sign(HOST)


def test_a_dead_simulator_is_a_device_fault():
    with zynq(accel="none") as device:
        device.process.child.kill()
        with pytest.raises(DeviceError, match="simulator stopped"):
            sign(device)


def test_a_frozen_simulator_is_a_device_fault_and_is_removed():
    with zynq(accel="none", variant="prepared") as device:
        sign(device)
        device.process.child.send_signal(signal.SIGSTOP)
        device.link.timeout = 0.2
        with pytest.raises(DeviceError, match="did not answer"):
            sign(device)
    assert device.process.child.poll() is not None
