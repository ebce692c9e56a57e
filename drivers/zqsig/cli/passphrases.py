"""Where a passphrase comes from. It is never an argument, which other users could see."""

import getpass
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli import files
from zqsig.cli.console import printable
from zqsig.formats import text

_SOURCES = "prompt, env:NAME or file:PATH"


@dataclass(frozen=True)
class Source:
    """With neither field, a prompt."""

    variable: str | None = None
    file: Path | None = None

    def read(self, key: str) -> bytes:
        """`key` names what it is for, in a prompt."""
        if self.file is not None:
            return files.read(self.file, _first_line)
        if self.variable is None:
            return _ask(f"Passphrase for {printable(key)}: ")
        if self.variable not in os.environ:
            raise ValueError("the variable that --passphrase-from names is not set")
        return os.fsencode(os.environ[self.variable])

    def read_new(self, key: str) -> bytes:
        passphrase = self.read(key)
        if not passphrase:
            raise ValueError("the passphrase is empty")
        if self == PROMPT and _ask("The same again: ") != passphrase:
            raise ValueError("the two passphrases differ")
        return passphrase


PROMPT = Source()


def file_of(source: Source | None) -> Path | None:
    return None if source is None else source.file


def can_prompt() -> bool:
    """Only where someone is watching: a script must fail, and not wait."""
    return sys.stderr.isatty() and _has_terminal()


def _has_terminal() -> bool:
    """Without one, getpass would read standard input, which may hold the message."""
    try:
        os.close(os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY))
    except OSError:
        return False
    return True


def _parse(argument: str) -> Source:
    kind, _, place = argument.partition(":")
    if argument == "prompt":
        return PROMPT
    if kind == "env" and place:
        return Source(variable=place)
    if kind == "file" and place:
        return Source(file=files.path(place).expanduser())
    # The argument may be the passphrase itself, so the message must not repeat it.
    raise typer.BadParameter(f"choose from {_SOURCES}")


def _ask(question: str) -> bytes:
    if not _has_terminal():
        raise ValueError("there is no terminal to ask on; use --passphrase-from env: or file:")
    try:
        return os.fsencode(getpass.getpass(question))
    except EOFError:
        raise ValueError("no passphrase was typed") from None


def _first_line(data: bytes) -> bytes:
    line = re.split("[\r\n]", text.decode(data, "surrogateescape"), maxsplit=1)[0]
    return line.encode("utf-8", "surrogateescape")


def _option(purpose: str) -> object:
    help = f"{purpose} One of {_SOURCES}."
    return typer.Option("--passphrase-from", parser=_parse, metavar="SOURCE", help=help)


PassphraseOption = Annotated[
    Source | None, _option("For an encrypted key. The default is a prompt.")
]
NewPassphraseOption = Annotated[Source | None, _option("Encrypt the key.")]
