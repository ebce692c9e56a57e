import json
import subprocess
from pathlib import Path

from tests.sim.native_service import SERVICE
from zqsig.sim import model, toolchain

HERE = Path(__file__).parent


def survive(*arguments):
    sources = [HERE / f"{name}.c" for name in ("power_cuts", "life", "nor_flash")]
    sources += [SERVICE / "crc.c", *sorted(SERVICE.glob("vault/*.c")), *model.library_sources()]
    build = toolchain.Compilation("gcc", ["-O2"], [SERVICE, *model.library_includes()], sources)
    program = toolchain.link("power-cuts", "gcc", [build], [])
    result = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    return json.loads(result.stdout)


def test_every_power_cut_is_survived(full):
    counts = survive(*["--full"] * full)
    print(counts)
    assert counts["steps"] == 18
    assert counts["erases"] >= 2, "the life must fill each sector"
    assert counts["cuts"] == 7 * counts["operations"] > 3000
    assert counts["second_cuts"] > 3000
