"""ML-DSA keys in DER (RFC 9881). This finds the fields; keys.py checks that they agree."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from zqsig.algorithms import SCHEMES, Scheme
from zqsig.errors import InvalidKey


@dataclass(frozen=True, repr=False)
class PrivateFields:
    """At least one of the seed and the expanded key is there."""

    scheme: Scheme
    seed: bytes | None = None
    expanded: bytes | None = None
    public: bytes | None = None


@dataclass(frozen=True)
class PublicFields:
    scheme: Scheme
    public: bytes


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


def _sequence(fields: dict[str, Any]) -> Any:
    return univ.Sequence(componentType=_fields(fields))


def _implicit(number: int, kind: Any) -> Any:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


def _explicit(number: int, kind: Any) -> Any:
    return kind.subtype(explicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = _sequence({"oid": univ.ObjectIdentifier(), "parameters?": univ.Any()})
_PUBLIC_KEY = _sequence({"algorithm": _ALGORITHM, "key": univ.BitString()})
_PRIVATE_KEY = _sequence(  # RFC 5958's OneAsymmetricKey: PKCS#8, versions 1 and 2
    {
        "version": univ.Integer(),
        "algorithm": _ALGORITHM,
        "key": univ.OctetString(),
        "attributes?": _implicit(0, univ.SetOf(componentType=univ.Any())),
        "public?": _implicit(1, univ.BitString()),
    }
)
_PRIVATE_FORMS = univ.Choice(
    componentType=_fields(
        {
            "seed": _implicit(0, univ.OctetString()),
            "expanded": univ.OctetString(),
            "both": _sequence({"seed": univ.OctetString(), "expanded": univ.OctetString()}),
        }
    )
)
_ENCRYPTED_KEY = _sequence({"algorithm": _ALGORITHM, "data": univ.OctetString()})
_CERTIFIED = _sequence(  # RFC 5280's TBSCertificate, with what we do not need left unparsed
    {
        "version?": _explicit(0, univ.Integer()),
        "serial": univ.Integer(),
        "signature": univ.Any(),
        "issuer": univ.Any(),
        "validity": univ.Any(),
        "subject": univ.Any(),
        "key": _PUBLIC_KEY,
        "issuerId?": _implicit(1, univ.BitString()),
        "subjectId?": _implicit(2, univ.BitString()),
        "extensions?": _explicit(3, univ.SequenceOf(componentType=univ.Any())),
    }
)
_CERTIFICATE = _sequence({"body": _CERTIFIED, "algorithm": univ.Any(), "value": univ.BitString()})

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


def decode(der: bytes) -> PrivateFields | PublicFields:
    """Read a private key, a public key, or the subject's key of a certificate."""
    if (value := _parse(der, _PRIVATE_KEY)) is not None:
        return _private_fields(value)
    if (value := _parse(der, _PUBLIC_KEY)) is not None:
        return _public_fields(value)
    if (value := _parse(der, _CERTIFICATE)) is not None:
        return _public_fields(value["body"]["key"])
    if _parse(der, _ENCRYPTED_KEY) is not None:
        raise InvalidKey("the key is protected by a passphrase; decrypt it first")
    raise InvalidKey("this is not a key or certificate in PEM or DER, or it is damaged")


def is_private(der: bytes) -> bool:
    """Whether the bytes begin with PKCS#8 of any algorithm, encrypted or not."""
    return any(_parse_prefix(der, kind)[0] is not None for kind in (_PRIVATE_KEY, _ENCRYPTED_KEY))


def encode_public(fields: PublicFields) -> bytes:
    value = _PUBLIC_KEY.clone()
    value["algorithm"]["oid"] = fields.scheme.oid
    value["key"] = univ.BitString.fromOctetString(fields.public)
    return bytes(encoder.encode(value))


def encode_private(fields: PrivateFields) -> bytes:
    form = _PRIVATE_FORMS.clone()
    if fields.expanded is None:
        form["seed"] = fields.seed
    elif fields.seed is None:
        form["expanded"] = fields.expanded
    else:
        form["both"]["seed"], form["both"]["expanded"] = fields.seed, fields.expanded
    value = _PRIVATE_KEY.clone()
    value["version"] = 0
    value["algorithm"]["oid"] = fields.scheme.oid
    value["key"] = encoder.encode(form)
    return bytes(encoder.encode(value))


def _parse_prefix(der: bytes, kind: Any) -> tuple[Any, bytes]:
    """The value and what follows it, or None if the bytes do not begin with this kind."""
    # On some damaged input, pyasn1 raises built-in errors as well as its own.
    with suppress(PyAsn1Error, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        value, rest = decoder.decode(der, asn1Spec=kind)
        if value.isValue:
            return value, rest
    return None, b""


def _parse(der: bytes, kind: Any) -> Any:
    value, rest = _parse_prefix(der, kind)
    if rest:
        raise InvalidKey(f"stray bytes follow the key's DER ({len(rest)})")
    return value


def _scheme(algorithm: Any) -> Scheme:
    oid = str(algorithm["oid"])
    for scheme in SCHEMES.values():
        if scheme.oid == oid:
            if algorithm["parameters"].isValue:
                raise InvalidKey("the algorithm has parameters, which RFC 9881 forbids")
            return scheme
    names = (name for arc, name in _OTHER_ALGORITHMS.items() if f"{oid}.".startswith(arc))
    raise InvalidKey(f"the key's algorithm is {next(names, oid[:80])}, not ML-DSA (FIPS 204)")


def _octets(bits: Any) -> bytes:
    if len(bits) % 8:
        raise InvalidKey("the public key is not a whole number of bytes")
    return bytes(bits.asOctets())


def _public_fields(value: Any) -> PublicFields:
    return PublicFields(_scheme(value["algorithm"]), _octets(value["key"]))


def _private_fields(value: Any) -> PrivateFields:
    scheme = _scheme(value["algorithm"])
    if value["version"] not in (0, 1):
        raise InvalidKey("the PKCS#8 version is unknown")
    form = _parse(bytes(value["key"]), _PRIVATE_FORMS)
    if form is None:
        raise InvalidKey("the private key is in none of RFC 9881's forms: seed, expanded or both")
    parts = form["both"] if form.getName() == "both" else form
    public = _octets(value["public"]) if value["public"].isValue else None
    return PrivateFields(scheme, public=public, **{name: bytes(parts[name]) for name in parts})
