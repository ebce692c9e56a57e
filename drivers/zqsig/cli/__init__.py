"""The `zqsig` command. This file imports next to nothing: until `main` runs, Ctrl-C is Python's."""

import signal
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Every failure becomes one line and an exit status."""
    # Python garbles or swallows an interrupt in the middle of an import, so it waits for the end.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        try:
            from zqsig.cli.run import run
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return run(arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
