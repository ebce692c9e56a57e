"""Key files, signatures and prepared keys, as releases stored them. Never change a sample."""

import gzip
from pathlib import Path

import pytest

from zqsig import PrivateKey, load_private_key, load_public_key
from zqsig.core.native import ffi, lib

HERE = Path(__file__).parent
SEED, MESSAGE, PASSPHRASE = bytes(range(32)), b"released", b"only a sample"
SCHEMES = ["ml-dsa-44", "ml-dsa-87", "bliss-i", "bliss-b-iv"]

pytestmark = pytest.mark.filterwarnings("ignore:BLISS")


def sample(name):
    return (HERE / "keys" / name).read_bytes()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_key_pair_opens_and_its_signature_verifies(cli, scheme):
    key = load_private_key(sample(f"{scheme}.pem"))
    assert key.public_key() == load_public_key(sample(f"{scheme}.pub"))
    assert key.public_key() == PrivateKey.from_seed_bytes(scheme, SEED).public_key()
    Path("file").write_bytes(MESSAGE)
    stem = HERE / "keys" / scheme
    assert cli("verify file -k", f"{stem}.pub", "--sig", f"{stem}.sig")[0] == 0


@pytest.mark.parametrize(
    ("name", "password"),
    [("expanded.der", None), ("both.pem", None), ("encrypted.pem", PASSPHRASE)],
)
def test_each_form_of_a_key_opens(name, password):
    key = load_private_key(sample(f"ml-dsa-44-{name}"), password)
    assert key.sign(MESSAGE, deterministic=True) == sample("ml-dsa-44.sig")


def test_prepared_keys_of_version_1_sign_and_verify():
    workspace = ffi.new("uint64_t[]", 8192)
    mldsa = ffi.new("zqsig_mldsa *", {"set": 44, "workspace": workspace, "workspace_bytes": 65536})
    text = ffi.new("uint8_t[]", MESSAGE)
    message = ffi.new("zqsig_mldsa_message *", {"data": text, "data_bytes": len(MESSAGE)})
    signature, key = ffi.new("uint8_t[2420]"), ffi.new("zqsig_mldsa_prepared *")

    def attach(name):
        stored = gzip.decompress((HERE / "prepared" / f"version-1-{name}.gz").read_bytes())
        storage = ffi.new("uint64_t[]", len(stored) // 8)
        ffi.memmove(storage, stored, len(stored))
        assert lib.zqsig_mldsa_attach(mldsa, key, storage, len(stored)) == lib.ZQSIG_OK
        return storage

    _kept = attach("private")
    status = lib.zqsig_mldsa_sign_prepared(
        mldsa, signature, 2420, key, message, bytes(32), ffi.NULL
    )
    assert (status, bytes(signature)) == (lib.ZQSIG_OK, sample("ml-dsa-44.sig"))
    _kept = attach("public")
    assert lib.zqsig_mldsa_verify_prepared(mldsa, signature, 2420, key, message) == lib.ZQSIG_OK
