"""The committed figures belong to the committed Verilog."""

import pytest

from scripts.common.overlays import OVERLAYS
from scripts.synth import record, sources
from zqsig.bench.area import area_records


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_record_is_fresh(overlay):
    assert record.stale(record.load().get(overlay, {}), sources.of_overlay(overlay)) == []


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_package_has_every_figure(overlay):
    records = area_records(overlay)
    assert {entry["basis"] for entry in records} == {"synthesised"}
    for block in ["overlay", *sources.kernels(sources.of_overlay(overlay))]:
        metrics = {entry["metric"] for entry in records if entry["op"] == block}
        assert metrics >= {"lut", "ff", "dsp", "bram36", "logic_ns"}, block


def test_an_unknown_overlay_is_refused():
    with pytest.raises(ValueError, match="no area is recorded for the overlay 'huge'"):
        area_records("huge")


def test_a_kernel_needs_only_its_own_file():
    """Each has an instance named like one of the overlay's modules."""
    files = sources.of_overlay("fast")
    kernels = sources.kernels(files)
    assert len(kernels) == 12
    for kernel in kernels:
        assert list(sources.needed_by(kernel, files)) == [kernel.removeprefix("zq_") + ".v"]
    assert sources.needed_by(sources.TOP, files) == files
