"""No error, repr, pickle or argument gives a private key out."""

import base64
import copy
import json
import pickle
from pathlib import Path

import pytest

from tests.package.reference import noise
from zqsig import KemPrivateKey, OnlineSigner, PrivateKey, load_private_key
from zqsig.device.host import HostDevice
from zqsig.schemes import SCHEMES

SEED = noise(32)
KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
DER = KEY.private_bytes("der")
SPELLED = {
    "PEM": KEY.private_bytes().decode(),
    "long PEM": KEY.private_bytes(form="both").decode(),
    "PEM in one line": KEY.private_bytes().decode().replace("\n", "\\n"),
    "base64": base64.b64encode(DER).decode(),
    "PEM's body": "\n".join(KEY.private_bytes().decode().splitlines()[1:-1]),
    "seed in base64": base64.urlsafe_b64encode(SEED).decode(),
    "seed in hex": SEED.hex(),
    "seed with colons": SEED.hex(":"),
    "JWK": json.dumps({"priv": base64.urlsafe_b64encode(SEED).decode().rstrip("=")}),
}


@pytest.mark.parametrize("spelling", SPELLED)
@pytest.mark.parametrize(
    "command",
    [
        "sign file -k",
        "pubkey",
        "pubkey file",
        "inspect",
        "pubkey file --scheme",
        "pubkey file --format",
        "decapsulate file --secret out -k",
        "keygen --scheme ml-dsa-44 -o out --seed-from",
    ],
)
def test_a_key_in_place_of_its_files_name_is_not_echoed(cli, command, spelling):
    Path("file").write_bytes(DER)
    secret = SPELLED[spelling]
    status, out, error = cli(command, secret)
    assert (status, out) == (2, "")
    body = secret.replace("PRIVATE KEY", "").replace('"priv"', "")
    assert not [body[i : i + 7] for i in range(len(body) - 6) if body[i : i + 7] in error], error


def test_a_long_path_is_still_named(cli):
    path = "/Users/Someone/Documents/Work/2026-12/signing_keys/production/absent"
    assert cli("pubkey", path)[2] == f"zqsig: {path}: No such file or directory\n"


@pytest.mark.parametrize("key", [KEY, KemPrivateKey.generate("ml-kem-512")], ids=["signing", "KEM"])
def test_a_private_key_is_neither_pickled_nor_copied(key):
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="private_bytes"):
            pickle.dumps({"key": key}, protocol)
    assert copy.copy(key) is key and copy.deepcopy([key])[0] is key
    assert pickle.loads(pickle.dumps(key.public_key())) == key.public_key()


def test_a_signer_is_not_copied():
    with pytest.raises(TypeError, match="used twice"):
        copy.copy(OnlineSigner(KEY))


def test_neither_a_repr_nor_a_swapped_argument_shows_a_secret():
    with HostDevice() as host:
        assert repr(SCHEMES["ml-dsa-44"].keygen(host, SEED)) == "<KeyPair>"
    with pytest.raises(ValueError, match=r"^unknown scheme: choose"):
        PrivateKey.generate(SEED.hex())


@pytest.mark.parametrize(
    ("scheme", "seed"), [("ml-dsa-44", SEED), ("ml-kem-512", noise(64))], ids=len
)
def test_a_seed_can_stay_out_of_the_process_list(cli, monkeypatch, scheme, seed):
    monkeypatch.setenv("SEED", seed.hex())
    Path("raw").write_bytes(seed)
    Path("text").write_bytes(base64.encodebytes(seed))
    for source in ("-from env:SEED", "-from file:raw", "-from file:text", f" {seed.hex()}"):
        status, _, error = cli(f"keygen --scheme {scheme} -o key --force --seed{source}")
        assert (status, "process list" in error) == (0, "from" not in source)
        assert load_private_key(Path("key").read_bytes()).private_bytes("raw") == seed
    assert cli(f"keygen --scheme {scheme} -o new --seed {seed.hex()} --seed-from file:raw")[0] == 2
    monkeypatch.setenv("SEED", "")
    assert cli(f"keygen --scheme {scheme} -o new --seed-from env:SEED")[0] == 2
