"""pyasn1, behind limits that keep any input quick to judge. It reads BER, as Java writes it."""

from contextlib import suppress
from typing import Any, NamedTuple

from pyasn1.codec.ber import decoder
from pyasn1.codec.der import encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import univ

from zqsig.errors import InvalidKey

MAX_DEPTH = 16  # a certificate has 6 levels
MAX_ELEMENTS = 512  # and about 100 elements
_MAX_OID_BYTES = 64

_CONSTRUCTED, _LONG_TAG, _INDEFINITE = 0x20, 0x1F, 0x80
_TAGS = {2: "integer", 3: "bits", 4: "octets", 0x24: "octets", 6: "oid", 0x30: "sequence"}


class Outline(NamedTuple):
    length: int
    shape: str  # a word for each PART, and after it one for each of its own parts


def outline(der: bytes) -> Outline | None:
    """Of the element at the start, if one is there. Raises InvalidKey past a limit."""
    ends: list[int | None] = []  # of the open elements; None where two zeros will end one
    words, at = [], 0
    for _ in range(MAX_ELEMENTS):
        if len(header := der[at : at + 2]) < 2 or header[0] & _LONG_TAG == _LONG_TAG:
            return None
        (tag, size), at = header, at + 2
        word, is_indefinite = _TAGS.get(tag, "other"), size == _INDEFINITE
        if size >= _INDEFINITE:
            width = size - _INDEFINITE
            size, at = int.from_bytes(der[at : at + width], "big"), at + width
        if at + size > min(filter(None, ends), default=len(der)):
            return None
        if (word == "oid" and size > _MAX_OID_BYTES) or is_indefinite > tag & _CONSTRUCTED:
            return None
        if len(ends) in (1, 2) and tag:
            words.append(word.upper() if len(ends) == 1 else word)
        if tag & _CONSTRUCTED:
            ends.append(None if is_indefinite else at + size)
        elif header == b"\0\0" and ends[-1:] == [None]:
            ends.pop()
        else:
            at += size
        if len(ends) > MAX_DEPTH:
            raise InvalidKey(f"its DER is nested more than {MAX_DEPTH} deep")
        while ends and at == ends[-1]:
            ends.pop()
        if not ends:
            return Outline(at, " ".join(words))
    raise InvalidKey(f"its DER has more than {MAX_ELEMENTS} elements")


def parse(der: Any, kind: Any) -> Any:
    """The value, or None unless the bytes, or the ANY, are exactly one of this kind."""
    der = bytes(der) if getattr(der, "isValue", True) else b""
    if (found := outline(der)) is not None and found.length == len(der):
        # On some damaged input, pyasn1 raises built-in errors as well as its own.
        with suppress(
            PyAsn1Error, AttributeError, LookupError, OverflowError, TypeError, ValueError
        ):
            value, _ = decoder.decode(der, asn1Spec=kind)
            if value.isValue:
                return value
    return None


def require(der: Any, kind: Any, what: str) -> Any:
    if (value := parse(der, kind)) is None:
        raise InvalidKey(f"the {what} is damaged")
    return value


def parts(der: bytes, what: str) -> list[bytes]:
    """The DER of each part of a SEQUENCE."""
    return list(map(bytes, require(der, univ.SequenceOf(componentType=univ.Any()), what)))


def encode(kind: Any, fields: dict[str, Any] | None = None) -> bytes:
    """A value as it is, or a kind with plain values that are nested as it is."""
    return bytes(encoder.encode(kind if fields is None else _filled(kind.clone(), fields)))


def _filled(value: Any, fields: dict[str, Any]) -> Any:
    for name, field in fields.items():
        if isinstance(field, dict):
            _filled(value[name], field)
        else:
            value[name] = field
    return value
