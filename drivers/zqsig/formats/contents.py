"""The keys and certificates in a file, however it spells them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from zqsig.errors import InvalidKey
from zqsig.formats import asn1, der, pem, text
from zqsig.formats.der import KeyInfo, Kind

MAX_FILE_BYTES = 1 << 20

ENCRYPTED_LABEL = "ENCRYPTED PRIVATE KEY"
_LABELS = {
    "PRIVATE KEY",
    ENCRYPTED_LABEL,
    "PUBLIC KEY",
    "CERTIFICATE",
    "X509 CERTIFICATE",
    "TRUSTED CERTIFICATE",
    "CERTIFICATE REQUEST",
}
_SEQUENCE = b"\x30"
_KEY_START = re.compile(  # a SEQUENCE, and in it a version, an algorithm or a certificate's body
    rb"\x30(\x82..|\x81.|.)(\x02\x01[\x00\x01]\x30|\x30.\x06|\x06\x0b\x2b|\x30\x82..\xa0)", re.S
)
_SSH_KEY = re.compile(r"(ssh|ecdsa)-[a-z0-9-]{1,30}(?= AAAA)")


class NotAKeyFile(InvalidKey):
    """It may still be a raw key, or a signature."""


class DamagedDer(NotAKeyFile):
    """It begins as a key file does, as about one raw key in ten million will."""


@dataclass(frozen=True, repr=False)
class Entry:
    kind: Kind
    der: bytes  # empty under a label that is not read
    key: KeyInfo | None
    block: pem.Block | None
    stray_bytes: int = 0  # after its DER

    @property
    def label(self) -> str:
        return "" if self.block is None else self.block.label

    @property
    def is_private(self) -> bool:
        return self.kind in (Kind.PRIVATE, Kind.ENCRYPTED)


def entries(data: bytes, more_labels: Collection[str] = ()) -> list[Entry]:
    """At least one. The keys in them are not yet checked."""
    if not data:
        raise InvalidKey("this is empty")
    if len(data) > MAX_FILE_BYTES:
        raise InvalidKey(f"this is too large to be a key (over {MAX_FILE_BYTES} bytes)")
    # DER comes first: a certificate's own fields may hold text that looks like PEM.
    if found := _in_der(data, None):
        return found
    for block in pem.blocks(data):
        is_read = block.label in _LABELS or block.label in more_labels
        found += _in_block(block) if is_read else [_by_label(block)]
        _check_count(found)
    if found := found or _in_der(text.unspell(data), None):
        return found
    if ssh := _SSH_KEY.match(text.decode(data)):
        raise InvalidKey(f"this is an OpenSSH key ({ssh[0]}), which zqsig cannot use")
    if _KEY_START.match(data):
        raise DamagedDer("this is not a key or certificate: its DER is damaged or cut short")
    raise NotAKeyFile("this is not a key or certificate in PEM or DER, or it is damaged")


def holds_private_key(data: bytes) -> bool:
    """Whether losing these bytes would lose a private key, be it ours or another algorithm's."""
    if "PRIVATE KEY" in text.decode(data):
        return True
    try:
        return any(entry.is_private or entry.kind is Kind.PKCS12 for entry in entries(data))
    except InvalidKey:
        return False


def _in_block(block: pem.Block) -> list[Entry]:
    if found := _in_der(block.der(), block):
        return found
    raise InvalidKey(f"the {block.label} block is damaged: it is not a key or certificate")


def _by_label(block: pem.Block) -> Entry:
    kinds = (kind for kind in (Kind.PRIVATE, Kind.PUBLIC) if kind.value.upper() in block.label)
    return Entry(next(kinds, Kind.OTHER), b"", None, block)


def _in_der(data: bytes, block: pem.Block | None) -> list[Entry]:
    """`cat` joins DER files too, so what follows a key is stray only if it is not another."""
    found: list[Entry] = []
    while data.startswith(_SEQUENCE) and (length := asn1.extent(data)):
        if (content := der.recognise(data[:length])) is None:
            break
        found.append(Entry(content.kind, data[:length], content.key, block))
        _check_count(found)
        data = data[length:]
    if found:
        found[-1] = replace(found[-1], stray_bytes=len(data))
    return found


def _check_count(found: list[Entry]) -> None:
    if len(found) > pem.MAX_BLOCKS:
        raise InvalidKey(f"this holds more than {pem.MAX_BLOCKS} keys and certificates")
