"""What holds for every key and message."""

import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.properties.strategies import (
    CONTEXTS,
    IGNORE_NOTICES,
    MESSAGES,
    MLDSA,
    SIGNING,
    flips,
    keys,
    splits,
)
from zqsig import (
    InvalidKey,
    InvalidSignature,
    PublicKey,
    load_private_key,
    load_public_key,
    open_device,
)
from zqsig.core.algorithms import HASHES

pytestmark = IGNORE_NOTICES
each_scheme = pytest.mark.parametrize("scheme", SIGNING)
few = settings(max_examples=12)


@each_scheme
@few
@given(st.data(), st.sampled_from(["pem", "der"]))
def test_a_key_comes_back_from_its_file(scheme, data, encoding):
    key = data.draw(keys(scheme))
    public = key.public_key()
    forms = ["seed", "expanded", "both"] if scheme in MLDSA else [None]
    loaded = load_private_key(key.private_bytes(encoding, data.draw(st.sampled_from(forms))))
    assert loaded.public_key() == public == load_public_key(public.public_bytes(encoding))
    assert PublicKey.from_public_bytes(scheme, public.public_bytes("raw")) == public
    assert loaded.sign(b"", deterministic=True) == key.sign(b"", deterministic=True)


@each_scheme
@few
@given(st.data(), MESSAGES)
def test_neither_the_split_nor_the_variant_changes_a_signature(scheme, data, message):
    key = data.draw(keys(scheme))
    signature = key.sign(message, deterministic=True)
    variants = [None, "portable", *["small", "prepared"] * (scheme in MLDSA)]
    with open_device(variant=data.draw(st.sampled_from(variants))) as device:
        assert key.sign(data.draw(splits(message)), deterministic=True, device=device) == signature
        key.public_key().verify(signature, data.draw(splits(message)), device=device)


@each_scheme
@few
@given(st.data(), MESSAGES.filter(len))
def test_a_changed_bit_is_refused(scheme, data, message):
    key = data.draw(keys(scheme))
    public, signature = key.public_key(), key.sign(message, deterministic=True)
    with pytest.raises(InvalidSignature):
        public.verify(signature, data.draw(flips(message)))
    is_glp = scheme.startswith("glp")  # whose codes are malleable, and whose key is not hashed
    if not is_glp:
        changed = data.draw(flips(public.public_bytes("raw")))
        with pytest.raises((InvalidKey, InvalidSignature)):
            PublicKey.from_public_bytes(scheme, changed).verify(signature, message)
    rigid = 32 if is_glp else len(signature)
    with pytest.raises(InvalidSignature):
        public.verify(data.draw(flips(signature[:rigid])) + signature[rigid:], message)


@given(st.data(), keys(*MLDSA), MESSAGES, CONTEXTS, st.booleans())
def test_mu_stands_for_its_message(data, key, message, context, stream):
    public = key.public_key()
    mu = public.mu(data.draw(splits(message)), context)
    framed = bytes([0, len(context)]) + context + message
    assert mu == hashlib.shake_256(public.key_hash() + framed).digest(64)
    signature = key.sign_mu(mu, deterministic=True)
    public.verify(signature, data.draw(splits(message)), context, stream=stream)
    with pytest.raises(InvalidSignature):
        public.verify_mu(signature, data.draw(flips(mu)), stream=stream)


@given(st.data(), keys(*MLDSA), st.binary(min_size=1), st.booleans())
def test_the_border_between_context_and_message_is_signed(data, key, both, stream):
    borders = st.lists(st.integers(0, min(255, len(both))), min_size=2, max_size=2, unique=True)
    signed, moved = data.draw(borders)
    signature = key.sign(both[signed:], both[:signed], deterministic=True)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, both[moved:], both[:moved], stream=stream)


@given(st.data(), MESSAGES, st.sampled_from(["sha256", "sha512", "sha3-256", "sha3-512"]))
def test_a_hash_of_any_pieces_is_hashlibs(data, message, name):
    with open_device() as host:
        digest = host.digest(HASHES[name], data.draw(splits(message)))
    assert digest == hashlib.new(name.replace("-", "_"), message).digest()
