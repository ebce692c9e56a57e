"""Files that hold text, and bytes that are spelled in hex or base64."""

import base64
import json
import re
from collections.abc import Collection

_HEX_SEPARATORS = re.compile(r"0[xX]|[:,]")
_URL_ALPHABET = str.maketrans("-_", "+/")


def decode(data: bytes, errors: str = "replace") -> str:
    """From UTF-8, with or without a mark, or from the UTF-16 that Windows PowerShell's > writes."""
    return data.decode(json.detect_encoding(data), errors)


def from_hex(text: str) -> bytes | None:
    try:
        return bytes.fromhex(_HEX_SEPARATORS.sub(" ", "".join(text.split())))
    except ValueError:
        return None


def from_base64(text: str) -> bytes | None:
    """In either alphabet, padded or not. Spare bits must be zero, so that every digit counts."""
    digits = "".join(text.split()).translate(_URL_ALPHABET).rstrip("=")
    try:
        data = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        return None
    return data if base64.b64encode(data).decode().rstrip("=") == digits else None


def unspell(data: bytes, lengths: Collection[int] = ()) -> bytes:
    """The bytes that a raw, hex or base64 file holds.

    The length decides, if one of those expected fits. Otherwise what can be text is text: 32 random
    bytes are all digits of hex or base64 less than once in 2^56 times.
    """
    if len(data) in lengths:
        return data
    text = decode(data)
    readings = [reading for reading in (from_hex(text), from_base64(text)) if reading]
    fitting = [reading for reading in readings if len(reading) in lengths]
    return (fitting or readings or [data])[0]


def is_text(data: bytes) -> bool:
    words = "".join(decode(data).split())
    return bool(words) and words.isprintable() and "\N{REPLACEMENT CHARACTER}" not in words
