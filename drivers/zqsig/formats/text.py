"""Files that hold text, and bytes that are spelled in hex or base64."""

import base64
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection

import webencodings

_HEX_SEPARATORS = re.compile(r"0[xX]|[:,]")
# As `openssl dgst -hex` and `sha256sum` print it: beside the name of a file.
_LABELLED_HEX = re.compile(r"[^(\n]*\(.*\) ?= ([0-9a-f:]+)|([0-9a-f]{56,}) [ *].+", re.I)
_URL_ALPHABET = str.maketrans("-_", "+/")
_PLAIN = bytes(range(32, 127)) + b"\t\n\r"


def decode(data: bytes, errors: str = "replace") -> str:
    """From UTF-8, or what a byte-order mark names. Zeros only pad wide text, and are dropped."""
    return str(webencodings.decode(data.removeprefix(b"\0\0"), "utf-8", errors)[0]).replace(
        "\0", ""
    )


def from_hex(text: str) -> bytes | None:
    try:
        return bytes.fromhex(_HEX_SEPARATORS.sub(" ", "".join(text.split())))
    except ValueError:
        labelled = _LABELLED_HEX.fullmatch(text.strip())
        return from_hex(labelled[1] or labelled[2]) if labelled else None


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

    What can be text is text: 32 random bytes are all digits of hex or base64 less than once in
    2^56 times. If it is both hex and base64, an expected length decides.
    """
    if len(data) in lengths and not is_text(data):
        return data
    text = decode(data)
    readings = [reading for reading in (from_hex(text), from_base64(text)) if reading]
    fitting = [reading for reading in readings if len(reading) in lengths]
    return (fitting or readings or [data])[0]


def random_bytes(data: bytes, lengths: Collection[int]) -> bytes | None:
    """As `unspell`, for a key or a digest, where any bytes would do. None if the file is words."""
    if (raw := unspell(data, lengths)) == data:
        is_mostly_ascii = 8 * len(data.translate(None, _PLAIN)) <= len(data)  # such as Latin-1
        return None if is_mostly_ascii or is_text(data) else raw
    # Without its spaces, a short sentence can be base64.
    is_sentence = len(raw) <= 64 and len(decode(data).split()) > 2
    return None if is_sentence and raw != from_hex(decode(data)) else raw


def is_text(data: bytes) -> bool:
    """Printable UTF-8, or UTF-16 that is mostly ASCII: random bytes can be printable UTF-16."""
    text = decode(data)
    words = "".join(text.split())
    is_printable = words.isprintable() and "\N{REPLACEMENT CHARACTER}" not in words
    if b"\0" in data or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return is_printable and min(len(text) + 1, data.count(0)) >= max(len(data) // 4, 1)
    return is_printable and bool(text)
