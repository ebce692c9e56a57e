"""The command `inspect`. It shows no secret."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from zqsig import loading
from zqsig.cli import activation, files, outputs
from zqsig.cli.console import printable
from zqsig.errors import InvalidKey
from zqsig.formats import certificates, pbes2, text
from zqsig.formats.contents import DamagedDer, Entry, NotAKeyFile
from zqsig.formats.der import Kind
from zqsig.schemes import SCHEMES
from zqsig.vault import tokens

Facts = dict[str, str]  # the first is "kind"

# For each further PEM label of ours: from a block's bytes to its facts, or a ValueError.
DESCRIBERS: dict[str, Callable[[bytes], Facts]] = {tokens.PEM_LABEL: activation.describe}


def inspect(
    file: Annotated[
        Path,
        typer.Argument(parser=files.path, help="A key, a certificate, a signature or a token."),
    ],
) -> None:
    """Say what a file is."""

    def show(data: bytes) -> None:
        for number, facts in enumerate(_describe(data)):
            lines = "".join(f"{name}: {printable(value)}\n" for name, value in facts.items())
            outputs.write(files.STANDARD, (f"\n{lines}" if number else lines).encode())

    files.read(file, show)


def _describe(data: bytes) -> Iterator[Facts]:
    try:
        entries = loading.entries(data)
    except DamagedDer:
        raise
    except NotAKeyFile:
        yield _guess(data)
        return
    for entry in entries:
        if entry.block is not None and entry.block.label in DESCRIBERS:
            yield DESCRIBERS[entry.block.label](entry.block.der())
        else:
            encoding = "DER" if entry.block is None else f"PEM, {entry.block.label}"
            yield {"kind": entry.kind.value, "encoding": encoding} | _facts(entry)


def _facts(entry: Entry) -> Facts:
    if entry.kind is Kind.ENCRYPTED:
        return {"encryption": str(pbes2.parse(entry.der))}
    if entry.kind not in (Kind.PRIVATE, Kind.PUBLIC, Kind.CERTIFICATE):
        return {}
    try:
        facts = _key_facts(entry)
    except loading.ForeignKey as error:
        facts = {"algorithm": f"{error.algorithm}, which zqsig cannot use"}
    if (certificate := certificates.parse(entry.der)) is not None:
        facts["subject"] = certificates.name_text(certificate.subject)
        facts["issuer"] = certificates.name_text(certificate.issuer)
        facts["dates"] = certificates.validity_text(certificate.validity)
        facts["note"] = "its signature, dates and chain are not checked"
    return facts


def _key_facts(entry: Entry) -> Facts:
    if entry.kind is not Kind.PRIVATE:
        key = loading.public_key_of(entry)
        return {"scheme": key.scheme, "key hash": key.key_hash().hex()}
    key, fields = loading.private_key_of(entry).public_key(), loading.fields_of(entry)
    form = "expanded" if fields.seed is None else "seed" if fields.expanded is None else "both"
    return {"scheme": key.scheme, "form": form, "key hash": key.key_hash().hex()}


def _guess(data: bytes) -> Facts:
    """Bare bytes have only their length to go by."""
    raw = text.unspell(data)
    encoding = "raw" if raw == data else "hex" if text.from_hex(text.decode(data)) else "base64"
    guesses: dict[str, list[str]] = {}
    for scheme in SCHEMES.values():
        fits = {
            "signature": scheme.may_be_signature(raw),
            "public key": len(raw) == scheme.public_key_bytes,
            "private key": len(raw) in scheme.raw_private_lengths,
        }
        for kind in filter(fits.__getitem__, fits):
            guesses.setdefault(kind, []).append(scheme.name)
    if not guesses or (raw == data and text.is_text(data)):
        raise InvalidKey(
            f"this is not a key, certificate or signature that zqsig knows, or it is damaged "
            f"({len(raw)} bytes, {'text' if raw == data and text.is_text(data) else encoding})"
        )
    facts = {"kind": f"perhaps a {' or a '.join(guesses)}, going by its length"}
    facts |= {"encoding": encoding, "bytes": str(len(raw))}
    return facts | {f"as a {kind}": ", ".join(names) for kind, names in guesses.items()}
