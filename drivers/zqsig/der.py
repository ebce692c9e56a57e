"""The DER around a key, whatever its algorithm. A scheme reads what is inside."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from zqsig.errors import InvalidKey


@dataclass(frozen=True, repr=False)
class KeyInfo:
    oid: str
    parameters: bytes | None  # the algorithm's, in DER
    public: bytes | None
    private: bytes | None
    whole: bytes  # the key's own DER, without any certificate around it


def _fields(fields: dict[str, Any]) -> Any:
    """A name that ends in ? is optional."""
    return namedtype.NamedTypes(
        *(
            namedtype.OptionalNamedType(name[:-1], kind)
            if name.endswith("?")
            else namedtype.NamedType(name, kind)
            for name, kind in fields.items()
        )
    )


def sequence(fields: dict[str, Any]) -> Any:
    return univ.Sequence(componentType=_fields(fields))


def choice(fields: dict[str, Any]) -> Any:
    return univ.Choice(componentType=_fields(fields))


def implicit(number: int, kind: Any) -> Any:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


def _explicit(number: int, kind: Any) -> Any:
    return kind.subtype(explicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = sequence({"oid": univ.ObjectIdentifier(), "parameters?": univ.Any()})
_PUBLIC_KEY = sequence({"algorithm": _ALGORITHM, "key": univ.BitString()})
_PRIVATE_KEY = sequence(  # RFC 5958's OneAsymmetricKey: PKCS#8, versions 1 and 2
    {
        "version": univ.Integer(),
        "algorithm": _ALGORITHM,
        "key": univ.OctetString(),
        "attributes?": implicit(0, univ.SetOf(componentType=univ.Any())),
        "public?": implicit(1, univ.BitString()),
    }
)
_BARE_PRIVATE_KEY = sequence(  # as strongSwan writes BLISS keys, without PKCS#8
    {"oid": univ.ObjectIdentifier(), **{name: univ.BitString() for name in ("a", "f", "g")}}
)
_ENCRYPTED_KEY = sequence({"algorithm": _ALGORITHM, "data": univ.OctetString()})
_CERTIFIED = sequence(  # RFC 5280's TBSCertificate, with what we do not need left unparsed
    {
        "version?": _explicit(0, univ.Integer()),
        "serial": univ.Integer(),
        "signature": univ.Any(),
        "issuer": univ.Any(),
        "validity": univ.Any(),
        "subject": univ.Any(),
        "key": _PUBLIC_KEY,
        "issuerId?": implicit(1, univ.BitString()),
        "subjectId?": implicit(2, univ.BitString()),
        "extensions?": _explicit(3, univ.SequenceOf(componentType=univ.Any())),
    }
)
_CERTIFICATE = sequence({"body": _CERTIFIED, "algorithm": univ.Any(), "value": univ.BitString()})

# Only so that an error can name what the user has given.
_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.": "RSA",
    "1.2.840.10045.2.1.": "elliptic-curve",
    "1.3.101.112.": "Ed25519",
    "1.3.101.113.": "Ed448",
    "1.3.6.1.4.1.2.267.7.": "round-3 Dilithium",
    "1.3.6.1.4.1.2.267.12.": "draft ML-DSA",
    "2.16.840.1.101.3.4.4.": "ML-KEM",
}


def decode(der: bytes) -> KeyInfo:
    """Read a private key, a public key, or the subject's key of a certificate."""
    if (value := parse(der, _PRIVATE_KEY)) is not None:
        if value["version"] not in (0, 1):
            raise InvalidKey("the PKCS#8 version is unknown")
        public = _octets(value["public"]) if value["public"].isValue else None
        return KeyInfo(*_algorithm(value), public, bytes(value["key"]), der)
    if (value := parse(der, _PUBLIC_KEY)) is not None:
        return KeyInfo(*_algorithm(value), _octets(value["key"]), None, der)
    if (value := parse(der, _CERTIFICATE)) is not None:
        key = value["body"]["key"]
        return KeyInfo(*_algorithm(key), _octets(key["key"]), None, encoder.encode(key))
    if (value := parse(der, _BARE_PRIVATE_KEY)) is not None:
        return KeyInfo(str(value["oid"]), None, None, der, der)
    if parse(der, _ENCRYPTED_KEY) is not None:
        raise InvalidKey("the key is protected by a passphrase; decrypt it first")
    raise InvalidKey("this is not a key or certificate in PEM or DER, or it is damaged")


def is_private(der: bytes) -> bool:
    """Whether the bytes begin with a private key of any algorithm, encrypted or not."""
    kinds = (_PRIVATE_KEY, _ENCRYPTED_KEY, _BARE_PRIVATE_KEY)
    return any(_parse_prefix(der, kind)[0] is not None for kind in kinds)


def algorithm_name(oid: str) -> str:
    names = (name for arc, name in _OTHER_ALGORITHMS.items() if f"{oid}.".startswith(arc))
    return next(names, oid[:80])


def encode_public(oid: str, key: bytes) -> bytes:
    value = _PUBLIC_KEY.clone()
    value["algorithm"]["oid"] = oid
    value["key"] = univ.BitString.fromOctetString(key)
    return bytes(encoder.encode(value))


def encode_private(oid: str, key: bytes) -> bytes:
    value = _PRIVATE_KEY.clone()
    value["version"] = 0
    value["algorithm"]["oid"] = oid
    value["key"] = key
    return bytes(encoder.encode(value))


def _parse_prefix(der: bytes, kind: Any) -> tuple[Any, bytes]:
    """The value and what follows it, or None if the bytes do not begin with this kind."""
    # On some damaged input, pyasn1 raises built-in errors as well as its own.
    with suppress(PyAsn1Error, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        value, rest = decoder.decode(der, asn1Spec=kind)
        if value.isValue:
            return value, rest
    return None, b""


def parse(der: bytes, kind: Any) -> Any:
    value, rest = _parse_prefix(der, kind)
    if rest:
        raise InvalidKey(f"stray bytes follow the key's DER ({len(rest)})")
    return value


def _algorithm(key: Any) -> tuple[str, bytes | None]:
    parameters = key["algorithm"]["parameters"]
    return str(key["algorithm"]["oid"]), bytes(parameters) if parameters.isValue else None


def _octets(bits: Any) -> bytes:
    if len(bits) % 8:
        raise InvalidKey("the public key is not a whole number of bytes")
    return bytes(bits.asOctets())
