import ctypes
from pathlib import Path

import numpy as np
import pytest

from zqsig import _ffi
from zqsig.core.native import ffi, lib

_LIBRARY = ctypes.CDLL(str(Path(_ffi.__file__).with_name("libzqsig.so")))


@pytest.fixture(scope="session")
def avx2():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if not {"avx2", "bmi1", "bmi2"} <= flags:
        pytest.skip("this processor has no AVX2")


@pytest.fixture(params=["portable", "avx2"])
def path(request):
    if request.param == "avx2":
        request.getfixturevalue("avx2")
    return request.param


@pytest.fixture
def step(path):
    """Calls a step of backend.h by name, on arrays, bytes and numbers. Gives any faults."""

    def argument(value):
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return ctypes.c_size_t(value) if isinstance(value, int) else value

    def call(name, *arguments):
        function = getattr(_LIBRARY, f"zq_glp_{name}{'_avx2' if path == 'avx2' else ''}")
        return function(*map(argument, arguments))

    return call


@pytest.fixture
def glp(path):
    """A zqsig_glp."""
    workspace = ffi.new("uint64_t[]", 2048)
    variant = lib.ZQSIG_GLP_PORTABLE if path == "portable" else lib.ZQSIG_GLP_DEFAULT
    yield ffi.new("zqsig_glp *", [variant, workspace, ffi.sizeof(workspace)])
