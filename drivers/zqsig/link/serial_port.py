"""The device serial:PORT: a board that runs the firmware, at the end of a serial line."""

import errno
import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import serial

from zqsig.errors import DeviceError
from zqsig.link.device import LinkedDevice
from zqsig.link.frames import Link
from zqsig.settings import Settings

BAUD = 115200
GREETING_SECONDS = 20  # the board may be starting, or finishing an earlier host's request
REQUEST_SECONDS = 120
PATIENCE_SECONDS = 0.75  # a ping within the board's 500 ms would keep a broken frame alive
_BITS_PER_BYTE = 10
_GLANCE_SECONDS = 0.05  # pyserial sets the port up anew whenever its timeout changes


class SerialPort:
    """A Stream. It holds the port's advisory lock."""

    def __init__(self, name: str) -> None:
        self._name = name
        try:
            self._port = serial.Serial(name, BAUD, timeout=_GLANCE_SECONDS, exclusive=True)
        except OSError as error:
            raise DeviceError(f"cannot open {name}: {_reason(error)}") from None

    def write(self, data: bytes, deadline: float) -> None:
        left = deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        with self._plugged_in():
            self._port.write_timeout = left
            self._port.write(data)

    def read(self, count: int, deadline: float) -> bytes:
        data = b""
        while len(data) < count:
            if time.monotonic() >= deadline:
                raise TimeoutError
            with self._plugged_in():
                data += self._port.read(count - len(data))
        return data

    def close(self) -> None:
        with suppress(OSError):  # or a forked child would keep the lock
            fcntl.flock(self._port.fileno(), fcntl.LOCK_UN)
        self._port.close()

    @contextmanager
    def _plugged_in(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise TimeoutError from None
        except OSError:
            raise DeviceError(f"lost {self._name}: it was unplugged, or is shared") from None


def open_device(settings: Settings) -> LinkedDevice:
    link = Link(
        SerialPort(settings.port),
        GREETING_SECONDS,
        patience=PATIENCE_SECONDS,
        byte_seconds=_BITS_PER_BYTE / BAUD,
    )
    device = LinkedDevice(settings, link)
    link.timeout = REQUEST_SECONDS
    return device


def _reason(error: OSError) -> str:
    if error.errno in (errno.EAGAIN, errno.EBUSY):
        return "another program is using it"
    return "it is not a serial port" if error.errno is None else os.strerror(error.errno)
