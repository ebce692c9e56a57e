"""The key objects on the host, and their agreement with other libraries."""

import io
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

import zqsig
from tests.package import reference
from tests.package.reference import REFERENCE, SEED, framed, noise
from zqsig import InvalidKey, InvalidSignature, PrivateKey, PublicKey
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Framing
from zqsig.schemes import SCHEMES

PYCA = {
    "ml-dsa-44": mldsa.MLDSA44PrivateKey,
    "ml-dsa-65": mldsa.MLDSA65PrivateKey,
    "ml-dsa-87": mldsa.MLDSA87PrivateKey,
}
KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
PUBLIC = KEY.public_key()

each_scheme = pytest.mark.parametrize("scheme", reference.SETS)


@each_scheme
@pytest.mark.parametrize("encoding", ["pem", "der"])
def test_key_files_are_cryptographys_byte_for_byte(scheme, encoding):
    theirs, ours = PYCA[scheme].from_seed_bytes(SEED), PrivateKey.from_seed_bytes(scheme, SEED)
    their_encoding = getattr(serialization.Encoding, encoding.upper())
    private = theirs.private_bytes(
        their_encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    public = theirs.public_key().public_bytes(
        their_encoding, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    assert ours.private_bytes(encoding) == private
    assert ours.public_key().public_bytes(encoding) == public
    assert zqsig.load_private_key(private).private_bytes("raw") == SEED
    assert zqsig.load_public_key(public) == ours.public_key()


@each_scheme
@pytest.mark.parametrize("context", [b"", noise(255)], ids=["no context", "longest context"])
def test_signatures_pass_both_ways(scheme, context):
    ours, message = PrivateKey.generate(scheme), noise(10_000)
    theirs = serialization.load_pem_private_key(ours.private_bytes(), None)
    public, private = REFERENCE[scheme].key_derive(ours.private_bytes("raw"))

    signature = ours.sign(message, context)
    theirs.public_key().verify(signature, message, context)
    assert REFERENCE[scheme].verify(public, message, signature, context)
    ours.public_key().verify(theirs.sign(message, context), message, context)
    ours.public_key().verify(REFERENCE[scheme].sign(private, message, context), message, context)


@each_scheme
def test_many_keys_agree_with_cryptography(scheme):
    for i in range(100):
        seed, message = noise(32, str(i)), noise(i)
        ours, theirs = PrivateKey.from_seed_bytes(scheme, seed), PYCA[scheme].from_seed_bytes(seed)
        assert ours.public_key().public_bytes("raw") == theirs.public_key().public_bytes_raw()
        theirs.public_key().verify(ours.sign(message, deterministic=True), message)


@pytest.mark.parametrize("hash", HASHES)
def test_pre_hash_signatures_are_the_references(hash):
    private = reference.key_pair("ml-dsa-44")[1]
    expected = reference.signature("ml-dsa-44", private, framed(b"abc", b"c", hash))
    assert KEY.sign(b"abc", b"c", hash=hash, deterministic=True) == expected
    PUBLIC.verify(expected, b"abc", b"c", hash=hash)
    with pytest.raises(InvalidSignature):
        PUBLIC.verify(expected, b"abc", b"c")


@pytest.mark.parametrize("name", HASHES)
def test_hashes_at_every_length_around_their_blocks(name):
    host = zqsig.open_device()
    for length in range(345):
        assert host.digest(HASHES[name], [noise(length)]) == reference.digest(name, noise(length))


@pytest.mark.parametrize(
    ("scheme", "mean"), [("ml-dsa-44", 4.36), ("ml-dsa-65", 5.14), ("ml-dsa-87", 3.91)]
)
def test_the_mean_number_of_attempts_is_the_theoretical_one(scheme, mean):
    private, runs = reference.key_pair(scheme)[1], 1000
    with zqsig.open_device(variant="prepared") as host:
        attempts = [
            SCHEMES[scheme].sign(host, private, [noise(i)], Framing(), bytes(32)).attempts
            for i in range(runs)
        ]
    standard_error = (mean * (mean - 1) / runs) ** 0.5
    assert min(attempts) == 1
    assert statistics.mean(attempts) == pytest.approx(mean, abs=3 * standard_error)


def test_signing_is_hedged_and_keys_are_fresh():
    assert KEY.sign(b"") != KEY.sign(b"")
    assert len({PrivateKey.generate("ML-DSA-44").public_key() for _ in range(3)}) == 3


def test_a_message_may_be_bytes_a_file_pieces_or_mu():
    message = noise(600_000)
    expected = KEY.sign(message, b"c", deterministic=True)
    pieces = iter([message[:1], bytearray(message[1:5000]), b"", memoryview(message)[5000:]])
    for data in (bytearray(message), io.BytesIO(message), pieces):
        assert KEY.sign(data, b"c", deterministic=True) == expected
    mu = PUBLIC.mu(message, b"c")
    assert mu == reference.digest("shake256", PUBLIC.key_hash() + framed(message, b"c"))
    assert KEY.sign_mu(mu, deterministic=True) == expected
    PUBLIC.verify_mu(expected, mu)


def test_no_bit_of_a_signature_is_free():
    signature = KEY.sign(b"", deterministic=True)
    for place in range(len(signature)):
        changed = bytearray(signature)
        changed[place] ^= 1 << place % 8
        with pytest.raises(InvalidSignature):
            PUBLIC.verify(changed, b"")


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, lambda: KEY.sign("text")),
        (TypeError, lambda: KEY.sign(7)),
        (TypeError, lambda: KEY.sign([1, 2])),
        (TypeError, lambda: KEY.sign(io.StringIO(""))),
        (TypeError, lambda: KEY.sign(b"", "context")),
        (TypeError, lambda: PUBLIC.verify(2420, b"")),
        (TypeError, lambda: PrivateKey.from_seed_bytes("ml-dsa-44", 32)),
        (TypeError, lambda: zqsig.load_private_key("key.pem")),
        (ValueError, lambda: KEY.sign(b"", bytes(256))),
        (ValueError, lambda: KEY.sign(b"", hash="md5")),
        (ValueError, lambda: KEY.sign_mu(bytes(63))),
        (ValueError, lambda: KEY.sign_mu(bytes(5000))),
        (ValueError, lambda: KEY.private_bytes("raw", "both")),
        (ValueError, lambda: PUBLIC.public_bytes("hex")),
        (ValueError, lambda: PrivateKey.generate("dilithium2")),
        (ValueError, lambda: zqsig.open_device("host", accel="full")),
        (InvalidKey, lambda: PrivateKey.from_seed_bytes("ml-dsa-44", SEED[1:])),
        (InvalidKey, lambda: PublicKey.from_public_bytes("ml-dsa-65", PUBLIC.public_bytes("raw"))),
    ],
)
def test_bad_arguments(error, call):
    with pytest.raises(error):
        call()


@each_scheme
@pytest.mark.parametrize("vector", ["s1", "s2"])
def test_a_secret_out_of_range_is_refused_though_all_else_agrees(scheme, vector):
    ref = REFERENCE[scheme]
    bits = (2 * ref.eta).bit_length()

    def key_with(value):
        rows = [[0] * 256 for _ in range(ref.l + ref.k)]
        rows[ref.l - 1 if vector == "s1" else -1][255] = value
        s1, s2 = (ref.M.vector([ref.R(list(r)) for r in v]) for v in (rows[: ref.l], rows[ref.l :]))
        t = (ref._expand_matrix_from_seed(SEED) @ s1.to_ntt()).from_ntt() + s2
        t1, t0 = t.power_2_round(13)
        tr = reference.digest("shake256", SEED + t1.bit_pack_t1())
        secrets = reference.pack([ref.eta - c for row in rows for c in row], bits)
        return SEED + noise(32) + tr + secrets + t0.bit_pack_t0()

    inside, outside = key_with(-ref.eta), key_with(-ref.eta - 1)
    public = PrivateKey.from_expanded_bytes(scheme, inside).public_key().public_bytes("raw")
    with pytest.raises(InvalidKey, match="inconsistent"):
        PrivateKey.from_expanded_bytes(scheme, outside)
    with zqsig.open_device(variant="portable") as device:
        assert SCHEMES[scheme].public_key(device, inside) == public
        with pytest.raises(InvalidKey):
            SCHEMES[scheme].public_key(device, outside)


@pytest.mark.parametrize("variant", [None, "prepared"])
def test_threads_may_share_the_host(variant):
    keys = [
        PrivateKey.from_seed_bytes(s, noise(32, str(i))) for s in reference.SETS for i in range(2)
    ] * 8
    with zqsig.open_device(variant=variant) as host, ThreadPoolExecutor(4) as pool:
        signatures = list(
            pool.map(lambda key: key.sign(b"", deterministic=True, device=host), keys)
        )
    assert signatures == [key.sign(b"", deterministic=True) for key in keys]


def test_repr_shows_no_secret():
    assert repr(KEY) == f"<PrivateKey of <PublicKey ml-dsa-44 {PUBLIC.key_hash()[:8].hex()}>>"
