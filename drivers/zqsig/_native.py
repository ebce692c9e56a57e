"""The C library, loaded into this process."""

from pathlib import Path
from typing import Any

import zqsig._ffi as _ffi
from zqsig.errors import DeviceError, DoesNotFit, InvalidKey, PoolEmpty

ffi: Any = _ffi.ffi
# Beside the generated module: in an editable install, that is not beside this one.
lib: Any = ffi.dlopen(str(Path(_ffi.__file__).with_name("libzqsig.so")))


def status_text(status: int) -> str:
    text: bytes = ffi.string(lib.zqsig_status_text(status))
    return text.decode()


def check(status: int) -> None:
    """Raise what a zqsig_status means, unless it is success."""
    if status == lib.ZQSIG_OK:
        return
    if status == lib.ZQSIG_BAD_KEY:
        raise InvalidKey(status_text(status))
    if status in (lib.ZQSIG_BAD_ARGUMENT, lib.ZQSIG_CONTEXT_TOO_LONG):
        raise ValueError(status_text(status))
    if status == lib.ZQSIG_POOL_EMPTY:
        raise PoolEmpty(status_text(status))
    if status == lib.ZQSIG_WORKSPACE_TOO_SMALL:
        raise DoesNotFit(status_text(status))
    raise DeviceError(status_text(status))
