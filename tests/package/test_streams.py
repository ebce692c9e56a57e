"""Standard streams that are closed, full or broken, and Ctrl-C while the command starts."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.package.reference import SEED
from zqsig import PrivateKey

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
FAULTS = ["closed", "full", "broken"]
VERIFY = "verify -k pub file"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("key").write_bytes(KEY.private_bytes())
    Path("stray").write_bytes(KEY.private_bytes("der") + b"\n")  # read with a warning
    Path("pub").write_bytes(KEY.public_key().public_bytes())
    Path("file").write_bytes(b"message")
    Path("file.sig").write_bytes(KEY.sign(b"message", deterministic=True))


def run(command, descriptor, fault, module="zqsig"):
    def spoil():
        if fault == "closed":
            os.close(descriptor)
        elif fault == "full":
            os.dup2(os.open("/dev/full", os.O_WRONLY), descriptor)
        else:
            reader, writer = os.pipe()
            os.close(reader)
            os.dup2(writer, descriptor)

    program = [sys.executable, "-m", module, *command.split()]
    done = subprocess.run(program, capture_output=True, preexec_fn=spoil)
    return done.returncode, done.stdout, done.stderr.decode()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_message_that_is_lost_changes_neither_output_nor_status(fault):
    signed = run("sign -k stray file --deterministic -o -", 2, fault)
    assert signed == (0, Path("file.sig").read_bytes(), "")
    assert run("verify -k absent file", 2, fault) == (2, b"", "")


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("command", [VERIFY, "pubkey key --format der", "--help"])
def test_output_that_is_lost_is_one_line_and_status_2(command, fault):
    reason = {"closed": "it is closed", "full": "No space left on device", "broken": "Broken pipe"}
    assert run(command, 1, fault) == (2, b"", f"zqsig: standard output: {reason[fault]}\n")


def test_a_command_that_prints_nothing_needs_no_standard_output():
    assert run("sign -k key file -o out", 1, "closed")[0] == 0
    assert run(f"{VERIFY} --sig pub", 1, "closed")[0] == 1


@pytest.mark.parametrize("fault", ["closed", "full"])
def test_standard_output_by_its_path_fails_too(fault):
    status, _, error = run("pubkey key -o /dev/stdout", 1, fault)
    assert (status, error.count("\n")) == (2, 1)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_closed_input_is_not_an_empty_message(name):
    status, _, error = run(f"sign -k key {name} -o out", 0, "closed")
    assert (status, error.count("\n")) == (2, 1) and not Path("out").exists()


@pytest.mark.parametrize(
    ("module", "command"),
    [("zqsig.sim.bare", "m3 absent.c --input absent"), ("zqsig.sim.qemu", "zynq --image absent")],
)
def test_the_simulators_programs_keep_messages_out_of_their_output(module, command):
    status, out, _ = run(command, 2, "closed", module)
    assert status > 1 and out == b""


def test_a_short_write_is_not_taken_for_the_whole():
    script = """if True:
        import resource, sys, zqsig.cli
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        sys.exit(zqsig.cli.main(["pubkey", "key"]))
    """
    with Path("out").open("wb") as out:
        done = subprocess.run([sys.executable, "-Buc", script], stdout=out, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"zqsig: standard output: File too large\n")


@pytest.mark.parametrize("module", ["typer", "cffi", "zqsig.errors", "zqsig.cli.app"])
def test_ctrl_c_during_an_import_is_quiet(module):
    script = f"""if True:
        import signal, sys
        class Interrupt:
            def find_spec(self, name, *_):
                if name.removeprefix("_").startswith({module!r}):
                    signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.meta_path.insert(0, Interrupt())
        from zqsig.cli import main
        sys.exit(main(["pubkey", "key"]))
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGINT, b"", b"")
