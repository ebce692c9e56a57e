"""The proofs of the AXI-Lite port and the DMA master, and that they can fail."""

import pytest

from tests.formal import sby

COVERS = {"axi_lite_port": 4, "axi_reader": 6, "axi_writer": 7}

# name: (block, file, good text, faulty text)
FAULTS = {
    "partial write goes through": (
        "axi_lite_port",
        "axi_lite_port.sv",
        "write_waiting && &s_axi_wstrb",
        "write_waiting && |s_axi_wstrb",
    ),
    "stalled read pulses again": (
        "axi_lite_port",
        "axi_lite_port.sv",
        "read = s_axi_arvalid && s_axi_arready",
        "read = s_axi_arvalid && !fetching",
    ),
    "abort withdraws an address": (
        "axi_reader",
        "axi_bursts.sv",
        "stalled <= burst_valid && !burst_ready",
        "stalled <= burst_valid && !burst_ready && !abort",
    ),
    "aborted words are delivered": (
        "axi_reader",
        "axi_reader.sv",
        "bad_response || discard",
        "bad_response",
    ),
    "one word beyond the range": ("axi_writer", "axi_bursts.sv", "[6:3]) - 14'd1", "[6:3])"),
    "filler beats write": (
        "axi_writer",
        "axi_writer.sv",
        "{8{writes}}",
        "{8{writes || m_axi_wlast}}",
    ),
    "failed request is done": ("axi_writer", "axi_writer.sv", " && !bad_response &&", " &&"),
}


@pytest.fixture
def script(tmp_path):
    sby.copy_sources(tmp_path, "overlay/rtl", "overlay/formal")
    return tmp_path / "overlay/formal/axi.sby"


@pytest.mark.parametrize("block", COVERS)
def test_rules_hold_for_ever(script, block):
    verdict, log = sby.run(script, f"{block}_prove")
    assert verdict == "PASS", log
    assert "successful proof by k-induction" in log


@pytest.mark.parametrize("block", COVERS)
def test_assumptions_allow_traffic(script, block):
    verdict, log = sby.run(script, f"{block}_cover")
    assert verdict == "PASS", log
    assert log.count("Reached cover statement") == COVERS[block]


@pytest.mark.parametrize("fault", FAULTS)
def test_planted_fault_breaks_a_rule(script, tmp_path, fault):
    block, file, good, bad = FAULTS[fault]
    sby.plant(tmp_path / "overlay/rtl" / file, good, bad)
    verdict, log = sby.run(script, f"{block}_bmc")
    assert verdict == "FAIL", log
    assert "Assert failed" in log
