"""The PEM armour around DER (RFC 7468), read as leniently as is unambiguous."""

import base64
import re
from typing import NamedTuple

from zqsig.errors import InvalidKey

_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----")
_LINE_WIDTH = 64


class Block(NamedTuple):
    label: str
    body: str

    def der(self) -> bytes:
        try:
            return base64.b64decode("".join(self.body.split()), validate=True)
        except ValueError:
            raise InvalidKey(f"the {self.label} block is not valid base64") from None


def encode(label: str, der: bytes) -> bytes:
    text = base64.b64encode(der).decode()
    lines = [text[i : i + _LINE_WIDTH] for i in range(0, len(text), _LINE_WIDTH)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()


def blocks(data: bytes) -> list[Block]:
    """Every block, whatever the line ends, the line width and the text around it."""
    text = _text(data)
    found = []
    boundaries = _BOUNDARY.finditer(text)
    for begin in boundaries:
        end = next(boundaries, None)
        if begin[1] != "BEGIN":
            raise InvalidKey(f"the {begin[2]} block has no BEGIN line")
        if end is None or end.groups() != ("END", begin[2]):
            raise InvalidKey(f"the {begin[2]} block has no END line: is the file cut short?")
        found.append(Block(begin[2], text[begin.end() : end.start()]))
    return found


def _text(data: bytes) -> str:
    """Windows PowerShell's > writes UTF-16."""
    texts = (data.decode(encoding, "replace") for encoding in ("utf-8", "utf-16-le", "utf-16-be"))
    return next((text for text in texts if _BOUNDARY.search(text)), "")
