"""The project's kernels: C++ against plain models, and the committed Verilog against the C++."""

import re

import pytest

from scripts.hlsflow.flow import kernels
from tests.hls import bench
from tests.hls.builds import BUILDS


def test_the_kernels_are_found():
    assert {build.name for build in BUILDS.values()} == set(kernels())
    assert set(BUILDS) >= {"ntt-lanes2", "ntt-lanes8", "sponge", "xof", "bernoulli"}


def make_testbench(build, folder, optimise="-O0"):
    return bench.build_testbench(build.source, build.testbench, build.flags, folder, optimise)


@pytest.fixture(scope="module", params=BUILDS)
def kernel(request, tmp_path_factory):
    """Its build, and its testbench."""
    build = BUILDS[request.param]
    return build, make_testbench(build, tmp_path_factory.mktemp(build.name))


def test_the_model(kernel):
    bench.simulate(kernel[1])


def test_the_verilog(kernel):
    build, testbench = kernel
    trace = testbench.with_name("trace.txt")
    if not trace.exists():
        bench.simulate(testbench)
    bench.check_replay(build.verilog, trace, build.wipe_cycles, build.drain_cycles)


def test_rounding_of_every_coefficient(tmp_path):
    bench.simulate(make_testbench(BUILDS["round-lanes8"], tmp_path, "-O2"), "--exhaustive")


@pytest.mark.parametrize("name", BUILDS)
def test_reset_reaches_all_control_and_no_data(name):
    """Data is the statics s, the pipeline's registers p and the RAMs m."""
    verilog = BUILDS[name].verilog
    module = verilog.partition("endmodule")[0]
    blocks = re.findall(r"always @.*?(?=\n  \S|\Z)", module, re.DOTALL)
    reset, others = set(), set()
    for block in blocks:
        written = re.findall(r"(\w+)(?:\[.*\])? <=", block)
        (reset if re.search(r"\brst\b", block) else others).update(written)
    assert reset | others == set(bench.registers(verilog))
    assert [n for n in reset if not re.fullmatch(r"c\d+_.*|(valid|early|turn)\d+", n)] == []
    assert [n for n in others if re.fullmatch(r"c\d+_.*|valid\d+", n)] == []
    assert not re.search(
        r"\brst\b", "".join(re.findall(r"(?:assign |wire .* = |\.\w+\().*", module))
    )
