"""The pragmas that Vitis HLS needs and the flow does not. Nobody has run it on these kernels."""

import re

import pytest

from scripts.hlsflow import frontend
from tests.hls import bench
from tests.hls.builds import BUILDS

ONE_OF_EACH = {build.name: build for build in BUILDS.values()}


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_the_top_function_alone_has_the_pragmas_of_its_ports(name):
    build = ONE_OF_EACH[name]
    text = frontend.preprocess(build.source, build.flags)
    helpers, _, top = text.rpartition(f"void zq_{name}(")
    expected = {"INTERFACE mode=ap_ctrl_none port=return", "PIPELINE II=1 style=flp"}
    for port, *_ in bench.streams(build.verilog):
        expected |= {
            f"INTERFACE mode=ap_fifo port={port}",
            f"AGGREGATE variable={port} compact=bit",
        }
    assert len(expected) >= 6
    assert set(re.findall(r"#pragma HLS ((?:INTERFACE|PIPELINE|AGGREGATE) .*)", top)) == expected
    assert not re.search(r"#pragma HLS INTERFACE", helpers, re.IGNORECASE)


@pytest.mark.parametrize("name", BUILDS)
def test_every_static_array_is_partitioned(name):
    build = BUILDS[name]
    text = frontend.preprocess(build.source, build.flags)
    named = re.findall(r"#pragma HLS ARRAY_PARTITION variable=(\S+) type=complete", text)
    partitioned = tuple(variable.replace(".", "_").strip("_") for variable in named)
    elements = (re.match(r"[cs]\d+_(\w+?)_+\d", each) for each in bench.registers(build.verilog))
    arrays = {element[1] for element in elements if element}
    assert [array for array in arrays if not array.endswith(partitioned)] == []
