"""A mu or a digest in place of the message, and a context that is not text."""

import hashlib
from pathlib import Path

import pytest

from tests.package import reference
from tests.package.key_samples import EXPANDED, FORMS
from tests.package.reference import SEED, framed
from zqsig import InvalidSignature, PrivateKey

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
MESSAGE, CONTEXT = b"message", b"\0\xff"
DIGEST, MU = hashlib.sha256(MESSAGE).digest(), KEY.public_key().mu(MESSAGE, CONTEXT)
HASHED = "--hash sha256 --context-hex 00ff"


@pytest.fixture
def run(cli):
    listed = f"{DIGEST.hex()}  message\n".encode()
    files = {"key": FORMS["seed"], "message": MESSAGE, "mu": MU, "digest": DIGEST, "sum": listed}
    for name, data in (files | {"hex": DIGEST.hex().encode()}).items():
        Path(name).write_bytes(data)
    return cli


@pytest.mark.parametrize(
    ("words", "hash"),
    [
        ("message --context-hex 00FF", None),
        ("mu --mu", None),
        *((f"{name} --digest {HASHED}", "sha256") for name in ("digest", "hex", "sum")),
    ],
)
def test_the_signature_is_that_of_the_message(run, words, hash):
    assert run(f"sign -k key --deterministic -o sig {words}")[0] == 0
    expected = reference.signature("ml-dsa-44", EXPANDED, framed(MESSAGE, CONTEXT, hash))
    assert Path("sig").read_bytes() == expected
    assert [run(f"verify -k key --sig sig {words} {more}")[0] for more in ("", "--stream")] == [
        0,
        0,
    ]
    Path("sig").write_bytes(KEY.sign(b"other", CONTEXT, hash=hash))
    assert run(f"verify -k key --sig sig {words}")[0] == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("digest --mu", "has 32 bytes, not 64"),
        ("hex --mu", "32 bytes once its text is decoded"),
        ("hex --digest --hash sha512", "32 bytes once its text is decoded"),
        ("mu --mu --context=", "do not apply"),
        ("mu --mu --hash sha512", "do not apply"),
        ("mu --mu --digest", "do not apply"),
        ("digest --digest", "needs the name of the hash"),
        ("message --context a --context-hex 00", "not both"),
        ("message --context-hex 0", "pairs of hex digits"),
        (f"message --context-hex {'00' * 256}", "256 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_what_does_not_fit_is_refused(run, words, cause):
    for command in ("sign -o sig", "verify --sig mu"):
        status, _, error = run(f"{command} -k key {words}")
        assert status == 2 and cause in error


@pytest.mark.filterwarnings("ignore:BLISS", "ignore:GLP")
def test_bliss_signs_a_digest_and_glp_does_not():
    key, digest = PrivateKey.from_seed_bytes("bliss-i", SEED), hashlib.sha512(MESSAGE).digest()
    signature = key.sign_digest(digest, deterministic=True)
    assert signature == key.sign(MESSAGE, deterministic=True)
    key.public_key().verify_digest(signature, digest)
    with pytest.raises(InvalidSignature):
        key.public_key().verify_digest(signature, digest[::-1])
    for call, cause in [
        (lambda: key.sign_digest(DIGEST), "has 32 bytes, not 64"),
        (lambda: key.sign_mu(MU), "does not apply"),
        (lambda: PrivateKey.generate("glp-i").sign_digest(DIGEST), "does not apply"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize(
    ("scheme", "weak", "strong"),
    [("44", "sha224", "shake128"), ("65", "sha256", "sha384"), ("87", "sha3-384", "shake256")],
)
def test_a_digest_that_is_weaker_than_the_set_gives_a_warning(recwarn, scheme, weak, strong):
    key = PrivateKey.from_seed_bytes(f"ml-dsa-{scheme}", SEED)
    key.sign(MESSAGE, hash=strong)
    assert not recwarn
    with pytest.warns(UserWarning, match=f"{weak} makes the signature weaker"):
        key.sign(MESSAGE, hash=weak)
