import numpy as np
import pytest

from tests.bliss.native import Builder


@pytest.fixture(scope="session")
def builder(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("bliss"))


@pytest.fixture(scope="session")
def library(builder):
    return builder.link()


@pytest.fixture
def rng():
    return np.random.default_rng(12289)
