import errno
import io
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.package import reference
from tests.package.reference import SEED, framed
from zqsig import DeviceError, PrivateKey, load_private_key
from zqsig.cli import console
from zqsig.device.host import HostDevice

PUBLIC, PRIVATE = reference.key_pair("ml-dsa-44")
MESSAGE = b"line one\r\n\xff\x00"
KEYGEN, SIGN, VERIFY = "keygen --scheme ml-dsa-44", "sign -k key.pem", "verify -k pub.pem"


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def signed(cli):
    """The command, in a folder with key.pem, pub.pem, file and file.sig."""
    Path("file").write_bytes(MESSAGE)
    assert cli(f"{KEYGEN} --seed {SEED.hex()} -o key.pem")[0] == 0
    assert cli("pubkey key.pem -o pub.pem")[0] == 0
    assert cli(f"{SIGN} file")[0] == 0
    return cli


@pytest.mark.parametrize("on", ["host", "sim-zynq"])
def test_from_a_new_key_to_a_refused_change(tmp_path, on):
    def zqsig(command):
        program = Path(sys.executable).with_name("zqsig")
        return subprocess.run([program, *command.split()], cwd=tmp_path).returncode

    (tmp_path / "file").write_bytes(reference.noise(200_000))
    assert zqsig(f"keygen --scheme ml-dsa-65 -o key.pem --on {on}") == 0
    assert zqsig("pubkey key.pem -o pub.pem") == 0
    assert zqsig(f"{SIGN} file --on {on}") == 0
    assert zqsig(f"{VERIFY} file") == zqsig(f"{VERIFY} file --on {on}") == 0
    (tmp_path / "file").write_bytes(reference.noise(199_999))
    assert zqsig(f"{VERIFY} file --on {on}") == 1


@pytest.mark.parametrize(
    ("options", "context", "hash"),
    [
        ("", b"", None),
        ("--context caf\xe9 --variant prepared", "caf\xe9".encode(), None),
        ("--context \udcff", b"\xff", None),
        ("--hash SHA512 --variant portable --accel none", b"", "sha512"),
    ],
    ids=["plain", "context", "context not in UTF-8", "pre-hash"],
)
def test_options_reach_the_signature(signed, options, context, hash):
    assert signed(f"{SIGN} file -o out --deterministic {options}")[0] == 0
    expected = reference.signature("ml-dsa-44", PRIVATE, framed(MESSAGE, context, hash))
    assert Path("out").read_bytes() == expected
    assert signed(f"{VERIFY} file --sig out {options}") == (
        0,
        "The ml-dsa-44 signature is valid\n",
        "",
    )


def test_public_key_formats(signed):
    assert signed("pubkey pub.pem --format der -o pub.der")[0] == 0
    assert signed("pubkey pub.der --format raw -o pub.raw")[0] == 0
    assert Path("pub.raw").read_bytes() == PUBLIC
    assert signed("pubkey pub.der")[1] == Path("pub.pem").read_text()
    assert signed("pubkey key.pem --format hash")[1] == f"{PRIVATE[64:128].hex()}\n"

    assert signed("pubkey key.pem --format c -o key.h")[0] == 0
    Path("show.c").write_text(
        '#include <stdio.h>\n#include "key.h"\n'
        "int main(void) { fwrite(ml_dsa_44_public_key, 1, sizeof ml_dsa_44_public_key, stdout); }"
    )
    subprocess.run(["cc", "show.c", "-o", "show"], check=True)
    assert subprocess.check_output(["./show"]) == PUBLIC


@pytest.mark.parametrize("links", [True, False], ids=["with hard links", "on FAT"])
def test_a_private_key_is_for_its_owner_and_is_replaced_only_by_force(cli, monkeypatch, links):
    if not links:
        monkeypatch.setattr(os, "link", raiser(PermissionError(errno.EPERM, "no links")))
    key = Path("key")
    assert cli(f"{KEYGEN} -o key --format der --seed {SEED.hex()}")[0] == 0
    assert folder_contents() == {
        "key": PrivateKey.from_seed_bytes("ml-dsa-44", SEED).private_bytes("der")
    }
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    key.chmod(0o644)
    assert cli(f"{KEYGEN} -o key --force")[0] == 0
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert load_private_key(key.read_bytes()).private_bytes("raw") != SEED


def test_a_file_that_appears_during_keygen_is_kept(cli, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: Path("key").write_text("precious"))
    assert cli(f"{KEYGEN} -o key")[0] == 2
    assert folder_contents() == {"key": b"precious"}


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (f"{VERIFY} pub.pem --sig file.sig", 1, "does not match"),
        (f"{VERIFY} file --context other", 1, "does not match"),
        (f"{VERIFY} file --hash sha512", 1, "does not match"),
        (f"{VERIFY} file --sig file", 1, "too short"),
        (f"{VERIFY} file --sig /dev/zero", 1, "too long"),
        (f"{VERIFY} file --sig pub.pem", 1, "neither sound hex nor sound base64"),
        (f"{VERIFY} -", 2, "needs --sig"),
        (f"{VERIFY} - --sig -", 2, "only one input"),
        ("sign -k - -", 2, "only one input"),
        ("pubkey - --passphrase-from file:-", 2, "only one input"),
        ("kat - -", 2, "only one input"),
        (f"{KEYGEN} -o - --force", 2, "does not apply"),
        (f"{SIGN} file --scheme ml-dsa-65", 2, "is of ml-dsa-44, not of ml-dsa-65"),
        ("sign -k file.sig --scheme falcon-512 file", 2, "only verifies"),
        ("inspect file", 2, "file: this is not a key, certificate or signature"),
        ("inspect /dev/zero", 2, "too large"),
        (f"{VERIFY} file --sig absent", 2, "absent: No such file"),
        (f"{VERIFY} absent", 2, "absent: No such file"),
        (f"{VERIFY} .", 2, "Is a directory"),
        (f"{VERIFY} file --deterministic", 2, "No such option"),
        ("sign -k pub.pem file", 2, "pub.pem: this is a public key"),
        ("sign -k file key.pem", 2, "file: this is not a key"),
        ("sign -k /dev/zero file", 2, "too large"),
        ("sign file", 2, "Missing option"),
        (f"{SIGN} absent", 2, "absent: No such file"),
        (f"{SIGN} file --context " + "\xe9" * 128, 2, "256 bytes"),
        (f"{SIGN} file --hash md5", 2, "unknown hash"),
        (f"{SIGN} file -o file", 2, "also an input"),
        (f"{SIGN} file -o ./key.pem", 2, "also an input"),
        (f"{SIGN} file -o .", 2, "is a folder"),
        (f"{SIGN} file -o absent/out", 2, "no folder"),
        (f"{SIGN} file -o /dev/full", 2, "/dev/full: No space"),
        (f"{SIGN} file --on sim-m0", 2, "unknown device"),
        (f"{SIGN} file --accel ntt", 2, "host has no logic"),
        (f"{SIGN} file --overlay fast", 2, "host has no logic"),
        (f"{SIGN} file --variant tiny", 2, "unknown variant"),
        (f"{SIGN} file --variant online", 2, "only to bench"),
        (f"{SIGN} file --on sim-zynq --accel ntt --variant small", 2, "is software"),
        (f"{SIGN} file --on sim-zynq --accel gauss", 2, "does not apply to ml-dsa-44"),
        (f"{SIGN} file --on sim-zynq --accel=", 2, "unknown accel"),
        (f"{SIGN} file --on sim-zynq --accel full,ntt", 2, "part of a list"),
        (f"{SIGN} file --on sim-zynq --accel full --variant portable", 2, "is software"),
        (f"{SIGN} file --on sim-zynq --overlay tiny", 2, "unknown overlay"),
        (f"{KEYGEN} -o key.pem", 2, "--force"),
        (f"{KEYGEN} -o new --seed 0011", 2, "64 hex digits"),
        (f"{KEYGEN} -o new --seed {'x' * 64}", 2, "64 hex digits"),
        (f"{KEYGEN} -o new --variant prepared", 2, "does not apply"),
        ("keygen --scheme bliss-ii -o new", 2, "unknown scheme"),
        ("pubkey key.pem -o key.pem", 2, "also an input"),
        ("pubkey pub.pem -o key.pem", 2, "may hold a private key"),
        ("pubkey key.pem --on host", 2, "No such option"),
        ("pubkey key.pem --format jwk", 2, "not one of"),
        ("kat absent", 2, "absent: No such file"),
        ("kat /dev/null", 2, "no test cases"),
        ("frobnicate", 2, "No such command"),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_failure_is_one_line_and_changes_nothing(signed, command, status, cause):
    before = folder_contents()
    result, out, err = signed(command)
    assert (result, out, err.count("\n")) == (status, "", 1)
    assert cause in err
    assert folder_contents() == before


def raiser(error):
    def function(*_):
        raise error

    return function


@pytest.mark.parametrize("command", [f"{SIGN} file", f"{KEYGEN} -o key.pem --force"])
@pytest.mark.parametrize(
    ("error", "status"), [(OSError(errno.ENOSPC, "full"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_write_that_fails_leaves_the_old_file(signed, monkeypatch, command, error, status):
    before = folder_contents()
    monkeypatch.setattr(os, "fsync", raiser(error))
    assert signed(command)[0] == status
    assert folder_contents() == before


@pytest.mark.parametrize("error", [DeviceError("stalled"), RuntimeError("stalled")])
def test_a_fault_is_never_taken_for_a_verdict(signed, monkeypatch, error):
    monkeypatch.setattr(HostDevice, "_exchange", raiser(error))
    status, out, err = signed(f"{VERIFY} file")
    assert (status, out, err.count("\n")) == (3, "", 1)
    assert "stalled" in err


def test_output_goes_through_a_symbolic_link(signed):
    Path("link").symlink_to("target")
    assert signed(f"{SIGN} file -o link")[0] == 0
    assert Path("link").is_symlink()
    assert signed(f"{VERIFY} file --sig target")[0] == 0


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_a_bar_on_a_terminal_only(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    with console.progress("Signing [/odd]", 4) as advance:
        advance(3)
    assert ("Signing [/odd]" in screen.getvalue() and "75%" in screen.getvalue()) == terminal


def test_kat_counts_every_line(cli):
    keys = {"set": "ML-DSA-44", "seed": SEED.hex(), "pk": PUBLIC.hex(), "sk": PRIVATE.hex()}
    signature = reference.signature("ml-dsa-44", PRIVATE, framed(b"")).hex()
    message = {"set": "ML-DSA-44", "interface": "external", "msg": "", "sig": signature}
    signing = message | {"sk": keys["sk"], "rnd": "00" * 32}
    verifying = message | {"pk": keys["pk"], "valid": True}
    digest = reference.digest("sha3-256", b"").hex()
    hashing = {"set": "SHA3-256", "msg": "", "outlen": 32, "digest": digest}
    good = [keys, signing, verifying, hashing, verifying | {"msg": "00", "valid": False}]
    bad = [
        keys | {"sk": keys["pk"], "id": "planted"},
        signing | {"rnd": "01" * 32},
        signing | {"interface": "internal", "ctx": "00"},
        verifying | {"valid": False},
        verifying | {"ctx": "00"},
        verifying | {"valid": "yes"},
        verifying | {"set": "Falcon-512", "valid": False},
        hashing | {"msg": "00"},
        hashing | {"msg": "zz"},
        hashing | {"outlen": 10**15},
        {},
        [],
    ]
    Path("good").write_text("\r\n\r\n".join(map(json.dumps, good)), "utf-8-sig")
    Path("bad").write_text("\n".join([*map(json.dumps, bad), "{cut short"]))
    Path("wide").write_text(Path("good").read_text("utf-8-sig"), "utf-16")
    assert cli("kat good") == cli("kat wide") == (0, "5 passed, 0 failed\n", "")
    status, out, _ = cli("kat good bad")
    assert status == 1
    assert out.startswith("FAILED bad:1 'planted': wrong sk\n")
    assert out.endswith("\n5 passed, 13 failed\n")


def test_help_and_version(cli):
    status, out, _ = cli("--help")
    assert status == 0
    assert all(name in out for name in ("keygen", "pubkey", "sign", "verify", "kat", "bench"))
    assert cli("")[0] == 2
    assert cli("--version")[1].startswith("zqsig 0.")
