"""pyasn1, behind limits that keep any input quick to judge. It reads BER, as Java writes it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from pyasn1.codec.ber import decoder
from pyasn1.codec.der import encoder
from pyasn1.error import PyAsn1Error

from zqsig.errors import InvalidKey

MAX_DEPTH = 16  # a certificate has 6 levels
MAX_ELEMENTS = 512  # and about 100 elements
_MAX_OID_BYTES = 64

_CONSTRUCTED, _LONG_TAG, _INDEFINITE = 0x20, 0x1F, 0x80
_TAGS = {2: "integer", 3: "bits", 4: "octets", 0x24: "octets", 6: "oid", 0x30: "sequence"}


class Element(NamedTuple):
    tag: int
    length: int  # in the file
    definite: bytes  # with every length stated: pyasn1 loses the end of an ANY that has none
    parts: list["Element"]

    @property
    def shape(self) -> str:
        """A word for each PART, and after it one for each of its own parts."""
        return " ".join(
            _TAGS.get(each.tag, "other").upper() if each is part else _TAGS.get(each.tag, "other")
            for part in self.parts
            for each in (part, *part.parts)
        )


def outline(der: bytes) -> Element | None:
    """The element at the start, if one is there. Raises InvalidKey past a limit."""
    return _element(memoryview(der), 1, count(1))


def _element(data: memoryview, depth: int, numbers: Iterator[int]) -> Element | None:
    if len(data) < 2 or data[0] & _LONG_TAG == _LONG_TAG:
        return None
    if next(numbers) > MAX_ELEMENTS:
        raise InvalidKey(f"its DER has more than {MAX_ELEMENTS} elements")
    tag, is_open, start = data[0], data[1] == _INDEFINITE, 2 + max(data[1] - _INDEFINITE, 0)
    size = int.from_bytes(data[2:start], "big") if start > 2 else data[1]
    end = len(data) if is_open else start + size
    if end > len(data) or (_TAGS.get(tag) == "oid" and size > _MAX_OID_BYTES):
        return None
    if not tag & _CONSTRUCTED:
        return None if is_open else Element(tag, end, bytes(data[:end]), [])
    if depth > MAX_DEPTH:
        raise InvalidKey(f"its DER is nested more than {MAX_DEPTH} deep")
    parts, at = [], start
    while bytes(data[at : at + 2]) != b"\0\0" if is_open else at < end:
        if (part := _element(data[at:end], depth + 1, numbers)) is None:
            return None
        parts.append(part)
        at += part.length
    body = b"".join(part.definite for part in parts)
    is_same = not is_open and len(body) == size
    header = bytes(data[:start]) if is_same else bytes([tag, 0x84]) + len(body).to_bytes(4, "big")
    return Element(tag, at + 2 * is_open, header + body, parts)


def parse(der: Any, kind: Any) -> Any:
    """The value, or None unless the bytes, or the ANY, are exactly one of this kind."""
    der = bytes(der) if getattr(der, "isValue", True) else b""
    if (found := outline(der)) is not None and found.length == len(der):
        # On some damaged input, pyasn1 raises built-in errors as well as its own.
        with suppress(
            PyAsn1Error, AttributeError, LookupError, OverflowError, TypeError, ValueError
        ):
            value, _ = decoder.decode(found.definite, asn1Spec=kind)
            if value.isValue:
                return value
    return None


def require(der: Any, kind: Any, what: str) -> Any:
    if (value := parse(der, kind)) is None:
        raise InvalidKey(f"the {what} is damaged")
    return value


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
