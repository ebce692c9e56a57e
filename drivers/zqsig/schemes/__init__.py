"""The tables of schemes. A family is a Scheme or a Kem here, and its handlers in the service."""

from zqsig.core.algorithms import choose
from zqsig.schemes import bliss, glp, kem, mldsa, stream
from zqsig.schemes.base import Scheme
from zqsig.schemes.parameter_set import ParameterSet

_FAMILIES: tuple[tuple[Scheme, ...], ...] = (
    mldsa.SETS,
    bliss.SETS,
    glp.SETS,
    stream.SETS,
)

SCHEMES: dict[str, Scheme] = {scheme.name: scheme for family in _FAMILIES for scheme in family}
STREAMED: dict[str, stream.Streamed] = {
    scheme.name: scheme for scheme in (*stream.MLDSA_SETS, *stream.SETS)
}
KEMS: dict[str, kem.Kem] = {scheme.name: scheme for scheme in kem.SETS}
ALL_SETS: dict[str, ParameterSet] = {**SCHEMES, **KEMS}
# All that a key file can name.
FILED_SETS = (*ALL_SETS.values(), *mldsa.PREHASHED, *stream.PREHASHED)

_ALIASES = stream.ALIASES | kem.ALIASES


def set_named(name: str, *, streamed: bool = False) -> ParameterSet:
    """Of either kind. A scheme that zqsig only verifies is streamed in any case."""
    chosen = choose("scheme", _ALIASES.get(str(name).lower(), name), ALL_SETS)
    if streamed and chosen.name not in STREAMED:
        raise ValueError(f"streaming does not apply to {chosen.name}")
    return STREAMED[chosen.name] if streamed else chosen


def scheme_named(name: str, *, streamed: bool = False) -> Scheme:
    chosen = set_named(name, streamed=streamed)
    if not isinstance(chosen, Scheme):
        raise ValueError(
            f"{chosen.name} encapsulates keys, and has no signatures: "
            "use it with `zqsig encapsulate`, or KemPrivateKey in Python"
        )
    return chosen


def kem_named(name: str) -> kem.Kem:
    chosen = set_named(name)
    if not isinstance(chosen, kem.Kem):
        raise ValueError(f"{chosen.name} is a signature scheme: choose from {', '.join(KEMS)}")
    return chosen
