"""A wrong type is a TypeError in the settings, the notebooks' helpers and the overlay."""

import numpy as np
import pytest

from zqsig import lab
from zqsig.bench import streams
from zqsig.overlay import command, open_overlay
from zqsig.settings import Settings

CALLS = [
    "Settings.parse(3)",
    "Settings.parse(None)",
    "Settings.parse('sim-zynq', ['ntt'])",
    "Settings.parse('sim-zynq', b'ntt')",
    "Settings.parse('sim-zynq', 0)",
    "Settings.parse(variant=True)",
    "Settings.parse('sim-zynq', overlay=1)",
    "Settings.parse(flash=3)",
    "Settings.parse('sim-m4', flash=b'file')",
    "lab.pack_mod_q(np.zeros(256))",
    "lab.pack_mod_q('text')",
    "lab.pack_mod_q(None)",
    "lab.unpack_mod_q('text')",
    "lab.unpack_mod_q([0] * 768)",
    "lab.sample(None, 1)",
    "lab.sample('cdt', 1.0)",
    "lab.sample('cdt', True)",
    "lab.sampler_costs(runs=1.5)",
    "lab.sampler_costs(on=0)",
    "lab.plot_histograms([1, 2])",
    "lab.plot_histograms({'name': 'text'})",
    "lab.plot_sampler_costs([1])",
    "lab.plot_sampler_costs(None)",
    "lab.plot_counters({}, 'title')",
    "lab.plot_counters(logic.take_counters(), 3)",
    "lab.timeline(44)",
    "lab.timeline(run='0')",
    "lab.timeline(overlay=1)",
    "streams.compare(0)",
    "streams.compare(runs='1')",
    "streams.table(None)",
    "streams.plot_costs([{}])",
    "streams.plot_links('rows')",
    "open_overlay(3)",
    "open_overlay(poll='no')",
    "open_overlay(bitstream=3)",
    "command(3)",
    "command('load', words=1.0)",
    "command('load', words=True)",
    "logic.ntt('text')",
    "logic.multiply(np.zeros(256), np.zeros(256))",
    "logic.shake128('text', 1)",
    "logic.shake128(b'', True)",
    "logic.shake256(b'', 1.0)",
    "logic.gauss(1.0)",
    "logic.gauss(True)",
    "logic.gauss(1, seed='text')",
    "logic.run(b'')",
    "logic.run('')",
    "logic.run({command('finish')})",
    "logic.run({command('finish'): 0})",
    "logic.run([True])",
    "logic.run([], timeout='1')",
    "logic.run([], timeout=True)",
]


@pytest.fixture(scope="module")
def names():
    with open_overlay() as logic:
        used = {"np": np, "lab": lab, "streams": streams, "Settings": Settings, "command": command}
        yield used | {"open_overlay": open_overlay, "logic": logic}


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_type_is_a_type_error(names, call):
    with pytest.raises(TypeError, match=r"must be|os.PathLike"):
        eval(call, names)
