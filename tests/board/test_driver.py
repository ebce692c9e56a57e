"""The PYNQ driver: loading, faults, threads and the doctor."""

import gc
import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pynq
import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from zqsig import DeviceError, PrivateKey
from zqsig.cli import doctor
from zqsig.core.native import lib
from zqsig.overlay import bitstream, open_overlay, simulated

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
STEPS = ["permissions", "bitstream", "clock", "ID", "DMA loopback", "interrupt", "known answer"]


def signs(device, message=b"m"):
    signature = KEY.sign(message, deterministic=True, device=device)
    return signature == KEY.sign(message, deterministic=True)


@pytest.fixture
def bit(tmp_path):
    original = simulated.SimulatedBoard().bitstream("fast")
    shutil.copytree(original.parent, tmp_path / "files")
    return tmp_path / "files" / original.name


@pytest.fixture
def spoil(monkeypatch):
    """Gives every later simulated board a defect, or a PLL that is too fast."""
    make = simulated.SimulatedDevice.__init__

    def choose(defect):
        def spoiled(device):
            make(device)
            if defect == "FAST_PLL":
                device.write_registers(simulated.IO_PLL, (30 << 12).to_bytes(4, "little"))
            else:
                device.set_defect(getattr(lib, f"ZQ_DEFECT_{defect}"))

        monkeypatch.setattr(simulated.SimulatedDevice, "__init__", spoiled)

    return choose


def test_it_is_pynq_all_the_way_down(overlay):
    ip = overlay.pynq.coprocessor
    assert isinstance(overlay.pynq, pynq.Overlay) and isinstance(ip, pynq.DefaultIP)
    assert isinstance(ip.buffer, pynq.buffer.PynqBuffer)
    assert (ip.mmio.base_addr, ip.mmio.length) == (0x40000000, 4096)
    assert int(ip.register_map.base) == ip.buffer.device_address | 1  # coherent
    assert ip.register_map.id.magic.to_bytes(4, "big") == b"ZQSG"
    assert (overlay.clock_mhz, overlay.basis) == (100, "simulated")


def test_no_register_access_goes_through_python(overlay, monkeypatch):
    for name in ("read_registers", "write_registers"):
        monkeypatch.setattr(overlay.pynq.device, name, None)
    assert signs(overlay)
    assert overlay.take_counters().cycles > 0


def test_threads_share_one_overlay(overlay):
    def work(number):
        message = bytes([number])
        digest = bytes(overlay.shake256(message, 200))
        assert len(overlay.run([]).events) == 1
        return signs(overlay, message) and digest == hashlib.shake_256(message).digest(200)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [True] * 8


def test_a_thread_may_open_one():
    with ThreadPoolExecutor(1) as pool, pool.submit(open_overlay, "sim-pynq").result() as overlay:
        assert signs(overlay)


def rewrite(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda bit: bit.unlink(), "zqsig_fast.bit is missing"),
        (lambda bit: bit.write_bytes(b""), "not a whole bitstream"),
        (lambda bit: bit.write_bytes(bit.read_bytes()[:-2]), "not a whole bitstream"),
        (lambda bit: bit.write_bytes(simulated.empty_bitstream("base")), "base, not the fast"),
        (lambda bit: bit.with_suffix(".hwh").unlink(), "zqsig_fast.hwh is missing"),
        (lambda bit: bit.with_suffix(".hwh").write_text("<"), "PYNQ cannot read"),
        (lambda bit: rewrite(bit.with_suffix(".hwh"), b"ref:zqsig", b"ref:x"), "another design"),
        (
            lambda bit: rewrite(bit.with_suffix(".hwh"), b"PCW_CLK0", b"X"),
            "does not give the clock",
        ),
        (lambda bit: bit.with_suffix(".xsa").touch(), "PYNQ would ignore the .hwh"),
    ],
)
def test_wrong_files_are_refused_before_any_register_is_touched(bit, monkeypatch, damage, message):
    monkeypatch.setattr("zqsig.overlay.ip.Coprocessor.start", None)
    damage(bit)
    with pytest.raises(DeviceError, match=message):
        open_overlay("sim-pynq", bitstream=bit)


@pytest.mark.parametrize("poll", [False, True])
def test_a_stalled_core_times_out_and_then_works_again(poll, full):
    if poll and not full:
        pytest.skip("a million cycles: run with --full")
    with open_overlay("sim-pynq", overlay="compact", poll=poll) as overlay:
        overlay.pynq.device.set_defect(lib.ZQ_DEFECT_SILENT_MEMORY)
        with pytest.raises(DeviceError, match="in time"):
            signs(overlay)
        overlay.pynq.device.set_defect(lib.ZQ_DEFECT_NONE)
        assert signs(overlay)


def test_polling_replaces_the_interrupt(spoil, monkeypatch, cli):
    spoil("NO_INTERRUPT")
    with pytest.raises(DeviceError, match="ZQSIG_POLL=1"):
        open_overlay("sim-pynq")
    monkeypatch.setenv("ZQSIG_POLL", "1")
    status, out, _ = cli("doctor --on sim-pynq")
    assert status == 0 and "not used" in out
    monkeypatch.setenv("ZQSIG_POLL", "yes")
    assert cli("keygen --scheme ml-dsa-44 -o key.pem --on sim-pynq")[0] == 2


def test_logic_that_another_overlay_has_replaced_is_left_alone(bit):
    with open_overlay("sim-pynq") as overlay:
        bitstream.Overlay(bit, overlay.pynq.device)
        for call in (lambda: signs(overlay), lambda: overlay.run([]), overlay.take_counters):
            with pytest.raises(DeviceError, match="another overlay has been loaded"):
                call()


@pytest.mark.parametrize("closed", [True, False])
def test_closing_or_dropping_the_device_wipes_the_logic(closed):
    overlay = open_overlay("sim-pynq", variant="prepared")
    assert signs(overlay)
    board, ip = overlay.pynq.device, overlay.pynq.coprocessor
    buffer, holding = ip.buffer, np.count_nonzero(np.frombuffer(board.logic_state(), np.uint8))
    if closed:
        overlay.close()
        with pytest.raises(DeviceError, match="closed"):
            overlay.ntt([0] * 256)
    del overlay
    gc.collect()
    assert not buffer.any()
    assert holding - np.count_nonzero(np.frombuffer(board.logic_state(), np.uint8)) > 16 * 700


def steps(out):
    return [(line[:14].strip(), line[14:].split()[0]) for line in out.splitlines()]


@pytest.mark.parametrize("on", ["sim-pynq", "sim-pynq --overlay compact", "sim-zynq", "host"])
def test_the_doctor_passes_a_sound_device(cli, on):
    status, out, _ = cli(f"doctor --on {on}")
    expected = STEPS if "pynq" in on else ["open", "known answer"]
    assert (status, steps(out)) == (0, [(step, "ok") for step in expected])


@pytest.mark.parametrize(
    ("defect", "step", "message"),
    [
        ("FAST_PLL", "clock", "150 MHz, but it was built for 100"),
        ("OTHER_LOGIC", "ID", "id 0x0"),
        ("SILENT_MEMORY", "DMA loopback", "connected to the ACP"),
        ("CORRUPT_WRITES", "DMA loopback", "2048 of 4096 words"),
        ("NO_INTERRUPT", "interrupt", "ZQSIG_POLL=1"),
    ],
)
def test_the_doctor_stops_at_the_step_that_is_wrong(cli, spoil, defect, step, message):
    spoil(defect)
    status, out, _ = cli("doctor --on sim-pynq --overlay compact")
    passed = [(earlier, "ok") for earlier in STEPS[: STEPS.index(step)]]
    assert (status, steps(out)) == (3, [*passed, (step, "FAILED")])
    assert message in out


def test_the_known_answer_is_right_and_is_checked(cli, monkeypatch):
    signature = ML_DSA_44.sign(
        ML_DSA_44.key_derive(bytes(32))[1], doctor.MESSAGE, deterministic=True
    )
    assert hashlib.sha256(signature).hexdigest() == doctor.KNOWN_ANSWER
    monkeypatch.setattr(doctor, "MESSAGE", b"another")
    status, out, _ = cli("doctor --on host")
    assert (status, steps(out)[-1]) == (3, ("known answer", "FAILED"))
