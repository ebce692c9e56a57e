"""A product's image holds only what it asks for."""

import pytest

from scripts import firmware
from tests.firmware.running import symbols, virtual_board
from zqsig import PrivateKey, Vault
from zqsig.protocol import Request

MARKS = {
    "ml-dsa": "zqsig_mldsa_sign",
    "ml-kem": "zq_mlkem_decapsulate",
    "bliss": "zqsig_bliss_sign",
    "glp": "zqsig_glp_sign",
    "newhope": "zq_newhope_decapsulate",
    "stream": "zqsig_stream_falcon_512",
    "leaky": "zq_cdt_sampler",
    "broken": "zqsig_stream_broken_rainbow_i",
    "bench": "zq_mldsa_bench_run",
}
CHIP = "stm32f407"


def held(image):
    names = symbols(image)
    return {scheme for scheme, mark in MARKS.items() if mark in names}


def test_by_default_it_has_no_leaky_sampler_and_no_benchmark(images):
    assert held(images / f"{CHIP}.elf") == set(MARKS) - {"leaky", "broken", "bench"}


def test_a_board_refuses_a_sampler_that_it_lacks(images):
    key = PrivateKey.from_seed_bytes("ml-dsa-44", bytes(32))
    with virtual_board(CHIP, images / f"{CHIP}.elf") as device:
        with pytest.raises(Exception, match="leaves that out"):
            device.ask(Request.PRIMITIVE, b"")
        key.public_key().verify(key.sign(b"m", device=device), b"m")


def test_it_has_what_it_names_and_the_vault(tmp_path):
    words = ["--chips", CHIP, "--schemes", "ml-dsa", "ml-kem", "--output", str(tmp_path)]
    assert firmware.main(words) == 0
    assert held(tmp_path / f"{CHIP}.elf") == {"ml-dsa", "ml-kem"}
    with virtual_board(CHIP, tmp_path / f"{CHIP}.elf") as device:
        Vault(device).provision(bytes(16))
        with pytest.raises(Exception, match="leaves that out"):
            device.ask(Request.GLP_KEYGEN, b"")


@pytest.mark.parametrize(("names", "words"), [("rsa", "choose from"), ("glp leaky", "with bliss")])
def test_a_choice_that_does_not_apply_is_refused(names, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        firmware.main(["--schemes", *names.split()])
    assert words in capsys.readouterr().err
