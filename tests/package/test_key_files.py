"""Reading and writing key files and certificates."""

import base64
import hashlib
import json
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, mldsa, rsa
from cryptography.hazmat.primitives.serialization import pkcs7, pkcs12
from hypothesis import given
from hypothesis import strategies as st

from tests.package.key_samples import (
    DER,
    ED25519,
    EXPANDED,
    FORMS,
    PEM,
    PYCA_KEY,
    RAW_PUBLIC,
    VERSION_2,
    algorithm,
    armoured,
    certificate,
    certificate_of,
    pkcs8,
    public_key_info,
    saved,
    tlv,
)
from tests.package.reference import SEED, noise
from zqsig import InvalidKey, InvalidToken, PrivateKey, load_private_key, load_public_key
from zqsig.cli.inspect import describe
from zqsig.formats import asn1, contents
from zqsig.formats.contents import holds_private_key

strictly = pytest.mark.filterwarnings("error::UserWarning")

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
OTHER = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
TEXT = KEY.private_bytes().decode()
RSA, CURVE = rsa.generate_private_key(65537, 1024), ec.derive_private_key(7, ec.SECP256R1())
PYCA_OTHER = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(32))
ROUND_3_OID = "2b0601040102820b070605"


@strictly
@pytest.mark.parametrize("form", FORMS)
def test_each_private_form_is_written_and_read(form):
    assert KEY.private_bytes("der", form) == FORMS[form]
    loaded = load_private_key(KEY.private_bytes("pem", form))
    assert loaded.private_bytes("raw", "expanded") == EXPANDED
    assert loaded.private_bytes("der") == FORMS["expanded" if form == "expanded" else "seed"]


def test_a_seed_cannot_be_had_from_an_expanded_key():
    with pytest.raises(ValueError, match="without its seed"):
        load_private_key(FORMS["expanded"]).private_bytes(form="seed")


SAME_KEY = {
    "UTF-16 without a mark": TEXT.encode("utf-16-be"),
    "Latin-1 around": f"Cl\xe9 de test\n{TEXT}the end".encode("latin-1"),
    "out of JSON": json.dumps({"key": TEXT}).encode(),
    "without armour": base64.encodebytes(FORMS["seed"]),
    "DER in hex": FORMS["seed"].hex().encode(),
    "twice": TEXT.encode() * 2,
    "with its certificate": certificate() + TEXT.encode(),
    "with an RSA issuer's certificate": TEXT.encode() + certificate(key=RSA),
    "with its certificate in DER": certificate(DER) + FORMS["seed"],
    "version 2": VERSION_2,
    "UTF-32, high byte first": f"\ufeff{FORMS['seed'].hex()}".encode("utf-32-be"),
    "BER without its length": b"\x30\x80" + FORMS["seed"][2:] + b"\0\0",
    "attributes": pkcs8(tlv(0x80, SEED), tlv(0xA0, tlv(0x30, b"\x06\x01\x2a", tlv(0x31, b"\5\0")))),
}


@strictly
@pytest.mark.parametrize("case", SAME_KEY)
def test_other_spellings_give_the_same_key(case):
    assert load_private_key(SAME_KEY[case]).private_bytes("raw") == SEED
    assert holds_private_key(SAME_KEY[case])


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (pkcs8(SEED), r"lacks the \[0\] tag"),
        (pkcs8(tlv(4, SEED)), r"lacks the \[0\] tag"),
        (pkcs8(EXPANDED), "lacks the inner OCTET STRING"),
        (FORMS["seed"] + b"\r\n", r"stray bytes follow the key's DER \(2\)"),
        (armoured("PRIVATE KEY", FORMS["both"] + b"\x30\0"), "stray bytes"),
        (certificate(DER) + b"\0", "stray bytes"),
    ],
    ids=["bare seed", "plain seed", "bare expanded", "stray", "in PEM", "after a certificate"],
)
def test_a_form_that_does_not_conform_is_read_with_a_warning(data, warning):
    with pytest.warns(UserWarning, match=warning) as caught:
        assert load_public_key(data) == KEY.public_key()
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize("start", [b"\x80\x1e", b"\x04\x1e", b"\x30\x1e"])
def test_a_bare_seed_may_look_like_der(start):
    with pytest.warns(UserWarning, match="does not conform"):
        assert load_private_key(pkcs8(start + SEED[2:])).private_bytes("raw") == start + SEED[2:]


LEAF = certificate(issuer="middle")
MIDDLE = certificate(key=PYCA_OTHER, subject="middle", issuer="root")
ROOT = certificate(key=RSA, subject="root")
TRUST = tlv(0x30, algorithm("2b06010505070303"), tlv(0x0C, b"alias"))
SAME_PUBLIC_KEY = {
    "certificate": certificate(),
    "certificate in DER": certificate(DER),
    "with the private key": TEXT.encode() + certificate(),
    "with an encrypted key": saved(PYCA_KEY, password=b"x") + certificate(),
    "with the public key": KEY.public_key().public_bytes() + certificate(),
    "trusted": armoured("TRUSTED CERTIFICATE", certificate(DER) + TRUST),
    "trusted, with a key's identifier": armoured(
        "TRUSTED CERTIFICATE", certificate(DER) + tlv(0x30, algorithm("2a03"), tlv(4, b"id"))
    ),
    "trusted in DER": certificate(DER) + TRUST,
    "renewed": certificate_of(public_key_info(RAW_PUBLIC), end=b"260103000000Z") + certificate(DER),
    "chain": LEAF + MIDDLE + ROOT,
    "chain from its root": ROOT + MIDDLE + LEAF,
    "PEM inside DER": certificate(DER, comment=OTHER.public_key().public_bytes()),
}


@strictly
@pytest.mark.parametrize("case", SAME_PUBLIC_KEY)
def test_a_certificate_gives_its_subjects_key(case):
    assert load_public_key(SAME_PUBLIC_KEY[case]) == KEY.public_key()
    assert holds_private_key(SAME_PUBLIC_KEY[case]) == case.endswith(("private key", "ed key"))


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def nested(depth):
    return tlv(0x30, nested(depth - 1)) if depth else b""


REQUEST = x509.CertificateSigningRequestBuilder(x509.Name([])).sign(ED25519, None)
STORE = pkcs12.serialize_key_and_certificates(b"", CURVE, None, None, serialization.NoEncryption())
MANY = [x509.load_pem_x509_certificate(certificate(subject=f"{n}")) for n in range(40)]
OPENSSH = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
FOREIGN_PRIVATE = [
    ("algorithm is Ed25519", saved(ED25519)),
    ("algorithm is RSA", saved(RSA)),
    ("algorithm is RSA", saved(RSA, DER, "TraditionalOpenSSL")),
    ("label is RSA PRIVATE KEY", saved(RSA, PEM, "TraditionalOpenSSL")),
    ("label is RSA PRIVATE KEY", saved(RSA, PEM, "TraditionalOpenSSL", b"x")),
    ("algorithm is elliptic-curve", saved(CURVE, DER, "TraditionalOpenSSL")),
    ("label is OPENSSH PRIVATE KEY", saved(ED25519, PEM, "OpenSSH")),
    ("algorithm is round-3 Dilithium", pkcs8(tlv(4, EXPANDED[32:]), oid=ROUND_3_OID)),
    ("2528 bytes is round-3 Dilithium's", pkcs8(tlv(4, EXPANDED[32:]))),
    ("2528 bytes is round-3 Dilithium's", pkcs8(EXPANDED[32:])),
    ("algorithm is elliptic-curve", STORE),
    ("JSON Web Key", json.dumps({"kty": "AKP", "pub": "AAAA", "priv": "AAAA"}).encode("utf-16")),
    ("Java key store", bytes.fromhex("feedfeed00000002") + noise(99)),
]
REFUSED = [
    *FOREIGN_PRIVATE,
    ("empty", b""),
    ("too large", TEXT.encode().ljust(2**20 + 1)),
    ("not a key", RAW_PUBLIC),
    ("nested more than 16", b"\x30\x80" * 50_000),
    ("not a key", nested(16)),
    ("nested more than 16", nested(17)),
    ("nested more than 16", pkcs8(nested(17))),
    ("more than 512 elements", pkcs8(tlv(0x80, SEED), tlv(0xA0, b"\5\0" * 400_000))),
    ("more than 32 PEM blocks", TEXT.encode() * 33),
    ("more than 32 keys", FORMS["seed"] * 33),
    ("damaged", pkcs8(SEED, oid="2a" + "81" * 900_000 + "01")),
    ("cut short", FORMS["seed"][:-1]),
    ("cut short", TEXT[:60].encode()),
    ("no BEGIN", TEXT[5:].encode()),
    ("base64", TEXT.replace("M", "*").encode()),
    ("block is damaged", armoured("PRIVATE KEY", FORMS["seed"][:-3])),
    ("old encryption", TEXT.replace("\n", "\nProc-Type: 4,ENCRYPTED\n", 1).encode()),
    ("label is X509 CRL", armoured("X509 CRL", b"")),
    ("certificate request", REQUEST.public_bytes(PEM)),
    ("OpenSSH key", ED25519.public_key().public_bytes(*OPENSSH)),
    ("JSON Web Key", json.dumps({"keys": [{"kty": "AKP", "pub": "AAAA"}]}).encode()),
    *(("PKCS#7 or CMS", pkcs7.serialize_certificates(MANY, each)) for each in (PEM, DER)),
    ("PKCS#7 or CMS", base64.encodebytes(pkcs7.serialize_certificates(MANY, DER))),
    ("another's", pkcs8(tlv(4, EXPANDED + flipped(RAW_PUBLIC, 1311)))),
    ("several keys", KEY.private_bytes() + OTHER.private_bytes()),
    ("several keys", KEY.private_bytes("der") + OTHER.private_bytes("der")),
    ("private key is needed", KEY.public_key().public_bytes()),
    ("parameters", pkcs8(tlv(0x80, SEED), parameters=b"\5\0")),
    ("version", pkcs8(tlv(0x80, SEED), version=2)),
    ("none of its forms", pkcs8(SEED[1:])),
    ("none of its forms", pkcs8(tlv(0x80, SEED) + b"\0")),
    ("seed has 31 bytes", pkcs8(tlv(0x80, SEED[1:]))),
    ("seed has 0 bytes", pkcs8(tlv(0x80))),
    ("expanded key has 2559 bytes", pkcs8(tlv(4, EXPANDED[1:]))),
    ("seed does not give", pkcs8(tlv(0x30, tlv(4, SEED), tlv(4, flipped(EXPANDED, 40))))),
    ("t0 or tr", pkcs8(tlv(4, flipped(EXPANDED, 127)))),
    ("t0 or tr", pkcs8(tlv(4, flipped(EXPANDED, 2559)))),
    ("another's", pkcs8(tlv(0x80, bytes(32)), tlv(0x81, b"\0", RAW_PUBLIC), version=1)),
]
REFUSED_PUBLIC = [
    ("algorithm is RSA", certificate(key=RSA, issuer="middle") + MIDDLE),
    ("algorithm is RSA", RSA.public_key().public_bytes(DER, serialization.PublicFormat.PKCS1)),
    ("round-3 Dilithium", public_key_info(RAW_PUBLIC, ROUND_3_OID)),
    ("has 1311 bytes", public_key_info(RAW_PUBLIC[1:])),
    ("several keys", certificate() + MIDDLE),
    ("none was given", saved(PYCA_KEY, password=b"x")),
]


@pytest.mark.parametrize(
    ("load", "cause", "data"),
    [
        pytest.param(load, cause, data, id=cause)
        for load, cases in ((load_private_key, REFUSED), (load_public_key, REFUSED_PUBLIC))
        for cause, data in cases
    ],
)
def test_a_refusal_names_its_cause(load, cause, data):
    with pytest.raises(InvalidKey, match=cause):
        load(data)


@strictly
@pytest.mark.parametrize("inner", [tlv(4, EXPANDED + RAW_PUBLIC), EXPANDED + RAW_PUBLIC], ids=len)
def test_an_expanded_key_may_have_its_public_key_appended(inner):
    assert load_private_key(pkcs8(inner)).private_bytes("raw") == EXPANDED


@pytest.mark.parametrize(
    ("start", "end", "dates"),
    [
        (b"190101000000Z", b"200101000000Z", "2019-01-01 to 2020-01-01"),
        (b"500101000000Z", b"680101000000Z", "1950-01-01 to 1968-01-01"),
        (b"29990101000000Z", b"99991231235959Z", "2999-01-01 to 9999-12-31"),
    ],
)
def test_a_certificate_outside_its_dates_gives_only_its_bare_key(cli, start, end, dates):
    data = certificate_of(public_key_info(RAW_PUBLIC), start, end)
    for each in (data, data + FORMS["seed"]):
        with pytest.raises(InvalidKey, match=f"outside its dates, {dates}"):
            load_public_key(each)
    assert load_public_key(data, check_dates=False) == KEY.public_key()
    Path("crt").write_bytes(data)
    Path("crt.sig").write_bytes(KEY.sign(data))
    status, out, error = cli("verify -k crt crt")
    assert (status, out) == (2, "") and "`zqsig pubkey` gives the bare key" in error
    assert f"dates: {dates}, so not valid now" in cli("inspect crt")[1]
    assert cli("pubkey crt -o pub")[0] == cli("verify -k pub crt")[0] == 0


def test_a_file_at_the_limits_is_read():
    assert load_private_key((TEXT * 32).encode().ljust(2**20)).private_bytes("raw") == SEED


def test_another_algorithms_private_key_is_precious_too():
    assert [cause for cause, data in FOREIGN_PRIVATE if not holds_private_key(data)] == []


LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\t", "\n\n", "\xa0\n", " ", ""])
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
PROSE = st.text(st.characters(codec="utf-8", exclude_characters="-\0"), max_size=40)
LABELLED = [
    *(("PRIVATE KEY", der) for der in (*FORMS.values(), VERSION_2)),
    ("PUBLIC KEY", public_key_info(RAW_PUBLIC)),
    ("CERTIFICATE", certificate(DER)),
]


@strictly
@given(st.sampled_from(LABELLED), st.integers(1, 200), LINE_ENDS, ENCODINGS, PROSE, PROSE)
def test_any_respelling_reads_the_same(block, width, line_end, encoding, before, after):
    label, body = block[0], base64.b64encode(block[1]).decode()
    lines = [body[i : i + width] for i in range(0, len(body), width)]
    text = line_end.join(
        [before, f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", after]
    )
    assert load_public_key(text.encode(encoding)) == KEY.public_key()


@st.composite
def damaged(draw):
    der = draw(
        st.sampled_from([*(der for _, der in LABELLED), saved(PYCA_KEY, DER, password=b"x")])
    )
    place = draw(st.integers(0, 130))
    if draw(st.booleans()):  # the lengths still hold, so this reaches further
        return der[:place] + draw(st.binary(min_size=1, max_size=1)) + der[place + 1 :]
    return der[:place] + draw(st.binary(max_size=10)) + der[place + draw(st.integers(0, 3)) :]


TREES = st.recursive(
    st.builds(tlv, st.sampled_from([1, 2, 3, 4, 5, 6, 12, 0x80, 0x81]), st.binary(max_size=9)),
    lambda inner: st.builds(
        lambda tag, parts: tlv(tag, *parts),
        st.sampled_from([0x30, 0x30, 0x31, 0xA0]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.one_of(damaged(), damaged(), TREES, TREES.map(pkcs8), st.binary()))
def test_any_bytes_give_a_working_key_or_a_refusal(der):
    for data in (der, armoured("PUBLIC KEY", der)):
        with suppress(InvalidKey, InvalidToken):
            list(map(describe, contents.read(data)))
        try:
            key = load_public_key(data, check_dates=False)
        except InvalidKey:
            continue
        assert load_public_key(key.public_bytes()) == key


@given(TREES, st.binary(max_size=4))
def test_an_elements_extent_is_exact(der, more):
    assert asn1.outline(der + more).length == len(der)
    assert asn1.outline(der[:-1]) is None


def test_the_rfcs_examples_and_other_tools_files(vectors, cli):
    folder = vectors / "formats"
    entries = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    assert len(entries) == 42
    Path("file").write_bytes(b"message")
    for entry in entries:
        path, is_private = folder / entry["file"], entry["kind"] == "private_key"
        if entry["status"] != "ok":
            with pytest.raises(InvalidKey, match=entry["status"]):
                load_private_key(path.read_bytes())
            for command in ("pubkey", "inspect", "sign file -k"):
                status, _, error = cli(command, path)
                assert status == 2 and entry["status"] in error, entry["id"]
            continue
        key = (load_private_key if is_private else load_public_key)(path.read_bytes())
        raw = (key.public_key() if is_private else key).public_bytes("raw")
        assert hashlib.sha256(raw).hexdigest() == entry["pk_sha256"], entry["id"]
        if entry["seed"]:
            assert key.private_bytes("raw").hex() == entry["seed"]
        assert cli("pubkey --format raw -o raw", path)[0] == 0 and Path("raw").read_bytes() == raw
        status, facts, error = cli("inspect", path)
        assert (status, error) == (0, "") and f"scheme: {entry['set'].lower()}\n" in facts
        assert facts.startswith(f"kind: {entry['kind'].replace('_', ' ')}\n")
        if is_private and entry["certificate"]:
            assert cli("sign file -k", path)[0] == 0
            assert cli("verify file -k", folder / entry["certificate"])[0] == 0
