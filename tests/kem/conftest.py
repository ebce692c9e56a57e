import pytest

from tests.armv7m.conftest import byte_core, chance, core
from tests.package.conftest import cli
from zqsig.host import HostDevice

__all__ = ["byte_core", "chance", "cli", "core"]


@pytest.fixture
def host():
    with HostDevice() as device:
        yield device
