"""The PEM armour around DER (RFC 7468), read as leniently as is unambiguous."""

import base64
import re
from typing import NamedTuple

from zqsig.errors import InvalidKey
from zqsig.formats import text

MAX_BLOCKS = 32

_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9](?:[ -]?[A-Z0-9]){0,40})-----")
_ESCAPED_LINE_END = re.compile(r"\\[rn]")  # of a key that was copied out of JSON
_LINE_WIDTH = 64


class Block(NamedTuple):
    label: str
    body: str

    def der(self) -> bytes:
        if "Proc-Type:" in self.body:
            raise InvalidKey(f"the {self.label} block has PEM's old encryption, not PKCS#8's")
        data = text.from_base64(_ESCAPED_LINE_END.sub("", self.body))
        if data is None:
            raise InvalidKey(f"the {self.label} block is not valid base64")
        return data


def encode(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der).decode()
    lines = [body[i : i + _LINE_WIDTH] for i in range(0, len(body), _LINE_WIDTH)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()


def blocks(data: bytes) -> list[Block]:
    """Every block, whatever the line ends, the line width and the text around it."""
    whole = text.decode(data)
    found: list[Block] = []
    boundaries = _BOUNDARY.finditer(whole)
    for begin in boundaries:
        end = next(boundaries, None)
        if begin[1] != "BEGIN":
            raise InvalidKey(f"the {begin[2]} block has no BEGIN line")
        if end is None or end.groups() != ("END", begin[2]):
            raise InvalidKey(f"the {begin[2]} block has no END line: is the file cut short?")
        if len(found) == MAX_BLOCKS:
            raise InvalidKey(f"this has more than {MAX_BLOCKS} PEM blocks")
        found.append(Block(begin[2], whole[begin.end() : end.start()]))
    return found
