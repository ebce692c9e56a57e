import numpy as np
import pytest

from tests.armv7m.machine import machine


@pytest.fixture(params=["m4", "m3"])
def core(request):
    return machine(request.param)


@pytest.fixture(params=["m4", "m3", "m3 -mno-unaligned-access"])
def byte_core(request):
    """For routines that take byte strings, which one build moves a byte at a time."""
    return machine(*request.param.split())


@pytest.fixture
def chance():
    return np.random.default_rng(204)
