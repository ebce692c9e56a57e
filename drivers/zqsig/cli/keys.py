"""The commands `keygen` and `pubkey`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from zqsig.algorithms import SEED_BYTES
from zqsig.cli import files
from zqsig.cli.options import (
    AccelOption,
    OnOption,
    OverlayOption,
    RawSchemeOption,
    SchemeOption,
    VariantOption,
)
from zqsig.device import open_with
from zqsig.errors import DeviceError
from zqsig.keys import PrivateKey, PublicKey
from zqsig.loading import load_any_public_key
from zqsig.schemes import scheme_named
from zqsig.settings import DEFAULT_DEVICE, Settings


def keygen(
    scheme: SchemeOption,
    output: Annotated[Path, typer.Option("-o", "--output", help="Where the private key goes.")],
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help=f"{SEED_BYTES} secret bytes. The default is random."),
    ] = None,
    format: Annotated[Literal["pem", "der"], typer.Option(help="The key's encoding.")] = "pem",
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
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
    seed_bytes = os.urandom(SEED_BYTES) if seed is None else _parse_seed(seed)
    files.check_place(output)
    if os.path.lexists(output) and not force:
        raise ValueError(f"{output} exists; pass --force to replace it")

    with open_with(settings) as device:
        key = PrivateKey.from_seed_bytes(name, seed_bytes, device=device)
    # The file may hold only the seed, so nothing else would show that the device went wrong.
    again = PrivateKey.from_seed_bytes(name, seed_bytes)
    if (key.public_key(), key.private_bytes()) != (again.public_key(), again.private_bytes()):
        raise DeviceError(f"{settings.on} made a key that does not follow from its seed")
    files.write(output, key.private_bytes(format), mode=0o600, replace=force)
    print(f"Wrote the {name} private key to {output}", file=sys.stderr)


def pubkey(
    key: Annotated[Path, typer.Argument(help="A private key, a public key or a certificate.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Where it goes. The default is standard output."),
    ] = None,
    format: Annotated[
        Literal["pem", "der", "raw", "c", "hash"],
        typer.Option(help="c is an array of the raw key; hash is its hash, in hex."),
    ] = "pem",
    scheme: RawSchemeOption = None,
) -> None:
    """Write out a public key."""
    public = files.read_public_key(key, scheme, load_any_public_key)
    data = _FORMATS[format](public)
    if output is not None:
        files.check_output(output, key)
        files.write(output, data)
        print(f"Wrote the {public.scheme} public key to {output}", file=sys.stderr)
    elif format in ("der", "raw") and sys.stdout.isatty():
        raise ValueError(f"the format {format} is binary; name a file with -o")
    else:
        sys.stdout.buffer.write(data)


def _parse_seed(text: str) -> bytes:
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
