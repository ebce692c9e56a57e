"""Offline/online signing through the Python interface."""

import io
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import zqsig
from tests.package import reference
from tests.package.reference import SEED, noise
from zqsig import OnlineSigner, PoolEmpty, PrivateKey, Refused

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
PUBLIC = KEY.public_key()


def sign_patiently(signer, *arguments, **options):
    while True:
        try:
            return signer.sign(*arguments, **options)
        except PoolEmpty:
            signer.precompute()


@pytest.mark.parametrize("name", reference.SETS)
def test_an_independent_verifier_accepts_the_signatures(name):
    key = PrivateKey.from_seed_bytes(name, SEED)
    with OnlineSigner(key) as signer:
        signature = sign_patiently(signer, b"message", b"context")
    public = key.public_key().public_bytes("raw")
    assert reference.REFERENCE[name].verify(public, b"message", signature, ctx=b"context")


@pytest.mark.parametrize(
    "options",
    [{}, {"variant": "prepared"}, {"on": "sim-zynq", "accel": "none"}, {"on": "sim-zynq"}],
    ids=str,
)
def test_long_and_pre_hashed_messages_on_a_device(options):
    with zqsig.open_device(**options) as device:
        with OnlineSigner(KEY, capacity=3, device=device) as signer:
            for message, hash in ((noise(9000), None), (b"", "sha512")):
                PUBLIC.verify(sign_patiently(signer, message, hash=hash), message, hash=hash)
        assert KEY.sign(b"m", deterministic=True, device=device) == KEY.sign(
            b"m", deterministic=True
        )


def test_each_commitment_is_used_once_and_then_the_pool_is_empty():
    signer, signatures = OnlineSigner(KEY, capacity=200), []
    signer.precompute(7)
    assert signer.commitments == 7
    signer.precompute()
    assert signer.commitments == 200
    with pytest.raises(PoolEmpty):
        for _ in range(201):
            signatures.append(signer.sign(b"same"))
    assert signer.commitments == 0
    assert 15 < len({signature[:32] for signature in signatures}) == len(signatures) < 100


def test_an_empty_pool_does_not_read_the_message():
    file = io.BytesIO(b"message")
    with pytest.raises(PoolEmpty):
        OnlineSigner(KEY).sign(file)
    assert file.tell() == 0


def test_a_pool_is_as_large_as_fits():
    with zqsig.open_device() as device, OnlineSigner(KEY, capacity=65535, device=device) as signer:
        signer.precompute()
        assert 500 < signer.commitments < 2000
        PUBLIC.verify(signer.sign(b"m"), b"m", device=device)


def test_a_pool_that_is_displaced_or_closed_is_empty():
    other = PrivateKey.generate("ml-dsa-44")
    with zqsig.open_device() as device:
        first, second = (OnlineSigner(key, capacity=9, device=device) for key in (KEY, other))
        first.precompute()
        second.precompute()
        first.close()
        assert (first.commitments, second.commitments) == (0, 9)
        PUBLIC.verify(sign_patiently(first, b"m"), b"m")
        first.precompute()
        first.close()
        assert (first.commitments, second.commitments) == (0, 0)
        first.precompute()
    assert first.commitments == 0
    first.close()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_neither_a_fork_nor_a_pickle_copies_the_pool():
    signer = OnlineSigner(KEY)
    signer.precompute()
    with pytest.raises(TypeError):
        pickle.dumps(signer)
    if (child := os.fork()) == 0:
        try:
            signer.sign(b"m")
        except PoolEmpty:
            os._exit(0)
        finally:
            os._exit(1)
    assert (os.waitpid(child, 0)[1], signer.commitments) == (0, 64)


def test_a_dead_source_of_randomness_is_an_error(monkeypatch):
    signer = OnlineSigner(KEY)
    monkeypatch.setattr(os, "urandom", bytes)
    with pytest.raises(Refused, match="random") as refusal:
        signer.precompute()
    assert (refusal.value.reason, signer.commitments) == ("no-randomness", 0)


def test_threads_share_a_signer():
    signer = OnlineSigner(KEY, capacity=8)
    with ThreadPoolExecutor(4) as pool:
        signatures = set(pool.map(lambda _: sign_patiently(signer, b"m"), range(20)))
    assert len(signatures) == 20
    for signature in signatures:
        PUBLIC.verify(signature, b"m")


@pytest.mark.filterwarnings("ignore:BLISS is a research")
def test_what_does_not_apply_is_refused():
    with pytest.warns(UserWarning, match="not FIPS 204"):
        online = zqsig.open_device(variant="online")
    for call, words in [
        (lambda: OnlineSigner(PrivateKey.generate("bliss-i")), "does not apply to bliss-i"),
        (lambda: OnlineSigner(KEY, capacity=0), "from 1 to"),
        (lambda: OnlineSigner(KEY).precompute(-1), "from 0 to"),
        (lambda: OnlineSigner(KEY, device=zqsig.open_device(variant="small")), "'small' does not"),
        (lambda: KEY.sign(b"m", device=online), "OnlineSigner"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(TypeError, match="not PublicKey"):
        OnlineSigner(PUBLIC)
