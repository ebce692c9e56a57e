"""The hash functions by the names that users give them, and the sizes that schemes share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from zqsig.core.arguments import wrong_type

SEED_BYTES = 32
RANDOM_BYTES = 32
MU_BYTES = 64
MAX_CONTEXT_BYTES = 255


@dataclass(frozen=True)
class Hash:
    name: str
    code: int  # zqsig_hash_id
    digest_bytes: int
    extendable: bool = False


HASHES = {
    function.name: function
    for function in (
        Hash("sha224", 4, 28),
        Hash("sha256", 1, 32),
        Hash("sha384", 2, 48),
        Hash("sha512", 3, 64),
        Hash("sha512-224", 5, 28),
        Hash("sha512-256", 6, 32),
        Hash("sha3-224", 7, 28),
        Hash("sha3-256", 8, 32),
        Hash("sha3-384", 9, 48),
        Hash("sha3-512", 10, 64),
        Hash("shake128", 11, 32, extendable=True),
        Hash("shake256", 12, 64, extendable=True),
    )
}

_LONGEST_NAME = 40  # anything longer may be a key or a seed in the wrong place

_T = TypeVar("_T")


def choose(kind: str, name: str, choices: Mapping[str, _T]) -> _T:
    """Look a name up, in any case; the error lists the choices."""
    if not isinstance(name, str):
        raise wrong_type(f"the {kind}", "a name", name)
    try:
        return choices[name.lower()]
    except KeyError:
        shown = f" {name!r}" if len(name) <= _LONGEST_NAME else ""
        raise ValueError(f"unknown {kind}{shown}: choose from {', '.join(choices)}") from None


def hash_named(name: str) -> Hash:
    return choose("hash", name, HASHES)


def require_length(name: str, value: bytes, length: int) -> None:
    if len(value) != length:
        raise ValueError(f"the {name} has {len(value)} bytes, not {length}")
