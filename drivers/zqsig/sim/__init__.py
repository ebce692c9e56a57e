"""The virtual boards."""

from zqsig.device.base import Device
from zqsig.settings import Settings


def open_device(settings: Settings) -> Device:
    from zqsig.sim.zynq import VirtualZynq  # here, so that the build helpers load on their own

    return VirtualZynq(settings)
