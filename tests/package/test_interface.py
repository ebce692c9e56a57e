"""The public names: their types, their docstrings, and what a wrong type gives."""

import inspect
import re
from importlib import metadata
from typing import get_args

import numpy as np
import pytest

import zqsig
from tests.package.reference import SEED
from zqsig import KemPrivateKey, OnlineSigner, PrivateKey, errors
from zqsig.core.algorithms import HASHES
from zqsig.schemes import ALL_SETS, KEMS, SCHEMES
from zqsig.settings import DEVICES, SERIAL

KEY, KEM = PrivateKey.from_seed_bytes("ml-dsa-44", SEED), KemPrivateKey.generate("ml-kem-512")
PUBLIC, SIGNATURE = KEY.public_key(), KEY.sign(b"m")


def test_the_version_and_the_base_of_the_errors():
    assert zqsig.__version__ == metadata.version("zqsig")
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type)]
    ours = [kind for kind in kinds if issubclass(kind, Exception)]
    assert len(ours) >= 9 and all(issubclass(kind, zqsig.ZqsigError) for kind in ours)


def test_the_literal_types_are_the_tables():
    literals = zqsig.SchemeName, zqsig.KemName, zqsig.HashName, zqsig.DeviceName
    tables = SCHEMES, KEMS, HASHES, set(DEVICES) - {SERIAL}
    assert [set(get_args(each)) for each in literals] == list(map(set, tables))


def test_every_public_name_has_a_docstring():
    found = {name: getattr(zqsig, name) for name in zqsig.__all__ if not name.endswith("Name")}
    for name, kind in list(found.items()):
        if inspect.isclass(kind) and not issubclass(kind, Exception) and kind is not zqsig.Device:
            found |= {f"{name}.{each}": getattr(kind, each) for each in dir(kind) if each[0] != "_"}
    assert len(found) > 60
    assert [name for name, each in found.items() if not each.__doc__] == []


def test_an_array_is_bytes_everywhere():
    def array(data):
        return np.frombuffer(data, np.uint8)

    key = zqsig.load_private_key(array(KEY.private_bytes()))
    signature = key.sign(array(b"m"), array(b"c"), deterministic=True)
    assert signature == KEY.sign(b"m", b"c", deterministic=True)
    PUBLIC.verify(array(signature), array(b"m"), array(b"c"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: KEY.sign({b"amount": b"1"}),
        lambda: KEY.sign(b"m", deterministic="no"),
        lambda: KEY.sign(b"m", hash=256),
        lambda: KEY.sign(b"m", device="host"),
        lambda: KEY.sign(b"m", 0),
        lambda: KEY.sign_mu("m" * 64),
        lambda: KEY.sign_digest(SEED.hex(), hash="sha256"),
        lambda: KEY.private_bytes(None),
        lambda: KEY.private_bytes(None, password=b"x"),
        lambda: KEY.private_bytes("pem", 0),
        lambda: PUBLIC.public_bytes(b"raw"),
        lambda: PUBLIC.verify(SIGNATURE, {b"m"}),
        lambda: PUBLIC.verify(SIGNATURE, b"m", stream="no"),
        lambda: PUBLIC.verify(SIGNATURE, b"m", device=0),
        lambda: PUBLIC.mu(b"m", device="host"),
        lambda: PrivateKey.generate(44),
        lambda: PrivateKey.generate("ml-dsa-44", device="host"),
        lambda: KemPrivateKey.generate(None),
        lambda: KEM.public_key().encapsulate(device="host"),
        lambda: KEM.decapsulate([0] * 768),
        lambda: OnlineSigner(KEM),
        lambda: OnlineSigner(KEY, capacity=True),
        lambda: OnlineSigner(KEY, device=""),
        lambda: OnlineSigner(KEY).precompute(1.0),
        lambda: zqsig.load_public_key(PUBLIC.public_bytes(), check_dates=None),
    ],
)
def test_a_wrong_type_is_a_type_error(call):
    with pytest.raises(TypeError, match=" must be "):
        call()


SIGNERS = {name for name in SCHEMES if name.startswith(("ml-dsa", "bliss", "glp"))}


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("keygen", SIGNERS | {"ml-kem-512", "ml-kem-768", "ml-kem-1024"}),
        ("sign", SIGNERS),
        ("verify", SCHEMES),
        ("encapsulate", KEMS),
        ("decapsulate", KEMS),
        ("pubkey", ALL_SETS),
    ],
)
def test_a_commands_help_lists_the_schemes_that_it_can_use(cli, command, names):
    assert set(re.findall(r"[\w-]+", cli(f"{command} --help")[1])) & set(ALL_SETS) == set(names)
