"""The wheel, built from the source archive and used outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from scikit_build_core.build import build_sdist

ROOT = Path(__file__).parents[2]
USE = """
import zqsig
from zqsig._sources import source_root
key = zqsig.PrivateKey.generate("ml-dsa-44")
key.public_key().verify(key.sign(b"message"), b"message")
print(source_root())
"""


def test_the_wheel_signs_and_carries_what_a_virtual_board_needs(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    archive = tmp_path / build_sdist(str(tmp_path))
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-index", "--no-cache-dir"]
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", "-w", tmp_path, archive], check=True)
    (wheel,) = tmp_path.glob("zqsig-*-py3-none-*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)

    # -S leaves out the editable install's import hook; the dependencies are still on the path.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", USE], cwd=tmp_path, env={"PYTHONPATH": path}, text=True
    )
    carried = Path(output.strip())
    assert carried.is_relative_to(site.resolve())
    folders = ["ps-firmware", "overlay/rtl", "overlay/generated", "drivers/accel", "drivers/sim"]
    needed = [file for name in folders for file in Path(name).rglob("*") if file.is_file()]
    assert len(needed) > 100
    assert [file for file in needed if not (carried / file).is_file()] == []
    assert (site / "zqsig" / "bench" / "area.json").is_file()
