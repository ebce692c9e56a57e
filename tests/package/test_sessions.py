"""What every device does, whatever the scheme: its memory, its turns and its end."""

import json

import pytest

import zqsig
from tests.package.reference import SEED, noise
from zqsig import DeviceError, OnlineSigner, PrivateKey
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import regroup
from zqsig.kat import run_case

KEY = PrivateKey.from_seed_bytes("ml-dsa-87", SEED)
SIGNATURE = KEY.sign(b"m", deterministic=True)


@pytest.fixture
def cramped(monkeypatch):
    """Opens the host with 40 KiB."""

    def open_device(**options):
        with monkeypatch.context() as patch:
            patch.setattr("zqsig.device.host._MEMORY_BYTES", 40 * 1024)
            return zqsig.open_device("host", **options)

    return open_device


@pytest.mark.parametrize("variant", [None, "portable", "prepared"])
def test_a_set_that_does_not_fit_says_so_and_the_device_goes_on(cramped, variant):
    with cramped(variant=variant) as device:
        words = f"ml-dsa-87 in the variant {variant or 'default'} does not fit the RAM of host"
        with pytest.raises(DeviceError, match=words):
            KEY.sign(b"m", device=device)
        small = PrivateKey.from_seed_bytes("ml-dsa-44", SEED, device=device)
        small.public_key().verify(small.sign(b"m"), b"m", device=device)


def test_the_small_variant_fits_where_the_others_do_not(cramped):
    assert KEY.sign(b"m", deterministic=True, device=cramped(variant="small")) == SIGNATURE


def test_a_key_that_leaves_no_room_for_a_pool_does_not_fit(cramped):
    signer = OnlineSigner(PrivateKey.generate("ml-dsa-44"), device=cramped())
    with pytest.raises(DeviceError, match="does not fit"):
        signer.precompute()
    assert signer.commitments == 0


def test_a_case_that_does_not_fit_has_failed(cramped):
    case = {"set": "ML-DSA-87", "interface": "internal", "msg": "", "sig": "", "rnd": SEED.hex()}
    line = json.dumps(case | {"sk": KEY.private_bytes("raw", "expanded").hex()})
    assert "does not fit" in run_case(cramped(), line.encode()).failure


def test_a_message_may_be_made_with_other_devices_but_not_with_the_busy_one():
    def pieces(device):
        KEY.public_key().verify(SIGNATURE, b"m", device=device)
        yield b"m"

    with zqsig.open_device("host") as device:
        assert KEY.sign(pieces(None), deterministic=True, device=device) == SIGNATURE
        with pytest.raises(DeviceError, match="middle of another operation"):
            device.digest(HASHES["sha256"], pieces(device))
        assert KEY.sign(b"m", deterministic=True, device=device) == SIGNATURE


def test_a_closed_host_is_never_reached():
    device = zqsig.open_device("host", variant="prepared")

    def pieces():
        yield bytes(100_000)
        device.close()
        yield bytes(100_000)

    KEY.sign(b"m", device=device)
    for message in (pieces(), b"m"):
        with pytest.raises(DeviceError, match="closed"):
            KEY.sign(message, device=device)
    device.close()


@pytest.mark.parametrize("step", [1, 6, 7, 8, 30])
def test_pieces_are_regrouped(step):
    data = noise(30)
    pieces = [b"", *(data[i : i + step] for i in range(0, len(data), step))]
    assert list(regroup(pieces, 7)) == [data[i : i + 7] for i in range(0, len(data), 7)]
