"""Nothing wrong leaves a board or its host, and no two boards make one key."""

import hashlib

import pytest

import zqsig
from tests.vault.provisioning import IDENTITY, key_of
from zqsig import PrivateKey, Vault
from zqsig._native import lib
from zqsig.link.protocol import Request, string

SETS = ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"]


# ---- On the board ----


@pytest.mark.parametrize("scheme", SETS)
def test_a_signature_that_does_not_verify_is_withheld(board, vault, scheme):
    vault.provision()
    vault.import_key(0, key_of("signing", scheme))
    assert board.application_is_spared_a_faulty_signature(0)
    assert board.application_signs(0)


def test_the_logic_does_not_judge_its_own_signature():
    with zqsig.open_device("sim-zynq") as device:
        vault = Vault(device)
        vault.import_key(0, key_of("signing"))
        device.measure()
        vault.sign(0, b"", deterministic=True)
        (call,) = device.take_calls()
    assert {"zq_mldsa_logic_sign", "zq_tuned_verify"} <= set(call.profile)


def test_the_hosts_bytes_are_mixed_in_as_the_manual_says(device, vault):
    def mix(purpose, identity, seed, added):
        return hashlib.shake_256(bytes([purpose]) + identity + seed + added.ljust(64, b"\0"))

    def generate(slot):
        return device.send(Request.SLOT_GENERATE, bytes([slot, 0, 44]), string(b"")).status

    added, given = bytes(range(1, 33)), b"s" * 32
    for wrong in (added[1:], added + b"x"):
        assert device.send(Request.ADD_RANDOM, string(wrong)).status == lib.ZQSIG_BAD_ARGUMENT
    device.ask(Request.ADD_RANDOM, string(added))
    assert generate(0) == lib.ZQSIG_NO_RANDOMNESS
    device.ask(Request.PROVISION, string(IDENTITY), string(given))
    assert generate(0) == lib.ZQSIG_OK
    seed = mix(1, bytes(16), bytes(32), given).digest(32)
    expected = PrivateKey.from_seed_bytes(
        "ml-dsa-44", mix(2, IDENTITY, seed, added).digest(64)[32:]
    )
    assert vault.public_key(0) == expected.public_key()
