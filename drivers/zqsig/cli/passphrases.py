"""Where a passphrase or a seed comes from, other than an argument, which other users could see."""

import getpass
import os
import re
import sys
from codecs import BOM_UTF8, BOM_UTF32_LE
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli import files
from zqsig.cli.console import printable
from zqsig.formats import text
from zqsig.keys.loading import Passphrase

_SOURCES = "prompt, env:NAME or file:PATH"


@dataclass(frozen=True)
class Source:
    """With neither field, a prompt."""

    variable: str | None = None
    file: Path | None = None

    def read(self, what: str) -> bytes:
        """All of its bytes. `what` names them in a prompt."""
        if self.file is not None:
            return files.read(self.file, bytes)
        if self.variable is None:
            return _ask(f"{printable(what)}: ")
        if self.variable not in os.environ:
            raise ValueError("the variable after env: is not set")
        return os.fsencode(os.environ[self.variable])

    def read_new(self) -> bytes:
        """A passphrase to encrypt with, of which no part may be left out."""
        passphrase = self.read("Passphrase for the new key")
        if self.file is not None:
            lines = text.decode(passphrase).rstrip("\r\n")
            if passphrase and (not text.is_text(passphrase) or re.search("[\r\n]", lines)):
                raise ValueError(
                    f"{files.input_name(self.file)}: a new passphrase must be one line of text, "
                    "and this is binary data or several lines; spell random bytes in base64"
                )
            passphrase = lines.encode()
        if not passphrase:
            raise ValueError("the passphrase is empty")
        if self == PROMPT and _ask("The same again: ") != passphrase:
            raise ValueError("the two passphrases differ")
        return passphrase


PROMPT = Source()


def file_of(source: Source | None) -> Path | None:
    return None if source is None else source.file


def for_key(source: Source | None, name: str) -> Passphrase:
    """The default is a prompt, but only where someone is watching: a script must not wait."""

    def readings() -> list[bytes]:
        if source is None and not (sys.stderr.isatty() and _has_terminal()):
            return []
        data = (source or PROMPT).read(f"Passphrase for {name}")
        return _first_lines(data) if file_of(source) else [data]

    return Passphrase(readings, is_given=source is not None)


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
        raise ValueError("there is no terminal to ask on; use env: or file:")
    try:
        return os.fsencode(getpass.getpass(question))
    except EOFError:
        raise ValueError("nothing was typed") from None


def _first_lines(data: bytes) -> list[bytes]:
    """Each way in which a tool may have taken a passphrase from this file, the usual one first."""
    texts = [text.decode(data), data.removeprefix(BOM_UTF8).decode(errors="surrogateescape")]
    if b"\0" in data[:2] or data.startswith(BOM_UTF32_LE):  # wide text that has no UTF-16 mark
        texts += [data.decode(name, "replace") for name in ("utf-16-le", "utf-16-be", "utf-32")]
    lines = [re.split("[\r\n]", each)[0].encode(errors="surrogateescape") for each in texts]
    # OpenSSL takes the bytes as they are, and on Linux keeps the CR of a CRLF.
    return list(dict.fromkeys([*lines, data.split(b"\n")[0]]))


def _option(name: str, purpose: str) -> object:
    return typer.Option(name, parser=_parse, metavar="SOURCE", help=f"{purpose} One of {_SOURCES}.")


PassphraseOption = Annotated[
    Source | None, _option("--passphrase-from", "For an encrypted key. The default is a prompt.")
]
NewPassphraseOption = Annotated[Source | None, _option("--passphrase-from", "Encrypt the key.")]
SeedFromOption = Annotated[
    Source | None,
    _option("--seed-from", "A secret seed: raw, hex or base64. The default is random."),
]
