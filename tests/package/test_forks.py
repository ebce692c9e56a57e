"""A device in a forked child works or raises at once, and never harms its parent's."""

import gc
import os
import signal
import threading

import pytest

from zqsig import DeviceError, PrivateKey, open_device

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
SIGNATURE = KEY.sign(b"genuine")
HANG_SECONDS = 60
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def in_child(function):
    """Whether it returns there."""
    if (child := os.fork()) == 0:
        try:
            signal.alarm(HANG_SECONDS)
            function()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def use(device):
    KEY.public_key().verify(SIGNATURE, b"genuine", device=device)


@pytest.mark.parametrize("on", ["sim-m4", "sim-pynq"])
def test_a_child_is_refused_and_leaves_the_device_to_its_parent(on):
    def child():
        with pytest.raises(DeviceError, match="opened by another process"):
            use(devices[0])
        devices.pop().close()
        gc.collect()

    devices = [open_device(on, variant="prepared")]
    try:
        use(devices[0])
        assert in_child(child)
        use(devices[0])
    finally:
        devices[0].close()


def test_the_host_device_works_in_a_child():
    with open_device() as device:
        assert in_child(lambda: use(device))


@pytest.mark.parametrize("on", ["host", "sim-m4"])
def test_a_child_does_not_wait_for_a_thread_that_it_lacks(on):
    inside, forked = threading.Event(), threading.Event()

    def hold():
        with device.turn():
            inside.set()
            forked.wait(2 * HANG_SECONDS)

    def child():
        with pytest.raises(DeviceError, match="another"):
            use(device)
        device.close()

    with open_device(on) as device:
        holder = threading.Thread(target=hold)
        holder.start()
        inside.wait()
        try:
            assert in_child(child)
        finally:
            forked.set()
            holder.join()
