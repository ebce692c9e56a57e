"""The command's exit statuses."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    INVALID = 1
    USAGE = 2
    DEVICE = 3
    INTERRUPTED = 130
