"""A product's own tasks beside the service."""

import re
import struct
from pathlib import Path

from scripts import firmware
from tests.firmware.running import eventually, virtual_board
from zqsig import PrivateKey, Token, Vault
from zqsig.toolchain.firmware import build_firmware

HERE = Path(__file__).parent
SIGNERS, ROUNDS = 3, 2


def key(number):
    return PrivateKey.from_seed_bytes("ml-dsa-44", bytes([number]) + bytes(31))


def test_tasks_take_turns_at_the_logic_and_sleep_while_it_works():
    elf = build_firmware(beside=[HERE / "sharing_tasks.c"])
    with virtual_board("zynq", elf) as device:

        def tally():
            return struct.unpack("<5I", device.read_symbol("tally"))

        eventually(lambda: tally()[0] == SIGNERS * ROUNDS)
        _, contended, intruded, slept, slept_idle = tally()
        signatures = device.read_symbol("signatures")
    assert contended >= SIGNERS - 1
    assert (intruded, slept, slept_idle) == (0, SIGNERS * ROUNDS, 0)
    assert signatures == b"".join(
        key(signer).sign(bytes([turn]), deterministic=True)
        for signer in range(SIGNERS)
        for turn in range(ROUNDS)
    )


def build(source, folder):
    (folder / "product.c").write_text(source)
    words = ["--chips=stm32f207", f"--application={folder / 'product.c'}", f"--output={folder}"]
    return firmware.main(words)


def test_the_manuals_task_follows_its_feature(tmp_path):
    manual = (HERE.parents[1] / "docs" / "guide-product.md").read_text()
    assert build(re.search(r"```c\n(.*?)```", manual, re.S)[1], tmp_path) == 0
    with virtual_board("stm32f207", tmp_path / "stm32f207.elf") as device:
        vault = Vault(device)
        identity = vault.provision()
        vault.import_key(0, key(0).public_key(), "activation")
        assert device.read_symbol("seats_may_heat") == b"\0"
        vault.apply(Token.activate(key(0), identity, 1, [3]))
        eventually(lambda: device.read_symbol("seats_may_heat") == b"\1")


def test_an_application_must_leave_room_for_the_service(tmp_path, capsys):
    source = "volatile char data[70000];\nvoid zqsig_application_start(void) { data[0] = 1; }\n"
    assert build(source, tmp_path) == 1
    assert "less than 40 KiB for the service" in capsys.readouterr().err
