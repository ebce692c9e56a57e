"""Reading and writing RFC 9881 files."""

import base64
import datetime
import hashlib
import json
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa
from hypothesis import given
from hypothesis import strategies as st

from tests.package import reference
from tests.package.reference import SEED
from zqsig import InvalidKey, PrivateKey, load_private_key, load_public_key
from zqsig.formats.contents import holds_private_key
from zqsig.loading import load_any_public_key

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
OTHER = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
RAW_PUBLIC, EXPANDED = reference.key_pair("ml-dsa-44")
PEM = KEY.private_bytes().decode()


def tlv(tag, *parts):
    body = b"".join(parts)
    length = bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2, "big")
    return bytes([tag]) + length + body


def pkcs8(inner, *more, version=0, parameters=b""):
    algorithm = tlv(0x30, bytes.fromhex("0609608648016503040311"), parameters)
    return tlv(0x30, tlv(2, bytes([version])), algorithm, tlv(4, inner), *more)


def certificate(encoding):
    name = x509.Name.from_rfc4514_string("CN=example")
    day = datetime.datetime(2026, 1, 1)
    subject_key = mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED).public_key()
    builder = x509.CertificateBuilder(name, name, subject_key, 1, day, day)
    builder = builder.add_extension(x509.BasicConstraints(False, None), True)
    return builder.sign(ED25519, None).public_bytes(encoding)


def foreign(encoding, protection=None):
    protection = protection or serialization.NoEncryption()
    return ED25519.private_bytes(encoding, serialization.PrivateFormat.PKCS8, protection)


ED25519 = ed25519.Ed25519PrivateKey.from_private_bytes(SEED)
LOCKED = serialization.BestAvailableEncryption(b"passphrase")
FORMS = {
    "seed": pkcs8(tlv(0x80, SEED)),
    "expanded": pkcs8(tlv(4, EXPANDED)),
    "both": pkcs8(tlv(0x30, tlv(4, SEED), tlv(4, EXPANDED))),
}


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
    "CRLF": PEM.replace("\n", "\r\n").encode(),
    "byte-order mark": PEM.encode("utf-8-sig"),
    "UTF-16": PEM.encode("utf-16"),
    "UTF-16 big-endian": PEM.encode("utf-16-be"),
    "text around": f"Cl\xe9 de test\n{PEM}the end".encode("latin-1"),
    "one line": PEM.replace("\n", "").encode(),
    "indented": PEM.replace("\n", " \n\t").encode(),
    "with its certificate": certificate(serialization.Encoding.PEM) + PEM.encode(),
    "version 2": pkcs8(tlv(0x80, SEED), tlv(0x81, b"\0", RAW_PUBLIC), version=1),
    "attributes": pkcs8(tlv(0x80, SEED), tlv(0xA0, tlv(0x30, b"\x06\x01\x2a", tlv(0x31, b"\5\0")))),
}


@pytest.mark.parametrize("case", SAME_KEY)
def test_other_spellings_give_the_same_key(case):
    assert load_private_key(SAME_KEY[case]).private_bytes("raw") == SEED
    assert holds_private_key(SAME_KEY[case])


@pytest.mark.parametrize("encoding", [serialization.Encoding.PEM, serialization.Encoding.DER])
def test_a_certificate_gives_its_subjects_key(encoding):
    assert load_public_key(certificate(encoding)) == KEY.public_key()
    assert not holds_private_key(certificate(encoding))


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


REFUSED = [
    ("empty", b""),
    ("too large", bytes(2**20 + 1)),
    ("not a key", RAW_PUBLIC),
    ("not a key", FORMS["seed"][:-1]),
    ("not a key", b"\x30\x80" * 50_000),
    ("cut short", PEM[:60].encode()),
    ("no BEGIN", PEM[5:].encode()),
    ("base64", PEM.replace("M", "*").encode()),
    ("label is RSA PRIVATE KEY", PEM.replace("PRIVATE", "RSA PRIVATE").encode()),
    ("several keys", KEY.private_bytes() + OTHER.private_bytes()),
    ("private key is needed", KEY.public_key().public_bytes()),
    ("Ed25519", foreign(serialization.Encoding.PEM)),
    ("passphrase", foreign(serialization.Encoding.PEM, LOCKED)),
    ("passphrase", foreign(serialization.Encoding.DER, LOCKED)),
    ("parameters", pkcs8(tlv(0x80, SEED), parameters=b"\5\0")),
    ("version", pkcs8(tlv(0x80, SEED), version=2)),
    ("none of RFC 9881's forms", pkcs8(SEED[1:])),
    ("seed has 31 bytes", pkcs8(tlv(0x80, SEED[1:]))),
    ("seed has 0 bytes", pkcs8(tlv(0x80))),
    ("expanded key has 2559 bytes", pkcs8(tlv(4, EXPANDED[1:]))),
    ("seed does not give", pkcs8(tlv(0x30, tlv(4, SEED), tlv(4, flipped(EXPANDED, 40))))),
    ("t0 or tr", pkcs8(tlv(4, flipped(EXPANDED, 127)))),
    ("t0 or tr", pkcs8(tlv(4, flipped(EXPANDED, 2559)))),
    ("another's", pkcs8(tlv(0x80, bytes(32)), tlv(0x81, b"\0", RAW_PUBLIC), version=1)),
]


@pytest.mark.parametrize(("cause", "data"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_refusal_names_its_cause(cause, data):
    with pytest.raises(InvalidKey, match=cause):
        load_private_key(data)


@given(
    st.sampled_from(
        [
            *FORMS.values(),
            SAME_KEY["version 2"],
            KEY.public_key().public_bytes("der"),
            certificate(serialization.Encoding.DER),
        ]
    ),
    st.integers(0, 130),
    st.integers(0, 3),
    st.binary(max_size=10),
)
def test_damage_gives_a_working_key_or_a_refusal(der, place, removed, inserted):
    damaged = der[:place] + inserted + der[place + removed :]
    armoured = b"-----BEGIN PUBLIC KEY-----%s-----END PUBLIC KEY-----" % base64.b64encode(damaged)
    for data in (damaged, armoured):
        with suppress(InvalidKey):
            key = load_any_public_key(data)
            assert load_public_key(key.public_bytes()) == key


def test_the_rfcs_examples_and_other_tools_files(vectors):
    folder = vectors / "formats"
    entries = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    assert len(entries) == 42
    for entry in entries:
        data = (folder / entry["file"]).read_bytes()
        if entry["status"] == "ok":
            raw = load_any_public_key(data).public_bytes("raw")
            assert hashlib.sha256(raw).hexdigest() == entry["pk_sha256"], entry["id"]
        else:
            with pytest.raises(InvalidKey, match=entry["status"]):
                load_private_key(data)
