import numpy as np
import pytest

from tests.bliss.native import load


@pytest.fixture(scope="session")
def library():
    return load()


@pytest.fixture
def rng():
    return np.random.default_rng(12289)
