"""The table of schemes. A family is a subclass of Scheme here, and its handlers in the service."""

from zqsig.algorithms import choose
from zqsig.scheme import Scheme
from zqsig.schemes import bliss, glp, mldsa, stream

_FAMILIES: tuple[tuple[Scheme, ...], ...] = (
    mldsa.SETS,
    bliss.SETS,
    glp.SETS,
    stream.SETS,
)

SCHEMES = {scheme.name: scheme for family in _FAMILIES for scheme in family}
STREAMED = {scheme.name: scheme for scheme in (*stream.MLDSA_SETS, *stream.SETS)}


def scheme_named(name: str, *, streamed: bool = False) -> Scheme:
    """A scheme that zqsig only verifies is streamed in any case."""
    scheme = choose("scheme", stream.ALIASES.get(str(name).lower(), name), SCHEMES)
    if streamed and scheme.name not in STREAMED:
        raise ValueError(f"streaming does not apply to {scheme.name}")
    return STREAMED[scheme.name] if streamed else scheme
