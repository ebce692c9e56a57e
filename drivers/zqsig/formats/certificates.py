"""What an X.509 certificate says. Nothing here checks that it is true."""

import re
from typing import NamedTuple

from pyasn1.type import char, univ, useful

from zqsig.formats import asn1

_CERTIFIED = asn1.sequence(  # RFC 5280's TBSCertificate
    {
        "version?": asn1.explicit(0, univ.Integer()),
        "serial": univ.Integer(),
        **{name: univ.Any() for name in ("signature", "issuer", "validity", "subject", "key")},
        "issuerId?": asn1.implicit(1, univ.BitString()),
        "subjectId?": asn1.implicit(2, univ.BitString()),
        "extensions?": asn1.explicit(3, univ.SequenceOf(componentType=univ.Any())),
    }
)
_CERTIFICATE = asn1.sequence(
    {"body": _CERTIFIED, "algorithm": univ.Any(), "value": univ.BitString()}
)
_ATTRIBUTE = asn1.sequence({"oid": univ.ObjectIdentifier(), "value": univ.Any()})
_NAME = univ.SequenceOf(componentType=univ.SetOf(componentType=_ATTRIBUTE))
_STRINGS = (char.UTF8String, char.PrintableString, char.IA5String, char.T61String, char.BMPString)
_STRING = asn1.choice({kind.__name__: kind() for kind in _STRINGS})
_TIME = asn1.choice({"short": useful.UTCTime(), "long": useful.GeneralizedTime()})
_VALIDITY = asn1.sequence({"from": _TIME, "until": _TIME})

_ATTRIBUTE_NAMES = {
    "2.5.4.3": "CN",
    "2.5.4.6": "C",
    "2.5.4.7": "L",
    "2.5.4.8": "ST",
    "2.5.4.10": "O",
    "2.5.4.11": "OU",
    "1.2.840.113549.1.9.1": "emailAddress",
}
_UNREADABLE = "(unreadable)"


class Certificate(NamedTuple):
    """Each field is in DER."""

    issuer: bytes
    validity: bytes
    subject: bytes
    key: bytes


def parse(der: bytes) -> Certificate | None:
    if (value := asn1.parse(der, _CERTIFICATE)) is None:
        return None
    return Certificate(*(bytes(value["body"][name]) for name in Certificate._fields))


def name_text(der: bytes) -> str:
    if (name := asn1.parse(der, _NAME)) is None:
        return _UNREADABLE
    attributes = ((str(each["oid"]), bytes(each["value"])) for part in name for each in part)
    return ", ".join(f"{_ATTRIBUTE_NAMES.get(oid, oid)}={_text(data)}" for oid, data in attributes)


def validity_text(der: bytes) -> str:
    if (validity := asn1.parse(der, _VALIDITY)) is None:
        return _UNREADABLE
    return " to ".join(_day(bytes(time.getComponent())) for time in validity.values())


def _text(der: bytes) -> str:
    if (value := asn1.parse(der, _STRING)) is None:
        return f"#{der.hex()}"
    string = value.getComponent()
    return bytes(string).decode(string.encoding, "replace")


def _day(time: bytes) -> str:
    if (match := re.fullmatch(rb"(\d\d)?(\d\d)(\d\d)(\d\d)\d{6}Z", time)) is None:
        return _UNREADABLE
    century, year, month, day = match.groups()
    century = century or (b"19" if year >= b"50" else b"20")
    return b"-".join([century + year, month, day]).decode()
