import pytest

import zqsig
from zqsig.cli import main

HOST = [{}, {"variant": "portable"}, {"variant": "prepared"}]
ZYNQ = [
    {"on": "sim-zynq", "overlay": overlay, **choice}
    for overlay in ("fast", "compact")
    for choice in (
        *({"accel": accel} for accel in ("none", "ntt", "keccak", "ntt,keccak", "full")),
        {"variant": "prepared"},
    )
]


@pytest.fixture(
    scope="session", params=HOST + ZYNQ, ids=lambda options: "-".join(options.values()) or "host"
)
def device(request):
    """Every device, under every setting."""
    with zqsig.open_device(**request.param) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command in an empty folder, and returns (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        status = main([*command.split(), *map(str, more)])
        return (status, *capfd.readouterr())

    return run
