"""Runs the cases of a C program that is written with harness.h."""

import re
import subprocess

from tests.support.paths import SUPPORT

BARE_HARNESS = [SUPPORT / name for name in ("harness.c", "bare_main.c", "bare_fail.c")]
VALGRIND = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes")
STRICT = "-Wpedantic -Wconversion -Wshadow -Wvla -Wcast-qual"


def cases_in(*paths):
    pattern = re.compile(r"^(?:TEST|CASE)\((\w+)\)", re.MULTILINE)
    return [name for path in paths for name in pattern.findall(path.read_text())]


def run(*command, status=0):
    """It must end with that status."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    assert result.returncode == status, result.stdout + result.stderr
    return result
