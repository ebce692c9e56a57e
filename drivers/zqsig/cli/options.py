"""Options that several commands share. Settings.parse and the algorithm tables judge the values."""

from collections.abc import Iterable
from typing import Annotated

import typer

from zqsig.core.algorithms import HASHES, MAX_CONTEXT_BYTES
from zqsig.schemes import SCHEMES, bliss
from zqsig.schemes.parameter_set import ParameterSet
from zqsig.settings import DEVICES, LEAKY_SAMPLERS, OVERLAYS

_WHERE = "Where it runs"

OnOption = Annotated[
    str,
    typer.Option("--on", metavar="DEVICE", help=", ".join(DEVICES) + ".", rich_help_panel=_WHERE),
]
AccelOption = Annotated[
    str | None,
    typer.Option(
        "--accel",
        metavar="STEPS",
        help="What the logic does: full (the default where there is logic), none, "
        "or a comma list of ntt, keccak and (for BLISS) gauss.",
        rich_help_panel=_WHERE,
    ),
]
VariantOption = Annotated[
    str | None,
    typer.Option(
        "--variant",
        metavar="NAME",
        help="portable (plain C). For ML-DSA: prepared (the key is expanded once), "
        "small (the least RAM), or online (for bench: precomputed signing, not FIPS 204). "
        f"For BLISS, a sampler that leaks the key through timing: {', '.join(LEAKY_SAMPLERS)}. "
        "All but prepared run without the logic.",
        rich_help_panel=_WHERE,
    ),
]
OverlayOption = Annotated[
    str | None,
    typer.Option(
        "--overlay",
        metavar="NAME",
        help=f"The logic to load: {', '.join(OVERLAYS)}. The first is the default.",
        rich_help_panel=_WHERE,
    ),
]


def scheme_help(sets: Iterable[ParameterSet]) -> str:
    """The names, and the warnings that go with them."""
    names, notices = zip(*((each.name, each.notice) for each in sets), strict=True)
    return ". ".join([", ".join(names), *dict.fromkeys(filter(None, notices))]) + "."


def raw_scheme_option(sets: Iterable[ParameterSet]) -> object:
    return typer.Option("--scheme", metavar="NAME", help=f"That of a raw key: {scheme_help(sets)}")


SCHEME_HELP = scheme_help(SCHEMES.values())

StreamOption = Annotated[
    bool,
    typer.Option(
        "--stream",
        help="Verify in 8 kB of RAM: the device holds only the key's hash, and the rest is "
        "streamed. The schemes that zqsig only verifies always are.",
    ),
]
HashOption = Annotated[
    str | None,
    typer.Option(
        "--hash",
        metavar="NAME",
        help=f"For ML-DSA and SLH-DSA, pre-hash with one of {', '.join(HASHES)}. "
        f"For BLISS, one of {', '.join(bliss.HASHES)}; the first is the default.",
    ),
]
ContextOption = Annotated[
    str | None,
    typer.Option(
        "--context",
        metavar="TEXT",
        help=f"What an ML-DSA or SLH-DSA signature is for: "
        f"up to {MAX_CONTEXT_BYTES} bytes, as UTF-8.",
        show_default=False,
    ),
]
ContextHexOption = Annotated[
    str | None,
    typer.Option("--context-hex", metavar="HEX", help="The same, for a context that is not text."),
]
