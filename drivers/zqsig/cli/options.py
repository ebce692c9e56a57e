"""Options that several commands share. Settings.parse and the algorithm tables judge the values."""

from typing import Annotated

import typer

from zqsig.algorithms import HASHES, MAX_CONTEXT_BYTES
from zqsig.schemes import SCHEMES
from zqsig.settings import DEVICES, OVERLAYS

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
        "or a comma list of ntt and keccak.",
        rich_help_panel=_WHERE,
    ),
]
VariantOption = Annotated[
    str | None,
    typer.Option(
        "--variant",
        metavar="NAME",
        help="portable (plain C, without the logic) or prepared (the key is expanded once).",
        rich_help_panel=_WHERE,
    ),
]
OverlayOption = Annotated[
    str | None,
    typer.Option(
        "--overlay",
        metavar="NAME",
        help=f"The logic to load: {' or '.join(OVERLAYS)}. The first is the default.",
        rich_help_panel=_WHERE,
    ),
]

SchemeOption = Annotated[
    str, typer.Option("--scheme", metavar="NAME", help=", ".join(SCHEMES) + ".")
]
HashOption = Annotated[
    str | None,
    typer.Option("--hash", metavar="NAME", help=f"Pre-hash (HashML-DSA): {', '.join(HASHES)}."),
]
ContextOption = Annotated[
    str | None,
    typer.Option(
        "--context",
        metavar="TEXT",
        help=f"What the signature is for: up to {MAX_CONTEXT_BYTES} bytes, as UTF-8.",
        show_default=False,
    ),
]
