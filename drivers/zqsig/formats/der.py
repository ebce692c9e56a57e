"""The DER around a key, whatever its algorithm. A scheme reads what is inside."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from pyasn1.type import univ

from zqsig.errors import InvalidKey
from zqsig.formats import asn1, certificates, pbes2


@dataclass(frozen=True, repr=False)
class KeyInfo:
    oid: str
    parameters: bytes | None  # the algorithm's, in DER
    public: bytes | None
    private: bytes | None
    whole: bytes  # the key's own DER, without any certificate around it


class Kind(Enum):
    PRIVATE = "private key"
    ENCRYPTED = "private key under a passphrase"
    PUBLIC = "public key"
    CERTIFICATE = "certificate"
    REQUEST = "certificate request"
    PKCS12 = "PKCS#12 store"
    OTHER = "PEM block"


class Content(NamedTuple):
    kind: Kind
    key: KeyInfo | None = None


_PUBLIC_KEY = asn1.sequence({"algorithm": asn1.ALGORITHM, "key": univ.BitString()})
_PRIVATE_KEY = asn1.sequence(  # RFC 5958's OneAsymmetricKey: PKCS#8, versions 1 and 2
    {
        "version": univ.Integer(),
        "algorithm": asn1.ALGORITHM,
        "key": univ.OctetString(),
        "attributes?": asn1.implicit(0, univ.SetOf(componentType=univ.Any())),
        "public?": asn1.implicit(1, univ.BitString()),
    }
)
_BARE_PRIVATE_KEY = asn1.sequence(  # as strongSwan writes BLISS keys, without PKCS#8
    {"oid": univ.ObjectIdentifier(), **{name: univ.BitString() for name in ("a", "f", "g")}}
)

# The rest is only so that a message can name what the user has given.
_RSA, _CURVE = "1.2.840.113549.1.1", "1.2.840.10045.2.1"
_CURVE_PRIVATE_KEY = {
    "version": univ.Integer(),
    "key": univ.OctetString(),
    "curve?": asn1.explicit(0, univ.ObjectIdentifier()),
    "public?": asn1.explicit(1, univ.BitString()),
}
_REQUESTED = {
    "version": univ.Integer(),
    "subject": univ.Any(),
    "key": _PUBLIC_KEY,
    "attributes": univ.Any(),
}
_REQUEST = {"body": asn1.sequence(_REQUESTED), "algorithm": univ.Any(), "value": univ.BitString()}
_PKCS12 = {"version": univ.Integer(), "content": asn1.ALGORITHM, "mac?": univ.Any()}
_OTHER_STRUCTURES = (
    (Kind.PRIVATE, _RSA, asn1.sequence({f"number{i}": univ.Integer() for i in range(9)})),
    (Kind.PUBLIC, _RSA, asn1.sequence({"modulus": univ.Integer(), "exponent": univ.Integer()})),
    (Kind.PRIVATE, _CURVE, asn1.sequence(_CURVE_PRIVATE_KEY)),
    (Kind.REQUEST, None, asn1.sequence(_REQUEST)),
    (Kind.PKCS12, None, asn1.sequence(_PKCS12)),
)
_OTHER_ALGORITHMS = {
    _RSA: "RSA",
    _CURVE: "elliptic-curve",
    "1.2.840.10040.4.1": "DSA",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    "1.3.6.1.4.1.2.267.7": "round-3 Dilithium",
    "1.3.6.1.4.1.2.267.11": "round-3 Dilithium with AES",
    "1.3.6.1.4.1.2.267.12": "draft ML-DSA",
    "2.16.840.1.101.3.4.4": "ML-KEM",
    **{f"2.16.840.1.101.3.4.3.{last}": "SLH-DSA" for last in range(20, 32)},
    **{f"2.16.840.1.101.3.4.3.{last}": "HashML-DSA" for last in range(32, 35)},
}


def recognise(der: bytes) -> Content | None:
    """What exactly these bytes are, if anything that is known here."""
    if (value := asn1.parse(der, _PRIVATE_KEY)) is not None:
        if value["version"] not in (0, 1):
            raise InvalidKey("the PKCS#8 version is unknown")
        public = _octets(value["public"]) if value["public"].isValue else None
        algorithm = asn1.algorithm(value["algorithm"])
        return Content(Kind.PRIVATE, KeyInfo(*algorithm, public, bytes(value["key"]), der))
    if (key := _public_key(der)) is not None:
        return Content(Kind.PUBLIC, key)
    if (certificate := certificates.parse(der)) is not None:
        key = _public_key(certificate.key)
        return None if key is None else Content(Kind.CERTIFICATE, key)
    if (value := asn1.parse(der, _BARE_PRIVATE_KEY)) is not None:
        return Content(Kind.PRIVATE, KeyInfo(str(value["oid"]), None, None, der, der))
    if asn1.parse(der, pbes2.ENCRYPTED_KEY) is not None:
        return Content(Kind.ENCRYPTED)
    for kind, oid, structure in _OTHER_STRUCTURES:
        if asn1.parse(der, structure) is not None:
            return Content(kind, None if oid is None else KeyInfo(oid, None, None, None, der))
    return None


def is_pkcs8(der: bytes) -> bool:
    return asn1.parse(der, _PRIVATE_KEY) is not None


def algorithm_name(oid: str) -> str:
    names = (name for arc, name in _OTHER_ALGORITHMS.items() if f"{oid}.".startswith(f"{arc}."))
    return next(names, oid)


def encode_public(oid: str, key: bytes) -> bytes:
    bits = univ.BitString.fromOctetString(key)
    return asn1.encode(_PUBLIC_KEY, {"algorithm": {"oid": oid}, "key": bits})


def encode_private(oid: str, key: bytes) -> bytes:
    return asn1.encode(_PRIVATE_KEY, {"version": 0, "algorithm": {"oid": oid}, "key": key})


def _public_key(der: bytes) -> KeyInfo | None:
    if (value := asn1.parse(der, _PUBLIC_KEY)) is None:
        return None
    return KeyInfo(*asn1.algorithm(value["algorithm"]), _octets(value["key"]), None, der)


def _octets(bits: Any) -> bytes:
    if len(bits) % 8:
        raise InvalidKey("the public key is not a whole number of bytes")
    return bytes(bits.asOctets())
