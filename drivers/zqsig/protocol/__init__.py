"""The numbers of ps-firmware/service/protocol.h, and the fields of a payload."""

from enum import IntEnum

from zqsig.errors import DeviceError

VERSION = 1
REPLY = 0x80
NONCE_BYTES = 8
WITH_RECEIPTS = b"\1"
RECEIPT_BYTES = 4


class Request(IntEnum):
    HELLO = 0x00
    RELEASE = 0x01
    PING = 0x02
    HASH_START = 0x08
    HASH_UPDATE = 0x09
    HASH_SQUEEZE = 0x0A
    HASH_FINISH = 0x0B
    KEYGEN = 0x10
    SIGN = 0x11
    VERIFY = 0x12
    MU_START = 0x13
    MU_UPDATE = 0x14
    MU_FINISH = 0x15
    PREPARE_PRIVATE = 0x16
    PREPARE_PUBLIC = 0x17
    SIGN_PREPARED = 0x18
    VERIFY_PREPARED = 0x19
    PUBLIC_KEY = 0x1A
    PRIMITIVE = 0x1B
    ONLINE_OPEN = 0x20
    ONLINE_COMMIT = 0x21
    ONLINE_SIGN = 0x22
    BLISS_KEYGEN = 0x30
    BLISS_SIGN = 0x31
    BLISS_VERIFY = 0x32
    BLISS_PUBLIC_KEY = 0x33
    BLISS_PRIMITIVE = 0x34
    STREAM_START = 0x40
    STREAM_TAKE = 0x41
    STREAM_END_MESSAGE = 0x42
    STREAM_FINISH = 0x43
    GLP_KEYGEN = 0x50
    GLP_SIGN = 0x51
    GLP_VERIFY = 0x52
    GLP_PUBLIC_KEY = 0x53
    GLP_MESSAGE = 0x54
    KEM_KEYGEN = 0x60
    KEM_ENCAPSULATE = 0x61
    KEM_DECAPSULATE = 0x62
    KEM_CHECK = 0x63
    STATUS = 0x70
    PROVISION = 0x71
    LOCK = 0x72
    SLOT_GENERATE = 0x73
    SLOT_IMPORT = 0x74
    SLOT_ERASE = 0x75
    SLOT_PUBLIC_KEY = 0x76
    SLOT_SIGN = 0x77
    SLOT_VERIFY = 0x78
    TOKEN_START = 0x79
    TOKEN_TAKE = 0x7A
    TOKEN_FINISH = 0x7B
    ADD_RANDOM = 0x7C


class Refusal(IntEnum):
    DAMAGED = 0x80
    VERSION = 0x81
    TOO_LONG = 0x82
    UNKNOWN = 0x83
    MALFORMED = 0x84
    OUT_OF_ORDER = 0x85
    NO_SESSION = 0x86
    OVERSIZED = 0x87


_REFUSALS: dict[int, str] = {
    Refusal.DAMAGED: "it was damaged on the link",
    Refusal.VERSION: "it is of another protocol version",
    Refusal.TOO_LONG: "the reply that it asks for is too long",
    Refusal.UNKNOWN: "the firmware does not know it",
    Refusal.MALFORMED: "it is malformed",
    Refusal.OUT_OF_ORDER: "it came out of order",
    Refusal.NO_SESSION: "it is not the next in the board's session",
    Refusal.OVERSIZED: "it is too long",
}


def number(value: int, width: int) -> bytes:
    return value.to_bytes(width, "little")


def string(data: bytes) -> bytes:
    return number(len(data), 2) + data


class Reply:
    """A reply's status, and its fields to be taken in turn."""

    def __init__(self, payload: bytes) -> None:
        self._rest = payload
        self.status = self.number(1)

    def unless_refused(self, kind: Request) -> "Reply":
        if self.status in _REFUSALS:
            name = kind.name.lower().replace("_", "-")
            raise DeviceError(f"the board refused a {name} request: {_REFUSALS[self.status]}")
        return self

    def number(self, width: int) -> int:
        return int.from_bytes(self._take(width), "little")

    def string(self, expected_bytes: int | None = None) -> bytes:
        length = self.number(2)
        if expected_bytes not in (None, length):
            raise DeviceError(f"the board sent {length} bytes in place of {expected_bytes}")
        return self._take(length)

    def rest(self) -> bytes:
        return self._take(len(self._rest))

    def _take(self, count: int) -> bytes:
        if count > len(self._rest):
            raise DeviceError("the board's reply is cut short")
        taken, self._rest = self._rest[:count], self._rest[count:]
        return taken
