import pytest

from tests.armv7m.fixtures import byte_core, chance, core
from zqsig.device.host import HostDevice

__all__ = ["byte_core", "chance", "core"]


@pytest.fixture
def host():
    with HostDevice() as device:
        yield device
