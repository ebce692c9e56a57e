"""From the contents of a key file to a checked key object."""

import hmac

from zqsig import der, pem
from zqsig.errors import InvalidKey
from zqsig.keys import Bytes, PrivateKey, PublicKey, as_bytes
from zqsig.scheme import KeyFields
from zqsig.schemes import SCHEMES

MAX_KEY_FILE_BYTES = 1 << 20

_LABELS = {"PRIVATE KEY", "ENCRYPTED PRIVATE KEY", "PUBLIC KEY", "CERTIFICATE"}.union(
    *(scheme.pem_labels for scheme in SCHEMES.values())
)


def load_private_key(data: Bytes) -> PrivateKey:
    """From a key file in PEM or DER. The key is checked."""
    fields = _only(data, private=True)
    if fields is None:
        raise InvalidKey("this is a public key or a certificate, and a private key is needed")
    if fields.seed is None:
        key = PrivateKey.from_expanded_bytes(fields.scheme.name, fields.expanded or b"")
    else:
        key = PrivateKey.from_seed_bytes(fields.scheme.name, fields.seed)
    if fields.expanded is not None and not hmac.compare_digest(fields.expanded, key._expanded):
        raise InvalidKey("the key is inconsistent: its seed does not give its expanded key")
    if fields.public not in (None, key.public_key().public_bytes("raw")):
        raise InvalidKey("the key is inconsistent: the public key in it is another's")
    return key


def load_public_key(data: Bytes) -> PublicKey:
    """From a public key or a certificate, in PEM or DER. A certificate is not validated."""
    fields = _only(data, private=False)
    if fields is None:
        raise InvalidKey("this is a private key, and a public key or a certificate is needed")
    return PublicKey.from_public_bytes(fields.scheme.name, fields.public or b"")


def load_any_public_key(data: Bytes) -> PublicKey:
    """As `load_public_key`, but a private key will do as well, and comes first."""
    if _only(data, private=True) is None:
        return load_public_key(data)
    return load_private_key(data).public_key()


def holds_private_key(data: bytes) -> bool:
    """Whether losing these bytes would lose a private key, be it ours or another algorithm's."""
    try:
        labels = [block.label for block in pem.blocks(data)]
    except InvalidKey:
        return b"PRIVATE KEY-----" in data
    return any(label.endswith("PRIVATE KEY") for label in labels) or der.is_private(data)


def _only(data: Bytes, *, private: bool) -> KeyFields | None:
    found = {fields for fields in _read(as_bytes("the key", data)) if fields.is_private == private}
    if len(found) > 1:
        raise InvalidKey("this holds several keys; put the one to use in a file of its own")
    return found.pop() if found else None


def _read(data: bytes) -> list[KeyFields]:
    if not data:
        raise InvalidKey("this is empty")
    if len(data) > MAX_KEY_FILE_BYTES:
        raise InvalidKey(f"this is too large to be a key (over {MAX_KEY_FILE_BYTES} bytes)")
    blocks = pem.blocks(data)
    if not blocks:
        return [_decode(data)]
    usable = [block for block in blocks if block.label in _LABELS]
    if not usable:
        raise InvalidKey(
            f"its PEM label is {blocks[0].label}, not that of a key that zqsig can use"
        )
    return [_decode(block.der()) for block in usable]


def _decode(data: bytes) -> KeyFields:
    info = der.decode(data)
    for scheme in SCHEMES.values():
        if (fields := scheme.read_key(info)) is not None:
            return fields
    name = der.algorithm_name(info.oid)
    raise InvalidKey(f"the key's algorithm is {name}, not ML-DSA (FIPS 204) or another in zqsig")
