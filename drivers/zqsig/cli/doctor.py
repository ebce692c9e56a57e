"""The command `doctor`."""

import hashlib
from collections.abc import Generator, Iterator, Sequence

import typer

from zqsig.cli.console import printable
from zqsig.cli.options import OnOption, OverlayOption
from zqsig.cli.status import Exit
from zqsig.device.base import Device
from zqsig.errors import DeviceError, InvalidSignature
from zqsig.keys.signing import PrivateKey
from zqsig.opening import open_with
from zqsig.settings import DEFAULT_DEVICE, Settings

MESSAGE = b"zqsig doctor"
# SHA-256 of the deterministic ML-DSA-44 signature of MESSAGE under the seed of 32 zero bytes.
KNOWN_ANSWER = "bd919dfe638f4d784ee7502b970daf13c368e75ee03fa632f045ab9408c27941"


def doctor(on: OnOption = DEFAULT_DEVICE, overlay: OverlayOption = None) -> None:
    """Check a device step by step, up to its first fault."""
    settings = Settings.parse(on, overlay=overlay)
    steps, opening = _way_in(settings)
    findings = _findings(opening)
    for step in (*steps, "known answer"):
        print(f"{step:<14}", end="", flush=True)  # if the board hangs, this says where
        try:
            print(f"ok      {printable(next(findings))}")
        except DeviceError as error:
            print("FAILED ", "\n  ".join(map(printable, str(error).split("\n"))))  # a build's log
            raise typer.Exit(Exit.DEVICE) from None


def _way_in(settings: Settings) -> tuple[Sequence[str], Generator[str, None, Device]]:
    if settings.kind.runs_pynq:
        from zqsig.overlay import checks  # slow to import

        return checks.STEPS, checks.bring_up(settings)
    return ["open"], _open(settings)


def _open(settings: Settings) -> Generator[str, None, Device]:
    device = open_with(settings)
    yield settings.on
    return device


def _findings(opening: Generator[str, None, Device]) -> Iterator[str]:
    with (yield from opening) as device:
        key = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32), device=device)
        signature = key.sign(MESSAGE, deterministic=True, device=device)
        if hashlib.sha256(signature).hexdigest() != KNOWN_ANSWER:
            raise DeviceError("the ML-DSA-44 signature is wrong")
        try:
            key.public_key().verify(signature, MESSAGE, device=device)
        except InvalidSignature:
            raise DeviceError("a valid ML-DSA-44 signature was refused") from None
    yield "ML-DSA-44 key generation, signing and verification"
