"""No output replaces what may be a private key, and no key lands where others can read it."""

import base64
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import zqsig
from tests.package.key_samples import ED25519, EXPANDED, saved
from tests.package.reference import SEED, noise
from zqsig import PrivateKey
from zqsig.cli import outputs

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
DER = KEY.private_bytes("der", "both")
TOKEN = f"-k key --identity {'01' * 16} --counter 1"
BOARD = "--slot 0 --on sim-m4 --flash flash"

PRECIOUS = {
    "PEM": KEY.private_bytes(),
    "PEM in UTF-16": KEY.private_bytes().decode().encode("utf-16"),
    "DER": DER,
    "DER cut short": DER[:100],
    "DER in base64": base64.encodebytes(DER),
    "seed": SEED,
    "seed with a line end": SEED + b"\n",
    "seed in hex": f"{SEED.hex()}\r\n".encode("utf-16"),
    "seed in base64": base64.encodebytes(SEED),
    "expanded": EXPANDED,
    "KEM seed": noise(64),
    "KEM key": noise(2400),
    "GLP key": noise(256),
    "prepared": noise(31304),
    "OpenSSH": saved(ED25519, form="OpenSSH"),
    "SEC 1": bytes.fromhex("30770201010420") + noise(114),
    "JWK": b'{"kty": "AKP", "priv": "AAAA"}',
    "full flash": noise(1 << 17) + b"zqst" + noise(131068),
    "flash with a damaged mark": (b"zqsu" + noise(5000)).ljust(1 << 18, b"\xff"),
}
HARMLESS = {
    "empty": b"",
    "text": b"precious",
    "signature": KEY.sign(b"", deterministic=True),
    **{form: KEY.public_key().public_bytes(form) for form in ("pem", "der", "raw")},
    "token": zqsig.Token.activate(KEY, bytes([1]) * 16, 1, [3]).to_bytes(),
}


@pytest.fixture
def run(cli):
    Path("key").write_bytes(KEY.private_bytes())
    Path("pub").write_bytes(KEY.public_key().public_bytes())
    return cli


def mode_of(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


@pytest.mark.parametrize("data", PRECIOUS.values(), ids=PRECIOUS)
def test_what_may_be_a_key_is_kept(run, data):
    Path("out").write_bytes(data)
    status, _, error = run("pubkey key -o out")
    assert status == 2 and "out may hold a private key" in error
    assert Path("out").read_bytes() == data


@pytest.mark.parametrize("data", HARMLESS.values(), ids=HARMLESS)
def test_an_earlier_output_is_replaced(run, data):
    Path("out").write_bytes(data)
    assert run("pubkey key -o out")[0] == 0
    assert Path("out").read_bytes() == Path("pub").read_bytes()


def test_a_hash_that_looks_like_a_seed_can_be_written_again(run):
    assert [run("pubkey key --format hash -o out")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "command",
    [
        "pubkey key -o",
        "sign -k key pub -o",
        f"activation issue {TOKEN} --features 1 -o",
        f"activation rotate {TOKEN} --slot 1 --role signing --scheme ml-dsa-44 -o",
        f"activation rotate {TOKEN} --slot 1 --role root --new-key pub -o",
        f"activation revoke {TOKEN} --slot 1 -o",
        f"activation rewind {TOKEN} --to 0 -o",
        f"device pubkey {BOARD} -o",
        f"device sign pub {BOARD} -o",
    ],
    ids=lambda command: command.replace(TOKEN, "").replace(BOARD, ""),
)
def test_only_force_replaces_a_flash_file(run, command):
    if command.startswith("device"):
        assert run(f"device generate --scheme ml-dsa-44 {BOARD}")[0] == 0
    kept = Path("flash").read_bytes() if Path("flash").exists() else PRECIOUS["full flash"]
    Path("out").write_bytes(kept)
    assert run(command, "out")[0] == 2 and Path("out").read_bytes() == kept
    assert run(command, "out", "--force")[0] == 0 and Path("out").read_bytes() != kept
    assert "does not apply" in run(command, "-", "--force")[2]


def test_a_key_that_appears_during_the_work_is_kept(run):
    outputs.check_output(Path("out"))
    Path("out").write_bytes(SEED)
    with pytest.raises(ValueError, match="may hold a private key"):
        outputs.write(Path("out"), b"signature")


@pytest.mark.parametrize("target", ["-", "/dev/stdout --force"])
def test_a_key_that_is_redirected_makes_its_file_private(run, target):
    with Path("out").open("wb") as out:
        os.fchmod(out.fileno(), 0o664)
        command = f"-m zqsig keygen --scheme ml-dsa-44 -o {target}".split()
        subprocess.run([sys.executable, *command], stdout=out, check=True)
    assert mode_of("out") == 0o600
    zqsig.load_private_key(Path("out").read_bytes())


def test_a_file_system_without_permissions_takes_a_key_only_by_force(run, monkeypatch):
    fchmod, create = os.fchmod, outputs._create

    def open_to_all(file, mode):
        fchmod(descriptor := create(file, mode), 0o777)
        return descriptor

    monkeypatch.setattr(outputs, "_create", open_to_all)
    monkeypatch.setattr(os, "fchmod", lambda *_: None)
    status, _, error = run("keygen --scheme ml-dsa-44 -o new")
    assert status == 2 and "every user could read new" in error
    assert sorted(path.name for path in Path().iterdir()) == ["key", "pub"]
    assert run("keygen --scheme ml-dsa-44 -o new --force")[0] == 0


def test_a_flash_file_is_made_private_or_not_used(run, monkeypatch):
    assert run("device provision --on sim-m4 --flash flash")[0] == 0
    Path("flash").chmod(0o644)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fchmod", lambda *_: None)
        assert "every user could read" in run(f"device generate --scheme ml-dsa-44 {BOARD}")[2]
    assert run(f"device generate --scheme ml-dsa-44 {BOARD}")[0] == 0
    assert mode_of("flash") == 0o600
