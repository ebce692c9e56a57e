"""Files that hold a private key are for their owner alone."""

import os
import stat
from contextlib import suppress

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def make_private(descriptor: int) -> bool:
    """Take an open file's permissions from all but its owner. False if others can still read it,
    as on FAT or when it is another user's. A pipe or a device keeps nothing, and is left alone."""
    mode = os.fstat(descriptor).st_mode
    if not stat.S_ISREG(mode) or not mode & _OTHERS:
        return True
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(mode) & ~_OTHERS)
    return not os.fstat(descriptor).st_mode & stat.S_IROTH
