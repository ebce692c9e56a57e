"""Runs some tests of the scratch copy in a forked child, which saves starting Python each time.

This process must never import zqsig or the tests: each child needs the copy's own.
"""

import contextlib
import enum
import functools
import gc
import importlib
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from scripts.mutate.scratch import Scratch

_LIBRARIES = ("cffi", "dilithium_py.ml_dsa", "hypothesis", "numpy", "rich.console", "typer")
_OPTIONS = ("-x", "-q", "--tb=native", "--assert=plain", "-p", "no:cacheprovider", "-s")
_NO_VERDICT = (pytest.skip.Exception, pytest.xfail.Exception, subprocess.CalledProcessError)
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGFPE)


class Outcome(enum.IntEnum):
    """Also the child's exit status, so none is a status that Python or pytest would give."""

    PASSED = 70
    FAILED = 71
    HUNG = 72
    ERROR = 73  # nothing was learnt: a build failed, or a test is missing or was skipped


def preload() -> None:
    for name in _LIBRARIES:
        importlib.import_module(name)
    gc.freeze()


class _Judge:
    """A pytest plugin."""

    def __init__(self) -> None:
        self.outcomes: set[Outcome] = set()

    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo is None:
            self.outcomes.add(Outcome.PASSED)
            return
        error = call.excinfo.value
        building = any(Path(entry.path).match("toolchain/*") for entry in call.excinfo.traceback)
        # A connection breaks when a sanitizer stops the program under test.
        of_the_machine = isinstance(error, OSError) and not isinstance(error, ConnectionError)
        if isinstance(error, (subprocess.TimeoutExpired, TimeoutError)):
            self.outcomes.add(Outcome.HUNG)
        elif building or of_the_machine or call.when == "setup" or isinstance(error, _NO_VERDICT):
            self.outcomes.add(Outcome.ERROR)
        else:
            self.outcomes.add(Outcome.FAILED)


@functools.cache
def _freertos_kernel() -> str:
    """From the user's cache, so that the copy need not download it again."""
    code = "from zqsig.toolchain.freertos import kernel; print(kernel())"
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def _child(scratch: Scratch, tests: Sequence[str], kernel: str) -> Outcome:
    os.chdir(scratch.tree)
    os.environ |= {
        "ZQSIG_CACHE": str(scratch.cache),
        "ZQSIG_VECTORS": str(scratch.folder / "no vectors"),
        "FREERTOS_KERNEL_PATH": kernel,
        "CI": "false",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "ASAN_OPTIONS": "symbolize=0",
    }
    for name in [name for name in sys.modules if name.partition(".")[0] == "scripts"]:
        del sys.modules[name]
    # An editable install has a finder of its own, which leads to the checkout.
    sys.meta_path[:] = [each for each in sys.meta_path if "editable" not in type(each).__module__]
    sys.path[:0] = [str(scratch.tree), str(scratch.tree / "drivers")]

    judge = _Judge()
    status = pytest.main([*_OPTIONS, f"--basetemp={scratch.folder / 'temp'}", *tests], [judge])
    ran = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    return max(judge.outcomes, default=Outcome.ERROR) if ran else Outcome.ERROR


def run(scratch: Scratch, tests: Sequence[str], seconds: int, log: Path) -> Outcome:
    """Stops at the first failure, and leaves no process behind."""
    kernel = _freertos_kernel()
    sys.stdout.flush()
    child = os.fork()
    if child == 0:
        outcome = Outcome.ERROR
        try:
            os.setsid()
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(seconds)
            with log.open("w") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
            outcome = _child(scratch, tests, kernel)
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stdout.flush()
            os._exit(outcome)
    try:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
    if -status in _CRASHES:  # the library, inside the test's own process
        return Outcome.FAILED
    if -status == signal.SIGALRM:
        return Outcome.HUNG
    return Outcome(status) if status in list(Outcome) else Outcome.ERROR
