"""Opens the overlay step by step, and lets go of whatever was opened."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from zqsig.errors import DeviceError
from zqsig.overlay import boards
from zqsig.settings import Settings


class Session:
    """Call `load`, `pynq.check_clock` and `start`, in that order."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.board = boards.claim(settings.kind)
        self.pynq: Any = None
        self.ip: Any = None
        self._closed = False
        self._process = os.getpid()

    def load(self, path: Path | None = None) -> Path:
        from zqsig.overlay import bitstream  # it imports PYNQ

        overlay = str(self.settings.overlay)
        path = path or self.board.bitstream(overlay)
        bitstream.check_files(path, overlay)
        self.pynq = bitstream.Overlay(path, self.board.device)
        return path

    def start(self) -> None:
        self.ip = self.pynq.coprocessor
        self.ip.start(self.settings.offload)

    def require_logic(self) -> None:
        if self._closed:
            raise DeviceError("the device is closed")
        if not self.pynq.is_loaded():
            raise DeviceError("another overlay has been loaded since this one: open it again")

    def close(self) -> None:
        """Raises DeviceError if the logic could not be wiped."""
        if self._closed:
            return
        self._closed = True
        try:
            if self.ip is not None:
                self.ip.stop(wipe=self.pynq.is_loaded())
        finally:
            self.board.release()

    def abandon(self, lock: "threading.RLock | None" = None) -> None:
        """Close where no error can be told. At exit, a daemon thread may still hold the lock."""
        if self._process != os.getpid():  # a forked child that exits must not wipe its parent's job
            return
        lock = lock or threading.RLock()
        if lock.acquire(timeout=1):
            with suppress(DeviceError):
                self.close()
            lock.release()


def polling_is_chosen() -> bool:
    choice = os.environ.get("ZQSIG_POLL", "")
    if choice not in ("", "0", "1"):
        raise ValueError(f"ZQSIG_POLL is {choice!r}, but must be 0 or 1")
    return choice == "1"
