"""serial:PORT, on a pseudo-terminal whose far end is the native service or a virtual board."""

import json
import os
import socket
import subprocess
import tty
from contextlib import ExitStack

import pytest

from tests.sim import native_service
from tests.sim.conversation import KEYS, SCHEME
from zqsig import DeviceError, open_device
from zqsig.link import serial_port
from zqsig.settings import Offload, Settings


class Terminal:
    """`port` is a link to it, with capitals in its name."""

    def __init__(self, folder, stack):
        self._stack = stack
        far, near = os.openpty()
        self.far = stack.enter_context(os.fdopen(far, "r+b", buffering=0))
        stack.callback(os.close, near)  # while it is open, the board sees no hang-up
        tty.setraw(near)
        self.port = folder / "ttyUSB0"
        self.port.symlink_to(os.ttyname(near))
        self.on = f"serial:{self.port}"

    def attach(self, *command, **options):
        self.board = subprocess.Popen(command, stdin=self.far, stdout=self.far, **options)
        self._stack.callback(self.switch_off)

    def switch_off(self):
        self.board.kill()
        self.board.wait()


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    for limit in ("GREETING_SECONDS", "REQUEST_SECONDS"):
        monkeypatch.setattr(serial_port, limit, native_service.HANG_SECONDS)
    with ExitStack() as stack:
        yield Terminal(tmp_path, stack)


@pytest.fixture
def native(terminal):
    terminal.attach(native_service.build())
    return terminal


def test_the_commands_work(native, cli, tmp_path):
    on = ("--on", f"Serial:{native.port}")
    message = tmp_path / "m"
    message.write_bytes(bytes(range(256)) * 200)  # with every byte that a terminal might act on
    case = {"set": SCHEME.name, "seed": "00" * 32}
    case |= {"pk": KEYS.public_key.hex(), "sk": KEYS.private_key.hex()}
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    assert cli("keygen --scheme ml-dsa-87 -o key.pem", *on)[0] == 0
    assert cli("pubkey key.pem -o pub.pem")[0] == 0
    assert cli("sign -k key.pem m", *on)[0] == 0
    assert cli("verify -k pub.pem m")[0] == 0
    assert cli("verify -k pub.pem m", *on)[0] == 0
    assert cli("verify -k pub.pem m --stream", *on)[0] == 0
    assert cli("verify -k pub.pem m --context other", *on)[0] == 1
    assert cli("kat cases.jsonl", *on)[:2] == (0, "1 passed, 0 failed\n")
    assert cli("doctor", *on)[0] == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("doctor --overlay fast", "loads its own logic"),
        ("keygen --scheme ml-dsa-44 -o k --accel ntt", "has no logic"),
        ("keygen --scheme ml-dsa-44 -o k --accel full", "has no logic"),
        ("bench --scheme ml-dsa-44", "does not time itself"),
        ("bench --ablation -o report", "does not time itself"),
        ("bench --area", "does not time itself"),
    ],
)
def test_what_does_not_apply_is_a_usage_error(native, cli, command, words):
    status, _, error = cli(command, "--on", native.on)
    assert (status, words in error) == (2, True)
    with open_device(native.on) as device:  # the port was let go
        assert device.settings.accel == "none"


def test_the_default_accel_waits_for_the_board():
    for options, has_logic, offload in [
        ({}, True, Offload.FULL),
        ({}, False, Offload.NONE),
        ({"variant": "prepared"}, True, Offload.FULL),
        ({"variant": "small"}, True, Offload.NONE),
        ({"accel": "none"}, True, Offload.NONE),
        ({"accel": "ntt"}, True, Offload.NTT),
    ]:
        assert Settings.parse("serial:COM3", **options).for_board(has_logic).offload == offload
    with pytest.raises(ValueError, match="name the port"):
        Settings.parse("serial:")


@pytest.mark.parametrize("on", ["host", "pynq", "sim-pynq", "serial:COM3"])
def test_only_a_virtual_board_has_a_flash_file(on, tmp_path):
    with pytest.raises(ValueError, match="only to sim-zynq, sim-m4, sim-m3"):
        open_device(on, flash=tmp_path / "flash")


def test_a_port_that_cannot_be_used(native, tmp_path):
    (tmp_path / "file").write_bytes(b"mine")
    for name, words in [("none", "No such file"), ("file", "not a serial port"), ("", "directory")]:
        with pytest.raises(DeviceError, match=f"cannot open .*{words}"):
            open_device(f"serial:{tmp_path / name}")
    assert (tmp_path / "file").read_bytes() == b"mine"
    with open_device(native.on) as device:
        with pytest.raises(DeviceError, match="another program is using it"):
            open_device(native.on)
        assert SCHEME.keygen(device, bytes(32)) == KEYS


def test_a_forked_child_does_not_keep_the_port(native):
    with open_device(native.on) as device:
        inherited = os.dup(device.link.stream._port.fileno())
    with os.fdopen(inherited), open_device(native.on) as device:
        assert SCHEME.keygen(device, bytes(32)) == KEYS


def test_a_port_without_a_board(terminal, monkeypatch):
    monkeypatch.setattr(serial_port, "GREETING_SECONDS", 0.1)
    for _ in range(2):
        with pytest.raises(DeviceError, match="did not answer"):
            open_device(terminal.on)


def test_a_board_that_is_reset_and_then_unplugged(native):
    with open_device(native.on) as device:
        native.switch_off()
        native.attach(native_service.build())
        assert SCHEME.keygen(device, bytes(32)) == KEYS
        native.switch_off()
        native.far.close()
        with pytest.raises(DeviceError, match="unplugged"):
            SCHEME.keygen(device, bytes(32))


def test_a_board_with_logic_uses_it_and_is_not_taken_for_another(terminal):
    with open_device("sim-zynq") as virtual:
        program, firmware, _, *settings = virtual.process.child.args
    near, far = socket.socketpair()
    with near, far:
        terminal.attach(program, firmware, str(far.fileno()), *settings, pass_fds=[far.fileno()])
        with open_device(terminal.on) as device:
            assert (device.settings.accel, device.settings.overlay) == ("full", None)
            assert SCHEME.keygen(device, bytes(32)) == KEYS
            terminal.switch_off()
            terminal.attach(native_service.build())
            with pytest.raises(DeviceError, match="not the one that was opened"):
                SCHEME.keygen(device, bytes(32))
