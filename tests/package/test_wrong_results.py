"""What a device computes wrongly never reaches the caller."""

from pathlib import Path

import pytest

import zqsig
from tests.package.reference import SEED, noise
from zqsig import DeviceError, KemPrivateKey, OnlineSigner, PrivateKey
from zqsig.cli import kem, keys, signatures
from zqsig.protocol import Reply

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
KEM = KemPrivateKey.from_seed_bytes("ml-kem-512", SEED * 2)
CIPHERTEXT = KEM.public_key().encapsulate()[1]


def faulty(kinds, place=0, **options):
    """A device that gets one bit wrong, in that string of each reply to these requests."""
    device = zqsig.open_device(**options)
    string = Reply.string

    def exchange(kind, payload, sound=device._exchange):
        reply = sound(kind, payload)
        if kind.name.endswith(kinds):
            strings = iter(range(9))

            def altered(*length):
                data = bytearray(string(reply, *length))
                data[9] ^= next(strings) == place
                return bytes(data)

            reply.string = altered
        return reply

    device._exchange = exchange
    return device


@pytest.mark.parametrize(
    ("scheme", "variant"),
    [
        *(("ml-dsa-65", variant) for variant in (None, "portable", "prepared", "small")),
        *(("bliss-b-i", variant) for variant in (None, "cdt")),
        ("glp-i", None),
    ],
)
@pytest.mark.parametrize("length", [5, 70_000])
def test_a_signature(scheme, variant, length):
    key, message = PrivateKey.from_seed_bytes(scheme, SEED), noise(length)
    wrong = faulty(("SIGN", "SIGN_PREPARED"), variant=variant)
    with wrong, pytest.raises(DeviceError, match="wrong signature"):
        key.sign(iter([message]), device=wrong)
    with faulty((), variant=variant) as device:
        key.public_key().verify(key.sign(iter([message]), device=device), message)


def online(device):
    signer = OnlineSigner(KEY, device=device)
    signer.precompute()
    return signer.sign(b"m")


CALLS = {
    "pre-hash": ("HASH_FINISH", lambda on: KEY.sign(b"m", hash="sha512", device=on)),
    "digest": ("SIGN", lambda on: KEY.sign_digest(SEED, hash="sha256", device=on)),
    "sign mu": ("SIGN", lambda on: KEY.sign_mu(SEED * 2, device=on)),
    "mu": ("MU_FINISH", lambda on: KEY.public_key().mu(iter([b"a", b"b"]), b"c", device=on)),
    "online": ("ONLINE_SIGN", online),
    "decapsulate": ("DECAPSULATE", lambda on: KEM.decapsulate(CIPHERTEXT, device=on)),
}


@pytest.mark.parametrize("name", CALLS)
def test_every_other_way_to_sign_and_a_shared_secret(name):
    kind, call = CALLS[name]
    with faulty(kind) as device, pytest.raises(DeviceError, match="which is withheld"):
        call(device)
    with faulty(()) as device:
        assert call(device)


@pytest.mark.parametrize("string", [0, 1])
def test_either_half_of_a_key_or_of_an_encapsulation(string):
    with faulty(("KEYGEN", "ENCAPSULATE"), string) as device:
        for call in (
            *(
                lambda s=s: PrivateKey.generate(s, device=device)
                for s in ("ml-dsa-44", "bliss-i", "glp-i")
            ),
            *(
                lambda s=s: KemPrivateKey.generate(s, device=device)
                for s in ("ml-kem-512", "newhope-512")
            ),
            lambda: KEM.public_key().encapsulate(device=device),
        ):
            with pytest.raises(DeviceError, match="which is withheld"):
                call()


@pytest.mark.parametrize(
    "command",
    [
        "sign -k key key",
        "keygen --scheme ml-dsa-44 -o new",
        "keygen --scheme ml-kem-512 -o new",
        "encapsulate -k kem -o new --secret secret",
        "decapsulate -k kem ciphertext --secret secret",
    ],
)
def test_a_command_then_writes_nothing(cli, monkeypatch, command):
    files = {"key": KEY.private_bytes(), "kem": KEM.private_bytes(), "ciphertext": CIPHERTEXT}
    for name, data in files.items():
        Path(name).write_bytes(data)
    for module in (kem, keys, signatures):
        monkeypatch.setattr(module, "open_with", lambda _: faulty(("SIGN", "KEYGEN", "CAPSULATE")))
    assert cli(command)[0] == 3
    assert {path.name for path in Path().iterdir()} == set(files)
