"""What holds for every KEM key."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.properties.strategies import IGNORE_NOTICES, SEEDS, flips
from zqsig import KemPrivateKey, KemPublicKey, open_device
from zqsig.schemes import KEMS

pytestmark = [IGNORE_NOTICES, pytest.mark.parametrize("name", KEMS)]
KEY_SEEDS = st.binary(min_size=64, max_size=64)
few = settings(max_examples=20)


@few
@given(st.data(), KEY_SEEDS, SEEDS, st.permutations([None, "portable"]))
def test_both_sides_agree_unless_a_bit_changes(name, data, seed, random, variants):
    key = KemPrivateKey.from_seed_bytes(name, seed)
    with open_device(variant=variants[0]) as sender, open_device(variant=variants[1]) as receiver:
        public = key.public_key().public_bytes("raw")
        secret, ciphertext = KEMS[name].encapsulate(sender, public, random)
        assert key.decapsulate(ciphertext, device=receiver) == secret
        changed = data.draw(flips(ciphertext))
        rejection = key.decapsulate(changed, device=receiver)
        assert secret != rejection == key.decapsulate(changed, device=sender)


@few
@given(KEY_SEEDS)
def test_a_key_comes_back_from_its_bytes(name, seed):
    key = KemPrivateKey.from_seed_bytes(name, seed)
    expanded = key.private_bytes("raw", "expanded")
    loaded = KemPrivateKey.from_expanded_bytes(name, expanded)
    public = KemPublicKey.from_public_bytes(name, key.public_key().public_bytes("raw"))
    assert (key.private_bytes("raw"), loaded.private_bytes("raw")) == (seed, expanded)
    assert loaded.public_key() == public == key.public_key()
