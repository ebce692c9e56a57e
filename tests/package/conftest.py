import pytest

import zqsig
from zqsig.settings import OVERLAYS

HOST = [{}, *({"variant": variant} for variant in ("portable", "prepared", "small"))]
ZYNQ = [
    {"on": "sim-zynq", "overlay": overlay, **choice}
    for overlay in OVERLAYS
    for choice in (
        *({"accel": accel} for accel in ("none", "ntt", "keccak", "ntt,keccak", "full")),
        {"variant": "prepared"},
    )
]
# The other variants do not all fit: tests/cores has them.
CORTEX_M = [
    {"on": on, **choice} for on in ("sim-m4", "sim-m3") for choice in ({}, {"variant": "small"})
]
PYNQ = [{"on": "sim-pynq"}]


def is_call_by_call(options):
    return options.get("accel", "full") != "full"


def pytest_generate_tests(metafunc):
    """A test that takes `device` runs on every device, under every setting.

    Short of `full`, the virtual Zynq runs the host's C, and slowly. So it gets the tests marked
    `thorough` only with --full.
    """
    if "device" in metafunc.fixturenames:
        spared = (
            metafunc.definition.get_closest_marker("thorough") and not metafunc.config.option.full
        )
        chosen = (
            HOST
            + CORTEX_M
            + PYNQ
            + [options for options in ZYNQ if not (spared and is_call_by_call(options))]
        )
        names = ["-".join(options.values()) or "host" for options in chosen]
        metafunc.parametrize("device", chosen, ids=names, indirect=True)


@pytest.fixture(scope="module")
def opened_devices():
    devices = {}
    yield devices
    for device in devices.values():
        device.close()


@pytest.fixture
def device(request, opened_devices):
    """Shared between tests, so that what one operation leaves behind meets the next."""
    key = tuple(request.param.items())
    if key not in opened_devices:
        opened_devices[key] = zqsig.open_device(**request.param)
    return opened_devices[key]
