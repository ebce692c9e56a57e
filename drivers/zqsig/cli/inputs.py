"""Keys and signatures from the user's files, with the options that say how to read them."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from zqsig.algorithms import SEED_BYTES
from zqsig.cli import files, passphrases
from zqsig.cli.passphrases import Source
from zqsig.errors import InvalidKey, InvalidSignature
from zqsig.formats import text
from zqsig.formats.contents import MAX_FILE_BYTES, NotAKeyFile
from zqsig.keys import PrivateKey, PublicKey
from zqsig.loading import PassphraseNeeded, load_any_public_key, load_private_key, load_public_key
from zqsig.scheme import Scheme
from zqsig.schemes import SCHEMES, mldsa_files, scheme_named

_Key = TypeVar("_Key", PrivateKey, PublicKey)


def read_private_key(
    source: Path, scheme: str | None = None, passphrase: Source | None = None
) -> PrivateKey:
    """A raw key needs its scheme. A key file names its own, which must then agree."""
    return _read_key(source, scheme, passphrase, load_private_key, _private_lengths, _raw_private)


def read_public_key(source: Path, scheme: str | None = None) -> PublicKey:
    """From a public key or a certificate."""

    def load(data: bytes, _: bytes | None) -> PublicKey:
        return load_public_key(data)

    return _read_key(source, scheme, None, load, _public_lengths, _raw_public)


def read_any_public_key(
    source: Path, scheme: str | None = None, passphrase: Source | None = None
) -> PublicKey:
    """As `read_public_key`, but a private key will do as well."""

    def lengths(chosen: Scheme) -> set[int]:
        return _public_lengths(chosen) | _private_lengths(chosen)

    def load_raw(chosen: Scheme, raw: bytes) -> PublicKey:
        if len(raw) in _private_lengths(chosen):
            return _raw_private(chosen, raw).public_key()
        return _raw_public(chosen, raw)

    return _read_key(source, scheme, passphrase, load_any_public_key, lengths, load_raw)


def read_signature(source: Path, scheme: str) -> bytes:
    """Raw, hex or base64. A file gets one reading, and so one verdict."""
    chosen = scheme_named(scheme)
    data = files.read_at_most(source, MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise InvalidSignature(f"it is too long: its file has over {MAX_FILE_BYTES} bytes")
    lengths = [chosen.signature_bytes] if chosen.fixed_signature_length else []
    signature = text.unspell(data, lengths)
    if signature == data and len(data) not in lengths and text.is_text(data):
        raise InvalidSignature("it is text, but neither sound hex nor sound base64")
    return signature


def _read_key(
    source: Path,
    scheme: str | None,
    passphrase: Source | None,
    load: Callable[[bytes, bytes | None], _Key],
    lengths: Callable[[Scheme], Collection[int]],
    load_raw: Callable[[Scheme, bytes], _Key],
) -> _Key:
    chosen, name = None if scheme is None else scheme_named(scheme), files.input_name(source)
    password = None if passphrase is None else passphrase.read(name)

    def parse(data: bytes) -> _Key:
        try:
            key = load(data, password)
        except PassphraseNeeded as error:
            if not passphrases.can_prompt():
                raise InvalidKey(f"{error}; use --passphrase-from") from None
            key = load(data, passphrases.PROMPT.read(name))
        except NotAKeyFile as error:
            if chosen is None:
                known = {length for each in SCHEMES.values() for length in lengths(each)}
                if len(text.unspell(data, known)) in known:
                    raise InvalidKey(f"{error}; if it is a raw key, name its --scheme") from None
                raise
            if password is not None:
                raise InvalidKey("a passphrase does not apply to a raw key") from None
            return load_raw(chosen, text.unspell(data, lengths(chosen)))
        if chosen is not None and key.scheme != chosen.name:
            raise InvalidKey(f"the key is of {key.scheme}, not of {chosen.name}")
        return key

    return files.read(source, parse)


def _public_lengths(scheme: Scheme) -> set[int]:
    return {scheme.public_key_bytes}


def _private_lengths(scheme: Scheme) -> set[int]:
    return scheme.raw_private_lengths


def _raw_public(scheme: Scheme, raw: bytes) -> PublicKey:
    return PublicKey.from_public_bytes(scheme.name, raw)


def _raw_private(scheme: Scheme, raw: bytes) -> PrivateKey:
    if not scheme.private_key_bytes:
        raise InvalidKey(f"a private key does not apply to {scheme.name}: zqsig only verifies it")
    if len(raw) == SEED_BYTES:
        return PrivateKey.from_seed_bytes(scheme.name, raw)
    mldsa_files.refuse_round_3(raw)
    return PrivateKey.from_expanded_bytes(scheme.name, raw)
