"""Key files that are built without zqsig's own encoders."""

import base64
import datetime

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa
from pyasn1.codec.der import encoder
from pyasn1.type import univ

from tests.package import reference
from tests.package.reference import SEED

RAW_PUBLIC, EXPANDED = reference.key_pair("ml-dsa-44")
PYCA_KEY = mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED)
ED25519 = ed25519.Ed25519PrivateKey.from_private_bytes(SEED)
PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
ML_DSA_44 = "608648016503040311"


def tlv(tag, *parts):
    body = b"".join(parts)
    if len(body) < 128:
        return bytes([tag, len(body)]) + body
    width = (len(body).bit_length() + 7) // 8
    return bytes([tag, 0x80 + width]) + len(body).to_bytes(width, "big") + body


def integer(value):
    return tlv(2, value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True))


def algorithm(oid, *parameters):
    return tlv(0x30, tlv(6, bytes.fromhex(oid)), *parameters)


def pkcs8(inner, *more, version=0, oid=ML_DSA_44, parameters=b""):
    return tlv(0x30, integer(version), algorithm(oid, parameters), tlv(4, inner), *more)


def public_key_info(raw, oid=ML_DSA_44):
    return tlv(0x30, algorithm(oid), tlv(3, b"\0", raw))


def armoured(label, der):
    body = base64.encodebytes(der).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n".encode()


def oid(dotted):
    """In hex, as `algorithm` takes it."""
    return encoder.encode(univ.ObjectIdentifier(dotted))[2:].hex()


def certificate_of(key_info, start=b"260102000000Z", end=b"20510304000000Z"):
    """For a key of any algorithm. Its signature is empty."""
    name = tlv(0x30, tlv(0x31, tlv(0x30, tlv(6, b"\x55\4\3"), tlv(0x0C, b"example"))))
    dates = tlv(0x30, *(tlv(0x17 if len(each) == 13 else 0x18, each) for each in (start, end)))
    body = tlv(0x30, integer(1), algorithm(ML_DSA_44), name, dates, name, key_info)
    return tlv(0x30, body, algorithm(ML_DSA_44), tlv(3, b"\0"))


def certificate(encoding=PEM, key=PYCA_KEY, subject="example", issuer=None, comment=b""):
    subject, issuer = (
        x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        for name in (subject, issuer or subject)
    )
    days = datetime.datetime(2026, 1, 2), datetime.datetime(2051, 3, 4)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), 1, *days)
    extension = x509.UnrecognizedExtension(x509.ObjectIdentifier("1.2.3"), comment)
    return builder.add_extension(extension, False).sign(ED25519, None).public_bytes(encoding)


def saved(key, encoding=PEM, form="PKCS8", password=None):
    protection = serialization.BestAvailableEncryption(password) if password else None
    form = getattr(serialization.PrivateFormat, form)
    return key.private_bytes(encoding, form, protection or serialization.NoEncryption())


FORMS = {
    "seed": pkcs8(tlv(0x80, SEED)),
    "expanded": pkcs8(tlv(4, EXPANDED)),
    "both": pkcs8(tlv(0x30, tlv(4, SEED), tlv(4, EXPANDED))),
}
VERSION_2 = pkcs8(tlv(0x80, SEED), tlv(0x81, b"\0", RAW_PUBLIC), version=1)
