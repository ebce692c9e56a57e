"""The project's kernels: C++ against plain models, and the committed Verilog against the C++."""

import pytest

from scripts.hlsflow.flow import GENERATED, contents, kernels, overlays
from tests.hls import bench

KERNELS = kernels()


def sources(name):
    return [KERNELS[name], KERNELS[name].with_name(f"{name}_tb.cpp")]


def test_the_kernels_are_found():
    assert set(KERNELS) >= {"ntt", "mac", "sponge", "xof", "decode", "ball", "round", "pack"}


def distinct_builds():
    """Each (kernel, overlay), but only once for a kernel that ignores the overlay's parameters."""
    builds = {}
    for overlay, names in contents().items():
        for name in names:
            file = GENERATED / overlay / f"{name}.v"
            body = file.read_text().partition("\n")[2] if file.exists() else file
            builds.setdefault(body, (name, overlay))
    return list(builds.values())


@pytest.fixture(scope="module", params=distinct_builds(), ids="-".join)
def kernel(request, tmp_path_factory):
    """Its testbench, and its Verilog."""
    name, overlay = request.param
    folder = tmp_path_factory.mktemp(name)
    testbench = bench.build_testbench(sources(name), overlays()[overlay], folder)
    return testbench, (GENERATED / overlay / f"{name}.v").read_text()


def test_the_model(kernel):
    bench.simulate(kernel[0])


def test_the_verilog(kernel):
    testbench, verilog = kernel
    trace = testbench.with_name("trace.txt")
    bench.check_replay(verilog, trace if trace.exists() else bench.simulate(testbench))


def test_rounding_of_every_coefficient(tmp_path):
    testbench = bench.build_testbench(sources("round"), overlays()["fast"], tmp_path, "-O2")
    bench.simulate(testbench, "--exhaustive")
