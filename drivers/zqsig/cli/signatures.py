"""The commands `sign` and `verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from zqsig.cli import files
from zqsig.cli.options import (
    AccelOption,
    ContextOption,
    HashOption,
    OnOption,
    OverlayOption,
    RawSchemeOption,
    StreamOption,
    VariantOption,
)
from zqsig.device import open_with
from zqsig.loading import load_private_key, load_public_key
from zqsig.schemes import scheme_named
from zqsig.settings import DEFAULT_DEVICE, Settings

FileArgument = Annotated[Path, typer.Argument(help="The message, taken byte for byte.")]


def sign(
    file: FileArgument,
    key: Annotated[Path, typer.Option("-k", "--key", help="The private key, in PEM or DER.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Where the signature goes. The default is FILE.sig."),
    ] = None,
    context: ContextOption = None,
    deterministic: Annotated[
        bool, typer.Option("--deterministic", help="Use no randomness: the same bytes each time.")
    ] = False,
    hash: HashOption = None,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Sign a file."""
    settings = Settings.parse(on, accel, variant, overlay).for_command("sign")
    private = files.read_key(key, load_private_key)
    context_bytes = _checked_context(private.scheme, settings, context, hash)
    output = output or _beside(file)
    with files.read_in_pieces(file, "Signing") as pieces:
        files.check_output(output, file, key)
        with open_with(settings) as device:
            signature = private.sign(
                pieces, context_bytes, hash=hash, deterministic=deterministic, device=device
            )
    files.write(output, signature)
    print(f"Wrote the {private.scheme} signature to {output}", file=sys.stderr)


def verify(
    file: FileArgument,
    key: Annotated[
        Path,
        typer.Option(
            "-k", "--key", help="The public key or a certificate: PEM, DER, or raw with --scheme."
        ),
    ],
    sig: Annotated[
        Path | None, typer.Option(help="The raw signature. The default is FILE.sig.")
    ] = None,
    context: ContextOption = None,
    hash: HashOption = None,
    scheme: RawSchemeOption = None,
    stream: StreamOption = False,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Check a file's signature. The exit status is 0 only if it is valid."""
    settings = Settings.parse(on, accel, variant, overlay).for_command("verify")
    public = files.read_public_key(key, scheme, load_public_key)
    context_bytes = _checked_context(public.scheme, settings, context, hash, stream)
    with files.read_in_pieces(file, "Verifying") as pieces:
        length = scheme_named(public.scheme).signature_bytes
        signature = files.read_at_most(sig or _beside(file), length)
        with open_with(settings) as device:
            public.verify(signature, pieces, context_bytes, hash=hash, stream=stream, device=device)
    print(f"The {public.scheme} signature is valid")


def _beside(file: Path) -> Path:
    return Path(f"{file}.sig")


def _checked_context(
    scheme: str, settings: Settings, text: str | None, hash: str | None, stream: bool = False
) -> bytes | None:
    """Judge all the options now, as opening a device can take a while."""
    context = None if text is None else text.encode("utf-8", "surrogateescape")
    chosen = scheme_named(scheme, streamed=stream)
    chosen.check(settings)
    chosen.framing(context, hash)
    return context
