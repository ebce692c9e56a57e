"""Placing and routing, on a design of two units."""

import argparse
import json

import pytest

from scripts.synth import __main__ as command
from scripts.synth import routing, sources
from scripts.synth.tools import Stopped, Workshop
from zqsig.bench import area

DESIGN = {
    "zqsig_overlay.sv": """
        module counter #(parameter int WIDTH = 1) (input logic clk, en, output logic top);
          logic [WIDTH-1:0] count;
          always_ff @(posedge clk) if (en) count <= count + 1;
          assign top = count[WIDTH-1];
        endmodule
        module zqsig_overlay (input logic clk, en, output logic slow, quick);
          counter #(96) long_one (.top(slow), .*);
          counter #(4) short_one (.top(quick), .*);
        endmodule"""
}


def test_a_stopped_route_keeps_its_placement_and_a_finished_one_adds_its_period(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(area, "RECORD", tmp_path / "area.json")
    monkeypatch.setattr(sources, "of_overlay", lambda name: DESIGN)
    area.RECORD.write_text("{}")

    def route(minutes):
        options = argparse.Namespace(
            depth=1, seed=1, density=0.5, router="router2", minutes=minutes
        )
        command.route_block(Workshop(cache=tmp_path), "small", "overlay", options)

    def recorded():
        return json.loads(area.RECORD.read_text())["small"]["ecp5"]["blocks"]["overlay"]

    with pytest.raises(Stopped, match="routing was stopped"):
        route(minutes=1e-6)
    assert list(recorded()) == ["ecp5_placed_ns"]
    capsys.readouterr()

    route(minutes=30)
    placed, routed = capsys.readouterr().out.split("routed on an ECP5")
    for text, metric in ((placed, "ecp5_placed_ns"), (routed, "ecp5_path_ns")):
        worst = next(line for line in text.splitlines() if " -> " in line)
        assert float(worst.split()[0]) == pytest.approx(recorded()[metric], abs=0.02)
        assert "long_one." in worst and "\nshort_one: 0 of" in text


def test_congestion_is_told_by_unit(tmp_path):
    passes = ["iter=1 wires=90 overused=50 overuse=60", "iter=2 wires=95 overused=7 overuse=8"]
    (tmp_path / "nextpnr.log").write_text("\n".join(passes))
    nets = "inner.a.x[3],1\ninner.a.ram.0.0_DOB10,1\ninner.b.y_LUT4_Z_B[0],2\ninner.b.z,4\n"
    (tmp_path / "heat_congestion_by_net_2.csv").write_text(nets)
    stop = routing.congestion(tmp_path, 2)
    assert (stop.overused, stop.congestion) == (7, {"b": 0.75, "a": 0.25})
