"""The commands `sign` and `verify`."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from zqsig.cli import files, inputs, outputs, passphrases
from zqsig.cli.console import say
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
from zqsig.cli.outputs import ForceOption
from zqsig.cli.passphrases import PassphraseOption
from zqsig.device import open_with
from zqsig.schemes import scheme_named
from zqsig.settings import DEFAULT_DEVICE, Settings

FileArgument = Annotated[
    Path,
    typer.Argument(
        parser=files.path, help="The message, taken byte for byte. - is standard input."
    ),
]
SignatureOutputOption = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        parser=files.path,
        help="Where the signature goes. The default is FILE.sig, or standard output for -.",
    ),
]
SignatureFormatOption = Annotated[
    Literal["raw", "hex", "base64"], typer.Option("--format", help="The signature's encoding.")
]
DeterministicOption = Annotated[
    bool, typer.Option("--deterministic", help="Use no randomness: the same bytes each time.")
]
SignatureOption = Annotated[
    Path | None,
    typer.Option(
        "--sig",
        parser=files.path,
        help="The signature: raw, hex or base64. The default is FILE.sig.",
    ),
]

_FORMATS: dict[str, Callable[[bytes], bytes]] = {
    "raw": bytes,
    "hex": lambda signature: f"{signature.hex()}\n".encode(),
    "base64": lambda signature: base64.b64encode(signature) + b"\n",
}


def sign(
    file: FileArgument,
    key: Annotated[
        Path,
        typer.Option(
            "-k",
            "--key",
            parser=files.path,
            help="The private key: PEM, DER, or raw with --scheme.",
        ),
    ],
    output: SignatureOutputOption = None,
    format: SignatureFormatOption = "raw",
    force: ForceOption = False,
    context: ContextOption = None,
    deterministic: DeterministicOption = False,
    hash: HashOption = None,
    scheme: RawSchemeOption = None,
    passphrase: PassphraseOption = None,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Sign a file."""
    settings = Settings.parse(on, accel, variant, overlay).for_command("sign")
    sources = (file, key, passphrases.file_of(passphrase))
    files.check_inputs(*sources)
    private = inputs.read_private_key(key, scheme, passphrase)
    context_bytes = _checked_context(private.scheme, settings, context, hash)
    with files.read_in_pieces(file, "Signing") as pieces:
        output = checked_output(file, output, format, *sources, force=force)
        with open_with(settings) as device:
            signature = private.sign(
                pieces, context_bytes, hash=hash, deterministic=deterministic, device=device
            )
    write_signature(signature, private.scheme, format, output, force)


def verify(
    file: FileArgument,
    key: Annotated[
        Path,
        typer.Option(
            "-k",
            "--key",
            parser=files.path,
            help="The public key or a certificate: PEM, DER, or raw with --scheme.",
        ),
    ],
    sig: SignatureOption = None,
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
    sig = signature_path(file, sig)
    files.check_inputs(file, key, sig)
    public = inputs.read_public_key(key, scheme)
    context_bytes = _checked_context(public.scheme, settings, context, hash, stream)
    with files.read_in_pieces(file, "Verifying") as pieces:
        signature = inputs.read_signature(sig, public.scheme)
        with open_with(settings) as device:
            public.verify(signature, pieces, context_bytes, hash=hash, stream=stream, device=device)
    print(f"The {public.scheme} signature is valid")


def checked_output(
    file: Path, output: Path | None, format: str, *sources: Path | None, force: bool
) -> Path:
    """Where the signature of `file` is to go, if it can go there."""
    output = output or _beside(file)
    outputs.check_output(output, file, *sources, force=force)
    if format == "raw":
        outputs.check_binary(output)
    return output


def write_signature(signature: bytes, scheme: str, format: str, output: Path, force: bool) -> None:
    outputs.write(output, _FORMATS[format](signature), force=force)
    if output != files.STANDARD:
        say(f"Wrote the {scheme} signature to {output}")


def signature_path(file: Path, given: Path | None) -> Path:
    if given is None and file == files.STANDARD:
        raise ValueError("a message from standard input needs --sig")
    return given or _beside(file)


def as_context(text: str | None) -> bytes | None:
    return None if text is None else text.encode("utf-8", "surrogateescape")


def _beside(file: Path) -> Path:
    return file if file == files.STANDARD else Path(f"{file}.sig")


def _checked_context(
    scheme: str, settings: Settings, text: str | None, hash: str | None, stream: bool = False
) -> bytes | None:
    """Judge all the options now, as opening a device can take a while."""
    context = as_context(text)
    chosen = scheme_named(scheme, streamed=stream)
    chosen.check(settings)
    chosen.framing(context, hash)
    return context
