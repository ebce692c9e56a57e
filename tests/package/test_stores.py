"""PKCS#12 stores, against pyca/cryptography and OpenSSL's program."""

import subprocess
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import pkcs12

from tests.package.key_samples import (
    DER,
    ED25519,
    FORMS,
    RAW_PUBLIC,
    algorithm,
    certificate,
    certificate_of,
    integer,
    oid,
    public_key_info,
    saved,
    tlv,
)
from tests.package.reference import SEED
from zqsig import InvalidKey, load_private_key, load_public_key
from zqsig.formats import contents, encryption

WORDS = "p\xe4ss word"
PASSWORD = WORDS.encode()
PKCS = "1.2.840.113549.1"


def typed(name, value, wrap=tlv):
    return wrap(0x30, tlv(6, bytes.fromhex(oid(f"{PKCS}.{name}"))), wrap(0xA0, value))


def without_length(tag, *parts):
    return bytes([tag, 0x80]) + b"".join(parts) + b"\0\0"


def store(key, crt=None, mac=b"", more=b"", wrap=tlv):
    """With the key under its own encryption, if it has one, and nothing else."""
    bags = typed("12.10.1.1" if key in FORMS.values() else "12.10.1.2", key, wrap)
    bags += typed("12.10.1.3", typed("9.22.1", tlv(4, crt)), wrap) if crt else b""

    def data(value):
        return typed("7.1", wrap(0x24, tlv(4, value[:9]), tlv(4, value[9:])), wrap)

    return wrap(0x30, integer(3), data(wrap(0x30, data(wrap(0x30, bags)), more)), mac)


@pytest.fixture
def locked(monkeypatch):
    monkeypatch.setattr(encryption, "WRITTEN_ITERATIONS", 10)
    return encryption.encrypt(FORMS["both"], PASSWORD)


@pytest.mark.parametrize("wrap", [tlv, without_length], ids=["DER", "BER, as Java writes it"])
def test_a_store_gives_its_key(cli, monkeypatch, locked, wrap):
    data = store(locked, certificate(DER), wrap=wrap)
    assert load_private_key(data, PASSWORD).private_bytes("raw") == SEED
    assert load_public_key(data).public_bytes("raw") == RAW_PUBLIC
    assert load_private_key(store(FORMS["seed"], wrap=wrap)).private_bytes("raw") == SEED
    Path("store").write_bytes(data)
    monkeypatch.setenv("WORDS", WORDS)
    for command in ("sign", "verify"):
        assert cli(f"{command} -k store store --passphrase-from env:WORDS")[0] == 0
    assert cli("inspect store")[1].startswith("kind: PKCS#12 store\n")


def test_a_stores_certificate_is_held_to_its_dates(locked):
    old = certificate_of(public_key_info(RAW_PUBLIC), b"190101000000Z", b"200101000000Z")
    with pytest.raises(InvalidKey, match="outside its dates"):
        load_public_key(store(locked, old), PASSWORD)


def check_opens(data, password, certificates=1):
    """Older tools know no ML-DSA, so their stores hold another algorithm's key."""
    with pytest.raises(InvalidKey, match="algorithm is Ed25519"):
        load_private_key(data, password)
    if password:
        parts = contents.read(data)[0].open(password)
        (key,) = (part.open(password) for part in parts if contents.is_private(part))
        assert (key.info.whole, len(parts)) == (saved(ED25519, DER), 1 + certificates)
        for wrong, cause in ((None, "none was given"), (password[1:], "passphrase is wrong")):
            with pytest.raises(InvalidKey, match=cause):
                load_private_key(data, wrong)


@pytest.mark.parametrize(
    ("options", "password"),
    [
        *((each, WORDS) for each in ("", "-nomac", "-nomaciter -macalg sha1", "-macalg sha512")),
        ("-keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES", WORDS * 9),
        ("-legacy", WORDS),
        ("-legacy", ""),
        ("", ""),
    ],
)
def test_what_openssl_stores_is_read(options, password):
    command = ["openssl", "pkcs12", "-export", "-passout", f"pass:{password}", *options.split()]
    with_certificate = saved(ED25519) + certificate(key=ED25519)
    data = subprocess.check_output(command, input=with_certificate)
    check_opens(data, password.encode() or None, certificates=options != "-legacy")


def pyca_store(protection):
    crt = x509.load_pem_x509_certificate(certificate(key=ED25519))
    return pkcs12.serialize_key_and_certificates(b"name", ED25519, crt, None, protection)


def test_what_cryptography_stores_is_read_unless_it_was_altered():
    builder = serialization.PrivateFormat.PKCS12.encryption_builder().kdf_rounds(9)
    older = builder.key_cert_algorithm(pkcs12.PBES.PBESv1SHA1And3KeyTripleDESCBC)
    check_opens(pyca_store(older.hmac_hash(hashes.SHA1()).build(PASSWORD)), PASSWORD)
    check_opens(pyca_store(builder.build(PASSWORD)), PASSWORD)
    plain = pyca_store(serialization.NoEncryption())
    check_opens(plain, None)
    with pytest.raises(InvalidKey, match="or else the key is damaged"):
        load_private_key(plain.replace(SEED, SEED[::-1]), PASSWORD)


def mac(iterations):
    digest = tlv(0x30, algorithm(oid("2.16.840.1.101.3.4.2.1")), tlv(4, bytes(32)))
    return tlv(0x30, digest, tlv(4, b"salt"), integer(iterations))


def older(iterations):
    return algorithm(oid(f"{PKCS}.12.1.3"), tlv(0x30, tlv(4, b"salt"), integer(iterations)))


def sealed(iterations):
    kind = tlv(6, bytes.fromhex(oid(f"{PKCS}.7.1")))
    return typed("7.6", tlv(0x30, integer(0), tlv(0x30, kind, older(iterations), tlv(0x80, SEED))))


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        ("more than 3000000", store(FORMS["seed"], mac=mac(2**31))),
        ("more than 3000000", store(FORMS["seed"], more=sealed(2**31))),
        ("more than 3000000", store(tlv(0x30, older(2**31), tlv(4, SEED)), mac=mac(1))),
        ("iterations together", store(FORMS["seed"], mac=mac(10**6), more=sealed(10**6) * 3)),
        ("more than 512 elements", store(FORMS["seed"], more=sealed(1) * 100)),
        ("damaged", store(FORMS["seed"], mac=mac(0))),
        ("cut short", store(FORMS["seed"])[:-1]),
    ],
    ids=range(7),
)
def test_a_store_past_a_limit_is_refused_before_any_work(cause, data):
    with pytest.raises(InvalidKey, match=cause):
        load_private_key(data)
