"""From the contents of a key file to a checked key object."""

import hmac
from contextlib import suppress

from zqsig.arguments import Bytes, as_bytes
from zqsig.errors import InvalidKey, warn
from zqsig.formats import certificates, contents, der, pbes2
from zqsig.formats.contents import Entry
from zqsig.formats.der import Kind
from zqsig.keys import PrivateKey, PublicKey
from zqsig.scheme import KeyFields
from zqsig.schemes import SCHEMES

_SCHEME_LABELS = {label for scheme in SCHEMES.values() for label in scheme.pem_labels}


class PassphraseNeeded(InvalidKey):
    """The key is encrypted in a way that can be read, and no passphrase was given."""


class ForeignKey(InvalidKey):
    """As far as can be told it is sound, but it is not of a scheme that zqsig has."""

    def __init__(self, algorithm: str, message: str) -> None:
        super().__init__(message)
        self.algorithm = algorithm


def load_private_key(data: Bytes, password: Bytes | None = None) -> PrivateKey:
    """From a key file in PEM or DER, with its passphrase if it has one. The key is checked."""
    password = None if password is None else as_bytes("the password", password)
    found = entries(as_bytes("the key", data))
    return private_key_of(_only([each for each in found if each.is_private], found), password)


def load_public_key(data: Bytes) -> PublicKey:
    """From a public key or a certificate, in PEM or DER. A certificate is not validated."""
    found = entries(as_bytes("the key", data))
    public = [each for each in found if each.kind in (Kind.PUBLIC, Kind.CERTIFICATE)]
    return public_key_of(_only(_without_issuers(public), found))


def load_any_public_key(data: bytes, password: bytes | None = None) -> PublicKey:
    """As `load_public_key`, but a private key will do as well, and comes first."""
    if any(entry.is_private for entry in entries(data)):
        return load_private_key(data, password).public_key()
    key = load_public_key(data)
    if password is not None:
        raise InvalidKey("a passphrase does not apply to a public key")
    return key


def entries(data: bytes) -> list[Entry]:
    return contents.entries(data, _SCHEME_LABELS)


def private_key_of(entry: Entry, password: bytes | None = None) -> PrivateKey:
    _warn_of_stray_bytes(entry)
    if entry.kind is Kind.ENCRYPTED:
        fields = fields_of(_decrypted(entry, password))
    else:
        fields = fields_of(entry)
        if password is not None:
            raise InvalidKey("a passphrase does not apply: this key is not encrypted")
    if fields.seed is None:
        key = PrivateKey.from_expanded_bytes(fields.scheme.name, fields.expanded or b"")
    else:
        key = PrivateKey.from_seed_bytes(fields.scheme.name, fields.seed)
    if fields.expanded is not None and not hmac.compare_digest(fields.expanded, key._expanded):
        raise InvalidKey("the key is inconsistent: its seed does not give its expanded key")
    if fields.public not in (None, key.public_key().public_bytes("raw")):
        raise InvalidKey("the key is inconsistent: the public key in it is another's")
    return key


def public_key_of(entry: Entry) -> PublicKey:
    _warn_of_stray_bytes(entry)
    fields = fields_of(entry)
    return PublicKey.from_public_bytes(fields.scheme.name, fields.public or b"")


def fields_of(entry: Entry) -> KeyFields:
    if entry.key is None:
        algorithm = entry.label.partition(f" {entry.kind.value.upper()}")[0]
        raise ForeignKey(algorithm, _refusal_of_label(entry))
    for scheme in SCHEMES.values():
        if (fields := scheme.read_key(entry.key)) is not None:
            return fields
    name = der.algorithm_name(entry.key.oid)
    raise ForeignKey(
        name, f"the key's algorithm is {name}, not ML-DSA (FIPS 204) or another that zqsig reads"
    )


def _decrypted(entry: Entry, password: bytes | None) -> Entry:
    encrypted = pbes2.parse(entry.der)
    if password is None:
        raise PassphraseNeeded("the key is protected by a passphrase, and none was given")
    plain = encrypted.decrypt(password) or b""
    with suppress(InvalidKey):
        if (content := der.recognise(plain)) is not None and content.kind is Kind.PRIVATE:
            return Entry(content.kind, plain, content.key, entry.block)
    if not password:
        raise InvalidKey("the passphrase is wrong: it is empty")
    if password != password.strip():
        raise InvalidKey("the passphrase is wrong: it begins or ends in white space, which counts")
    raise InvalidKey("the passphrase is wrong, or else the key is damaged")


def _only(wanted: list[Entry], found: list[Entry]) -> Entry:
    if len({entry.key.whole if entry.key else entry.der for entry in wanted}) > 1:
        raise InvalidKey("this holds several keys; put the one to use in a file of its own")
    if wanted:
        return wanted[0]
    if any(entry.is_private for entry in found):
        raise InvalidKey("this is a private key, and a public key or a certificate is needed")
    if any(entry.kind in (Kind.PUBLIC, Kind.CERTIFICATE) for entry in found):
        raise InvalidKey("this is a public key or a certificate, and a private key is needed")
    if found[0].kind is Kind.OTHER:
        raise InvalidKey(_refusal_of_label(found[0]))
    raise InvalidKey(f"this is a {found[0].kind.value}, and a key or a certificate is needed")


def _without_issuers(public: list[Entry]) -> list[Entry]:
    """A chain of certificates, in any order, stands for its end."""
    parsed = [certificates.parse(entry.der) for entry in public]
    issuers = {each.issuer for each in parsed if each and each.issuer != each.subject}
    pairs = zip(public, parsed, strict=True)
    return [entry for entry, each in pairs if not (each and each.subject in issuers)] or public


def _refusal_of_label(entry: Entry) -> str:
    return f"its PEM label is {entry.label}, not that of a key that zqsig can use"


def _warn_of_stray_bytes(entry: Entry) -> None:
    if entry.stray_bytes:
        # A byte that was added inside a seed leaves sound DER, a stray byte and another key.
        warn(
            f"stray bytes follow the key's DER ({entry.stray_bytes}), and are ignored; "
            "if the file was copied as text, check that it is still the same key"
        )
