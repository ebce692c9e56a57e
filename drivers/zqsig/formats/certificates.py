"""What an X.509 certificate says. Nothing here checks that it is true."""

from datetime import datetime, timezone
from typing import Any, NamedTuple

from pyasn1.error import PyAsn1Error
from pyasn1_modules import rfc5280

from zqsig.formats import asn1

_ATTRIBUTE_NAMES = {
    rfc5280.id_at_commonName: "CN",
    rfc5280.id_at_countryName: "C",
    rfc5280.id_at_localityName: "L",
    rfc5280.id_at_stateOrProvinceName: "ST",
    rfc5280.id_at_organizationName: "O",
    rfc5280.id_at_organizationalUnitName: "OU",
    rfc5280.id_emailAddress: "emailAddress",
}


class Certificate(NamedTuple):
    issuer: str
    subject: str
    start: datetime | None  # None if it cannot be read
    end: datetime | None
    key: bytes  # in DER

    @property
    def dates(self) -> str:
        days = (f"{time:%Y-%m-%d}" if time else "(unreadable)" for time in (self.start, self.end))
        return " to ".join(days)

    @property
    def is_current(self) -> bool:
        now = datetime.now(timezone.utc)
        return (self.start or now) <= now <= (self.end or now)


def parse(certificate: asn1.Element) -> Certificate:
    """Field by field, so that a flaw in a name or an extension does not cost the key."""
    fields = [field.definite for field in certificate.parts[0].parts]
    has_version = fields[0].startswith(b"\xa0")
    issuer, dates, subject, key = fields[2 + has_version : 6 + has_version]
    validity = asn1.parse(dates, rfc5280.Validity())
    start, end = (None, None) if validity is None else map(_time, validity.values())
    return Certificate(_name(issuer), _name(subject), start, end, key)


def _name(der: bytes) -> str:
    if (name := asn1.parse(der, rfc5280.RDNSequence())) is None:
        return f"#{der.hex()}"
    pairs = ((each["type"], bytes(each["value"])) for part in name for each in part)
    return ", ".join(f"{_ATTRIBUTE_NAMES.get(oid, oid)}={_text(value)}" for oid, value in pairs)


def _text(der: bytes) -> str:
    is_ascii = der.startswith(b"\x16")  # an IA5String, which an address is
    value = asn1.parse(der, rfc5280.EmailAddress() if is_ascii else rfc5280.DirectoryString())
    if value is None:
        return f"#{der.hex()}"
    string = value if is_ascii else value.getComponent()
    return bytes(string).decode(string.encoding, "replace")


def _time(choice: Any) -> datetime | None:
    try:
        time: datetime = choice.getComponent().asDateTime
        if choice.getName() == "utcTime" and time.year >= 2050:  # RFC 5280's century, not Python's
            time = time.replace(year=time.year - 100)
        return time.replace(tzinfo=time.tzinfo or timezone.utc)
    except (PyAsn1Error, ValueError, OverflowError):
        return None
