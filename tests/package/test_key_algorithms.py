"""The key files of ML-KEM, of the pre-hash identifiers, and of what is only verified."""

import stat
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mlkem

from tests.package import reference
from tests.package.key_samples import (
    DER,
    PEM,
    armoured,
    certificate_of,
    oid,
    pkcs8,
    public_key_info,
    saved,
    tlv,
)
from tests.package.reference import SEED, framed, noise
from zqsig import (
    InvalidKey,
    InvalidSignature,
    KemPrivateKey,
    OnlineSigner,
    PublicKey,
    Token,
    load_private_key,
    load_public_key,
)
from zqsig.formats import encryption

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NIST = "2.16.840.1.101.3.4"
KEM_SEED = noise(64)
PYCA = {"ml-kem-768": mlkem.MLKEM768PrivateKey, "ml-kem-1024": mlkem.MLKEM1024PrivateKey}
SPKI = serialization.PublicFormat.SubjectPublicKeyInfo


def public_files(info):
    crt = certificate_of(info)
    return info, crt, armoured("PUBLIC KEY", info), armoured("CERTIFICATE", crt)


@pytest.mark.parametrize(("last", "size"), [(1, 512), (2, 768), (3, 1024)])
def test_each_form_of_an_ml_kem_key_is_written_and_read(last, size):
    key, name = KemPrivateKey.from_seed_bytes(f"ml-kem-{size}", KEM_SEED), oid(f"{NIST}.4.{last}")
    expanded, public = key.private_bytes("raw", "expanded"), key.public_key().public_bytes("raw")
    both = tlv(0x30, tlv(4, KEM_SEED), tlv(4, expanded))
    forms = {"seed": tlv(0x80, KEM_SEED), "expanded": tlv(4, expanded), "both": both}
    for form, inner in forms.items():
        assert key.private_bytes("der", form) == pkcs8(inner, oid=name)
    for inner in (*forms.values(), tlv(4, expanded + public)):
        assert load_private_key(pkcs8(inner, oid=name)).private_bytes("raw", "expanded") == expanded
    for data in public_files(public_key_info(public, name)):
        assert load_public_key(data) == key.public_key()
    for cause, data in {
        "seed does not give": pkcs8(tlv(0x30, tlv(4, bytes(64)), tlv(4, expanded)), oid=name),
        "seed has 32 bytes": pkcs8(tlv(0x80, SEED), oid=name),
        "cannot open": pkcs8(tlv(4, b"\1" * 384 + expanded[384:]), oid=name),
        "is blank": pkcs8(tlv(4, bytes(384) + expanded[384:]), oid=name),
        "not below the modulus": public_key_info(b"\xff\xff" + public[2:], name),
    }.items():
        with pytest.raises(InvalidKey, match=cause):
            load_public_key(data)


@pytest.mark.parametrize("scheme", PYCA)
def test_ml_kem_keys_and_ciphertexts_pass_both_ways(scheme, monkeypatch):
    monkeypatch.setattr(encryption, "WRITTEN_ITERATIONS", 10)
    ours, theirs = KemPrivateKey.from_seed_bytes(scheme, KEM_SEED), PYCA[scheme].generate()
    locked = ours.private_bytes(password=b"words")
    copy = serialization.load_pem_private_key(locked, b"words")
    assert (ours.private_bytes(), ours.private_bytes("der")) == (saved(copy), saved(copy, DER))
    assert ours.public_key().public_bytes() == copy.public_key().public_bytes(PEM, SPKI)
    secret, ciphertext = copy.public_key().encapsulate()
    assert ours.decapsulate(ciphertext) == secret
    secret, ciphertext = load_public_key(theirs.public_key().public_bytes(DER, SPKI)).encapsulate()
    assert theirs.decapsulate(ciphertext) == secret
    opened = load_private_key(saved(theirs, password=b"words"), b"words")
    assert opened.decapsulate(ciphertext) == secret


@pytest.fixture
def kem(cli):
    assert cli("keygen --scheme ml-kem-768 -o key")[0] == cli("pubkey key -o pub")[0] == 0
    assert cli("encapsulate -k pub -o ciphertext --secret sent")[0] == 0
    return cli


def test_the_commands_share_a_secret_with_cryptography(kem):
    theirs = serialization.load_pem_private_key(Path("key").read_bytes(), None)
    assert theirs.decapsulate(Path("ciphertext").read_bytes()) == Path("sent").read_bytes()
    secret, ciphertext = theirs.public_key().encapsulate()
    Path("theirs").write_text(ciphertext.hex())
    assert kem("decapsulate -k key theirs --secret received")[0] == 0
    assert Path("received").read_bytes() == secret
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("sent", "received")} == {0o600}
    assert "scheme: ml-kem-768\nform: seed\n" in kem("inspect key")[1]
    assert "as a ciphertext: ml-kem-768" in kem("inspect ciphertext")[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("encapsulate -k pub -o same --secret ./same", "a place each"),
        ("encapsulate -k pub -o new --secret sent", "sent exists"),
        ("encapsulate -k pub -o key --secret new", "may hold a private key"),
        ("encapsulate -k pub -o new --secret other --variant small", "does not apply"),
        ("encapsulate -k signing -o new --secret other", "is a signature scheme"),
        ("decapsulate -k key ciphertext --secret key --force", "also an input"),
        ("decapsulate -k key sent --secret new", "has 32 bytes, not 1088"),
        ("decapsulate -k pub ciphertext --secret new", "a private key is needed"),
        ("sign -k key pub", "encapsulates keys"),
        ("verify -k pub pub --sig sent", "encapsulates keys"),
        ("keygen --scheme newhope-512 -o new", "no key files"),
    ],
)
def test_a_misused_kem_changes_nothing(kem, command, cause):
    Path("signing").write_bytes(pkcs8(tlv(0x80, SEED)))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, error = kem(command)
    assert status == 2 and cause in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(("last", "scheme"), list(enumerate(reference.SETS, 32)))
def test_a_hash_ml_dsa_key_implies_its_hash_and_refuses_another(cli, last, scheme):
    name, (raw, expanded) = oid(f"{NIST}.3.{last}"), reference.key_pair(scheme)
    data, info = pkcs8(tlv(0x80, SEED), oid=name), public_key_info(raw, name)
    key = load_private_key(data)
    public = key.public_key()
    assert (key.private_bytes("der"), public.public_bytes("der")) == (data, info)
    assert {load_public_key(each) for each in public_files(info)} == {public}
    assert (public.scheme, public.implied_hash) == (scheme, "sha512")

    expected = reference.signature(scheme, expanded, framed(b"m", hash="sha512"))
    for choice in ({}, {"hash": "SHA512"}):
        assert key.sign(b"m", deterministic=True, **choice) == expected
        public.verify(expected, b"m", stream=True, **choice)
    with pytest.raises(InvalidSignature):
        public.verify(reference.signature(scheme, expanded, framed(b"m")), b"m")
    for call in (
        lambda: key.sign(b"m", hash="sha3-512"),
        lambda: public.verify(expected, b"m", hash="shake256"),
        lambda: OnlineSigner(key).sign(b"m", hash="sha3-512"),
        lambda: key.sign_mu(bytes(64)),
        lambda: public.verify_mu(expected, bytes(64)),
        lambda: public.mu(b"m"),
    ):
        with pytest.raises(ValueError, match="for sha512 only"):
            call()
    Path("key").write_bytes(data)
    Path("m").write_bytes(b"m")
    Path("m.sig").write_bytes(expected)
    assert [cli(f"verify -k key m {more}")[0] for more in ("", "--hash sha3-512")] == [0, 2]


def test_a_scheme_without_an_identifier_has_only_raw_keys():
    with pytest.warns(UserWarning, match="NewHope"):
        key = KemPrivateKey.from_seed_bytes("newhope-512", KEM_SEED)
    assert key.private_bytes("raw") == KEM_SEED
    for export, cause in ((key.private_bytes, "from raw"), (key.public_key().public_bytes, "raw")):
        with pytest.raises(ValueError, match=cause):
            export()


def test_no_token_carries_a_key_that_is_for_one_hash():
    plain = load_private_key(pkcs8(tlv(0x80, SEED)))
    limited = load_private_key(pkcs8(tlv(0x80, SEED), oid=oid(f"{NIST}.3.32")))
    for signer, key in ((plain, limited), (limited, plain)):
        with pytest.raises(ValueError, match="for sha512 only"):
            Token.trust(signer, bytes(16), 1, 0, key.public_key(), "root")


SIZES = ("128s", "128f", "192s", "192f", "256s", "256f")
SLH_DSA = [f"slh-dsa-{hash}-{size}" for hash in ("sha2", "shake") for size in SIZES]
PREHASHES = ["sha256"] * 2 + ["sha512"] * 4 + ["shake128"] * 2 + ["shake256"] * 4


@pytest.mark.parametrize("place", range(12))
@pytest.mark.parametrize("is_prehashed", [False, True])
def test_an_slh_dsa_file_gives_its_public_key(place, is_prehashed):
    name, raw = (
        oid(f"{NIST}.3.{place + (35 if is_prehashed else 20)}"),
        noise(32 + place % 6 // 2 * 16),
    )
    info, private = public_key_info(raw, name), bytes(len(raw)) + raw
    inners = (private, tlv(4, private), tlv(4, private + raw))
    for data in (*public_files(info), *(pkcs8(inner, oid=name) for inner in inners)):
        key = load_public_key(data)
        assert (key.scheme, key.public_bytes("der")) == (SLH_DSA[place], info)
        assert key.implied_hash == (PREHASHES[place] if is_prehashed else None)
    for inner in (private[1:], tlv(4, private + raw[::-1])):
        with pytest.raises(InvalidKey, match="not a sound"):
            load_public_key(pkcs8(inner, oid=name))
    with pytest.raises(InvalidKey, match="only verifies"):
        load_private_key(pkcs8(private, oid=name))


@pytest.mark.parametrize(
    ("scheme", "raw", "names"),
    [
        ("falcon-512", b"\x09" + noise(896), "9999.3.11 9999.3.6 9999.3.1 9999.3.16"),
        ("falcon-1024", b"\x0a" + noise(1792), "9999.3.14 9999.3.9 9999.3.4 9999.3.19"),
        ("dilithium2", noise(1312), "6.1.4.1.2.267.7.4.4"),
        ("sphincs-sha256-128s", noise(32), "9999.6.4.16 6.1.4.1.22554.2.5.19"),
        ("sphincs-sha256-128f", noise(32), "9999.6.4.13 6.1.4.1.22554.2.5.20"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_round_3_public_key_has_files(cli, scheme, raw, names):
    key, names = PublicKey.from_public_bytes(scheme, raw), [oid(f"1.3.{n}") for n in names.split()]
    assert key.public_bytes("der") == public_key_info(raw, names[0])
    wrapped = [tlv(4, raw), tlv(0x30, tlv(4, raw[:16]), tlv(4, raw[16:]))]
    wrapped += [raw[1:], tlv(0x30, tlv(4, raw[1:]))] if "falcon" in scheme else []
    files = [data for name in names for data in public_files(public_key_info(raw, name))]
    files += [public_key_info(each, names[0]) for each in wrapped]
    assert {load_public_key(data) for data in files} == {key}
    Path("both").write_bytes(pkcs8(bytes(32) + raw, oid=names[0]) + files[1])
    assert cli("pubkey both") == (0, key.public_bytes().decode(), "")
