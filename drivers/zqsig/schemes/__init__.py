"""The table of schemes. A family is a subclass of Scheme here, and its handlers in the service."""

from zqsig.algorithms import choose
from zqsig.scheme import Scheme
from zqsig.schemes import bliss, mldsa

_FAMILIES: tuple[tuple[Scheme, ...], ...] = (
    mldsa.SETS,
    bliss.SETS,
)

SCHEMES = {scheme.name: scheme for family in _FAMILIES for scheme in family}


def scheme_named(name: str) -> Scheme:
    return choose("scheme", name, SCHEMES)
