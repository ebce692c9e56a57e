"""The self-test at start, on images that have been spoilt."""

import struct

import pytest

from tests.firmware.running import symbols, virtual_board
from zqsig import DeviceError, PrivateKey, Vault
from zqsig.core.algorithms import HASHES
from zqsig.core.native import lib
from zqsig.schemes import SCHEMES

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
ACCEPT_ALL = struct.pack("<II", 0xE3A00000 | lib.ZQSIG_OK, 0xE12FFF1E)  # mov r0, #OK; bx lr


def flip_a_bit(content, at):
    content[at + 8] ^= 1


def accept_all(content, at):
    content[at : at + len(ACCEPT_ALL)] = ACCEPT_ALL


@pytest.fixture
def spoilt(images, tmp_path):
    def boot(chip, name, spoil, **settings):
        elf = images / f"{chip}.elf"
        content = bytearray(elf.read_bytes())
        (segments,) = struct.unpack_from("<I", content, 0x1C)
        code_offset, code_address = struct.unpack_from("<II", content, segments + 4)
        spoil(content, symbols(elf)[name] - code_address + code_offset)
        (tmp_path / "spoilt.elf").write_bytes(content)
        return virtual_board(chip, tmp_path / "spoilt.elf", **settings)

    return boot


@pytest.mark.parametrize(
    ("chip", "name", "spoil"),
    [
        ("zynq", "zq_neon_twiddles", flip_a_bit),
        ("zynq", "zq_tuned_verify", accept_all),
        ("stm32f407", "round_constants", flip_a_bit),
        ("stm32f207", "twiddles_public", flip_a_bit),
    ],
)
def test_bad_software_serves_nothing(spoilt, chip, name, spoil):
    with spoilt(chip, name, spoil, accel="none") as device:
        for request in (
            lambda: SCHEMES["ml-dsa-44"].keygen(device, bytes(32)),
            lambda: device.digest(HASHES["sha512"], [b""]),
            lambda: Vault(device).import_key(0, KEY),
        ):
            with pytest.raises(DeviceError, match="the self-test failed"):
                request()
        assert device.flash_operations() == (0, 0)


def test_a_bad_path_through_the_logic_is_refused_and_software_serves_only_if_asked(spoilt):
    scheme, seed = SCHEMES["ml-dsa-44"], bytes(32)
    with spoilt("zynq", "zq_mldsa_logic_verify", accept_all) as device:
        assert Vault(device).status().logic_fault == "the self-test failed"
        with pytest.raises(DeviceError, match="the self-test failed"):
            scheme.keygen(device, seed)
    with spoilt("zynq", "zq_mldsa_logic_verify", accept_all, accel="none") as device:
        assert scheme.keygen(device, seed).public_key == KEY.public_key().public_bytes("raw")
