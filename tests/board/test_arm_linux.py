"""The package's C, cross-built by its own CMake file for a board's Linux, under qemu-arm."""

import mmap
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import builds
from tests.support.harness import cases_in, run
from tests.support.paths import ROOT
from zqsig import DeviceError, InvalidSignature, PrivateKey
from zqsig.core.native import ffi, lib
from zqsig.device.base import Device
from zqsig.overlay.simulated import model_of
from zqsig.protocol import Reply
from zqsig.settings import Settings

COMPILER = "arm-linux-gnueabihf-gcc"
FLAGS = ["-O2", "-mcpu=cortex-a9", "-mfpu=neon", "-Werror"]
QEMU = ["qemu-arm", "-cpu", "cortex-a9", "-L", "/usr/arm-linux-gnueabihf"]
ADDRESS = 0x1F00_0000
READ, WRITE, SLEEP, TIME, REQUEST, REPLY = range(6)

pytestmark = pytest.mark.filterwarnings("ignore:BLISS is a research")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    choices = {"SYSTEM_NAME": "Linux", "SYSTEM_PROCESSOR": "armv7l", "C_COMPILER": COMPILER}
    choices["C_FLAGS"] = " ".join(FLAGS)
    options = [f"-DCMAKE_{name}={value}" for name, value in choices.items()]
    options.append(f"-DPython_EXECUTABLE={sys.executable}")
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def program(built):
    sources = [Path(__file__).with_name("arm_driver.c"), built / "libzqsig.so"]
    include = f"-I{ROOT / 'ps-firmware/include'}"
    subprocess.run([COMPILER, *FLAGS, include, *sources, "-o", built / "driver"], check=True)
    return built / "driver"


class ArmDevice(Device):
    """Carries requests to arm_driver.c, and its register accesses to the overlay's model."""

    def __init__(self, program, accel, poll=False):
        super().__init__(Settings.parse("sim-pynq", accel), 0xFFFF)
        path = program.with_name("dma")
        path.write_bytes(bytes(lib.ZQ_IP_DMA_BYTES))
        with path.open("r+b") as file:
            self.memory = ffi.from_buffer(mmap.mmap(file.fileno(), 0))
        self.model = model_of("fast")
        self.fabric = self.model.zq_fabric_create(self.memory, ADDRESS, len(self.memory))
        self.wires = self.model.zq_fabric_wires(self.fabric)
        arguments = [path, *(str(int(n)) for n in (ADDRESS, self.settings.offload, poll))]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([*QEMU, program, *arguments], **pipes)

    def answer(self, word, data=b""):
        self.process.stdin.write(struct.pack("<I", word) + data)
        self.process.stdin.flush()

    def serve(self, until):
        wires = self.wires
        calls = {READ: (wires.read, 1), WRITE: (wires.write, 2), SLEEP: (wires.sleep, 1)}
        calls[TIME] = (wires.microseconds, 0)
        while question := self.process.stdout.read(12):
            what, *values = struct.unpack("<3I", question)
            if what == until:
                return values[0]
            function, count = calls[what]
            self.answer(function(wires.context, *values[:count]) or 0)
        return None

    def _exchange(self, kind, payload):
        self.serve(REQUEST)
        self.answer(kind << 16 | len(payload), payload)
        length = self.serve(REPLY)
        self.answer(0)
        return Reply(self.process.stdout.read(length))

    def _disconnect(self):
        with self.process:
            self.serve(REQUEST)
            self.answer(0)
            self.serve(None)
        assert self.model.zq_fabric_violation(self.fabric) == ffi.NULL
        self.model.zq_fabric_destroy(self.fabric)
        assert self.process.returncode == 0


def check_against_the_host(device, scheme):
    key = PrivateKey.from_seed_bytes(scheme, bytes(32), device=device)
    assert key.private_bytes() == PrivateKey.from_seed_bytes(scheme, bytes(32)).private_bytes()
    signature = key.sign(b"m", deterministic=True, device=device)
    assert signature == key.sign(b"m", deterministic=True)
    key.public_key().verify(signature, b"m", device=device)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, b"n", device=device)


@pytest.mark.parametrize("scheme", ["ml-dsa-65", "bliss-i"])
@pytest.mark.parametrize(("accel", "poll"), [("none", 0), ("ntt", 0), ("full", 0), ("full", 1)])
def test_the_driver_gives_the_bytes_of_the_host(program, scheme, accel, poll):
    with ArmDevice(program, accel, poll) as device:
        check_against_the_host(device, scheme)


def test_the_driver_times_out_and_recovers(program):
    with ArmDevice(program, "full") as device:
        check_against_the_host(device, "ml-dsa-44")
        device.model.zq_fabric_set_defect(device.fabric, lib.ZQ_DEFECT_NO_INTERRUPT)
        with pytest.raises(DeviceError, match="in time"):
            check_against_the_host(device, "ml-dsa-44")
        device.model.zq_fabric_set_defect(device.fabric, lib.ZQ_DEFECT_NONE)
        check_against_the_host(device, "ml-dsa-44")


def test_the_librarys_own_cases(full, subtests):
    if not full:
        pytest.skip("slow to emulate: run with --full")
    tests = builds.program("library_cases", builds.plain(" ".join([COMPILER, *FLAGS]), "MLDSA"))
    cases = cases_in(*(ROOT / "tests" / "library").glob("*_cases.c"))
    assert len(cases) >= 45
    for case in sorted(cases):
        with subtests.test(case):
            run(*QEMU, tests, case)
