"""The check of the firmware's layers sees what is planted. `make lint` runs it on the real ones."""

import shutil

import pytest

from scripts.layers import Layers
from tests.support.paths import ROOT
from zqsig.toolchain import freertos


@pytest.fixture
def firmware(tmp_path):
    for folder in ("ps-firmware", "drivers/accel"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "overlay").symlink_to(ROOT / "overlay")
    return tmp_path.resolve() / "ps-firmware"


def test_an_include_against_the_layers_is_named(firmware):
    planted = {
        "storage/new.c": "vault/vault.h",
        "link/new.c": "../service/service.h",
        "protocol/new.h": "board.h",
        "boards/common/new.c": "task.h",
        "vault/new.c": "mldsa/params.h",
        "crypto/glp/new.c": "mldsa/params.h",
        "crypto/common/new.h": "accel/job.h",
        "crypto/mldsa/portable_new.c": "mldsa/tuned.h",
        "crypto/mldsa/new.h": "mldsa/logic.h",
    }
    for name, header in planted.items():
        (firmware / name).write_text(f'#include <string.h>\n#if 0\n#include "{header}"\n#endif\n')
    (firmware / "stray.c").touch()
    assert set(Layers(firmware, freertos.kernel()).check_includes()) == {
        "stray.c is in no layer",
        *(f"{name} may not include {header}" for name, header in planted.items()),
    }


def test_a_call_upwards_is_named_unless_an_interface_declares_it(firmware):
    upwards = {"zq_serve": "U", "zq_turn_begin": "U"}
    symbols = {
        firmware / "apps/service/serve.c": {"zq_serve": "T"},
        firmware / "rtos/rtos.c": {"zq_turn_begin": "T"},
        firmware / "service/service.c": upwards,
        firmware / "protocol/crc.c": {"zq_turn_begin": "U"},
    }
    assert list(Layers(firmware, freertos.kernel()).check_symbols(symbols)) == [
        "service/service.c may not use zq_serve of apps/service/serve.c",
        "protocol/crc.c may not use zq_turn_begin of rtos/rtos.c",
    ]


def test_a_circle_in_the_rules_is_refused(firmware):
    rules = firmware / "layers.toml"
    rules.write_text(rules.read_text().replace('"hal" = [', '"hal" = ["vault", '))
    with pytest.raises(ValueError, match="circle: hal > vault > storage > hal"):
        Layers(firmware, freertos.kernel())
