"""The `zqsig` command."""

import os
import sys
import warnings
from collections.abc import Sequence
from enum import IntEnum

import typer

from zqsig.cli.console import printable, say
from zqsig.errors import DeviceError, InvalidSignature, InvalidToken


class Exit(IntEnum):
    DONE = 0
    INVALID = 1
    USAGE = 2
    DEVICE = 3
    INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Every failure becomes one line and an exit status."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        status = _run(arguments)
    if status != Exit.USAGE:  # or else nothing was done
        for text in dict.fromkeys(str(warning.message) for warning in caught):
            say(f"zqsig: warning: {text}")
    return status


def _run(arguments: Sequence[str] | None) -> int:
    from zqsig.cli.app import app  # not at the top: the commands import this package

    try:
        status = app(arguments, prog_name="zqsig", standalone_mode=False)
        sys.stdout.flush()
    except InvalidSignature as error:
        return _fail(Exit.INVALID, f"invalid signature: {error}")
    except InvalidToken as error:
        return _fail(Exit.INVALID, f"refused ({error.reason}): {error}")
    except DeviceError as error:
        return _fail(Exit.DEVICE, f"device fault: {error}")
    except typer.TyperException as error:
        return _fail(Exit.USAGE, " ".join(error.format_message().split()))
    except ValueError as error:
        return _fail(Exit.USAGE, str(error))
    except OSError as error:
        if error.filename is None:  # so that Python's own last flush does not fail again
            sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
        place = "" if error.filename is None else f"{error.filename}: "
        return _fail(Exit.USAGE, f"{place}{error.strerror or error}")
    except (KeyboardInterrupt, typer.Abort):
        return _fail(Exit.INTERRUPTED, "interrupted")
    except Exception as error:
        # Left to Python, this would exit with 1, which means an invalid signature.
        return _fail(Exit.DEVICE, f"internal error: {error!r}")
    return int(status or Exit.DONE)


def _fail(status: Exit, message: str) -> int:
    lines = message.split("\n") if status is Exit.DEVICE else [message]  # a build's log has several
    print("zqsig:", "\n".join(map(printable, lines)), file=sys.stderr)
    return status
