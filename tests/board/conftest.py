import pytest

from zqsig.overlay import open_overlay


@pytest.fixture(scope="session")
def shared_overlay():
    with open_overlay("sim-pynq") as opened:
        yield opened


@pytest.fixture
def overlay(shared_overlay):
    """Shared between tests, so that what one leaves behind meets the next."""
    yield shared_overlay
    assert shared_overlay.pynq.device.violation() is None
