"""pyasn1, behind limits that keep any input quick to judge."""

from contextlib import suppress
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from zqsig.errors import InvalidKey

MAX_DEPTH = 16  # a certificate has 6 levels
MAX_ELEMENTS = 512  # and about 100 elements
_MAX_OID_BYTES = 64

_CONSTRUCTED = 0x20
_LONG_TAG = 0x1F
_LONG_LENGTH = 0x80
_OID_TAG = 0x06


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


def explicit(number: int, kind: Any) -> Any:
    return kind.subtype(explicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


ALGORITHM = sequence({"oid": univ.ObjectIdentifier(), "parameters?": univ.Any()})


def algorithm(value: Any) -> tuple[str, bytes | None]:
    """The identifier of an ALGORITHM, and its parameters in DER."""
    parameters = value["parameters"]
    return str(value["oid"]), bytes(parameters) if parameters.isValue else None


def extent(der: bytes) -> int | None:
    """The length of the element at the start, if one is there. Raises InvalidKey past a limit."""
    ends: list[int] = []  # of the open elements
    at = 0
    for _ in range(MAX_ELEMENTS):
        if len(header := der[at : at + 2]) < 2:
            return None
        kind, size = header
        if kind & _LONG_TAG == _LONG_TAG or size == _LONG_LENGTH:
            return None
        at += 2
        if size > _LONG_LENGTH:
            width = size - _LONG_LENGTH
            size, at = int.from_bytes(der[at : at + width], "big"), at + width
        if at + size > (ends[-1] if ends else len(der)):
            return None
        if kind == _OID_TAG and size > _MAX_OID_BYTES:
            return None
        if kind & _CONSTRUCTED:
            ends.append(at + size)
        else:
            at += size
        if len(ends) > MAX_DEPTH:
            raise InvalidKey(f"its DER is nested more than {MAX_DEPTH} deep")
        while ends and at == ends[-1]:
            ends.pop()
        if not ends:
            return at
    raise InvalidKey(f"its DER has more than {MAX_ELEMENTS} elements")


def parse(der: bytes, kind: Any) -> Any:
    """The value, or None unless the bytes are exactly one of this kind."""
    if extent(der) == len(der):
        # On some damaged input, pyasn1 raises built-in errors as well as its own.
        with suppress(PyAsn1Error, LookupError, OverflowError, TypeError, ValueError):
            value, _ = decoder.decode(der, asn1Spec=kind)
            if value.isValue:
                return value
    return None


def encode(kind: Any, fields: dict[str, Any]) -> bytes:
    """From plain values, nested as the kind is."""
    return bytes(encoder.encode(_filled(kind.clone(), fields)))


def _filled(value: Any, fields: dict[str, Any]) -> Any:
    for name, field in fields.items():
        if isinstance(field, dict):
            _filled(value[name], field)
        else:
            value[name] = field
    return value
