"""The commands `keygen` and `pubkey`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from zqsig.algorithms import SEED_BYTES
from zqsig.cli import files, inputs, outputs, passphrases
from zqsig.cli.console import say
from zqsig.cli.options import (
    AccelOption,
    OnOption,
    OverlayOption,
    RawSchemeOption,
    SchemeOption,
    VariantOption,
)
from zqsig.cli.outputs import ForceOption
from zqsig.cli.passphrases import NewPassphraseOption, PassphraseOption
from zqsig.device import open_with
from zqsig.errors import DeviceError
from zqsig.keys import PrivateKey, PublicKey
from zqsig.schemes import scheme_named
from zqsig.settings import DEFAULT_DEVICE, Settings

PublicOutputOption = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", parser=files.path, help="Where it goes. The default is standard output."
    ),
]
PublicFormatOption = Annotated[
    Literal["pem", "der", "raw", "c", "hash"],
    typer.Option("--format", help="c is an array of the raw key; hash is its hash, in hex."),
]


def keygen(
    scheme: SchemeOption,
    output: Annotated[
        Path,
        typer.Option("-o", "--output", parser=files.path, help="Where the private key goes."),
    ],
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help=f"{SEED_BYTES} secret bytes. The default is random."),
    ] = None,
    format: Annotated[Literal["pem", "der"], typer.Option(help="The key's encoding.")] = "pem",
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    passphrase: NewPassphraseOption = None,
    on: OnOption = DEFAULT_DEVICE,
    accel: AccelOption = None,
    variant: VariantOption = None,
    overlay: OverlayOption = None,
) -> None:
    """Make a private key."""
    chosen = scheme_named(scheme)
    name = chosen.name
    settings = Settings.parse(on, accel, variant, overlay).for_command("keygen")
    chosen.check(settings)
    seed_bytes = os.urandom(SEED_BYTES) if seed is None else parse_seed(seed)
    outputs.check_place(output, passphrases.file_of(passphrase), force=force)
    if output != files.STANDARD and os.path.lexists(output) and not force:
        raise ValueError(f"{output} exists; pass --force to replace it")
    password = None if passphrase is None else passphrase.read_new("the new key")
    # First on the host, which judges the options before a device takes its time to open.
    key = PrivateKey.from_seed_bytes(name, seed_bytes)
    data = key.private_bytes(format, password=password)

    with open_with(settings) as device:
        again = PrivateKey.from_seed_bytes(name, seed_bytes, device=device)
    # The file may hold only the seed, so nothing else would show that the device went wrong.
    if (key.public_key(), key._expanded) != (again.public_key(), again._expanded):
        raise DeviceError(f"{settings.on} made a key that does not follow from its seed")
    outputs.write_secret(output, data, force=force)
    say(f"Wrote the {name} private key to {outputs.output_name(output)}")


def pubkey(
    key: Annotated[
        Path,
        typer.Argument(parser=files.path, help="A private key, a public key or a certificate."),
    ],
    output: PublicOutputOption = None,
    format: PublicFormatOption = "pem",
    force: ForceOption = False,
    scheme: RawSchemeOption = None,
    passphrase: PassphraseOption = None,
) -> None:
    """Write out a public key."""
    output, sources = output or files.STANDARD, (key, passphrases.file_of(passphrase))
    files.check_inputs(*sources)
    outputs.check_place(output, *sources, force=force)
    write_public_key(inputs.read_any_public_key(key, scheme, passphrase), format, output, force)


def write_public_key(key: PublicKey, format: str, output: Path, force: bool) -> None:
    outputs.write(output, _FORMATS[format](key), force=force)
    if output != files.STANDARD:
        say(f"Wrote the {key.scheme} public key to {output}")


def parse_seed(text: str) -> bytes:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:  # the message must not repeat the secret
        raise ValueError(f"the seed must be {2 * SEED_BYTES} hex digits")
    return seed


def _c_array(key: PublicKey) -> bytes:
    raw = key.public_bytes("raw")
    rows = (" ".join(f"0x{byte:02x}," for byte in raw[i : i + 16]) for i in range(0, len(raw), 16))
    body = "".join(f"    {row}\n" for row in rows)
    name = key.scheme.replace("-", "_")
    array = f"static const uint8_t {name}_public_key[{len(raw)}] = {{\n{body}}};\n"
    return f"#include <stdint.h>\n\n{array}".encode()


_FORMATS: dict[str, Callable[[PublicKey], bytes]] = {
    "pem": lambda key: key.public_bytes("pem"),
    "der": lambda key: key.public_bytes("der"),
    "raw": lambda key: key.public_bytes("raw"),
    "c": _c_array,
    "hash": lambda key: f"{key.key_hash().hex()}\n".encode(),
}
