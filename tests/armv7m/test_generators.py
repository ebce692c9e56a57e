from scripts.armv7m.__main__ import generated, main
from scripts.tables import CRYPTO


def test_the_assembly_is_not_stale():
    assert main(["--check"]) == 0


def test_every_generated_file_has_a_generator():
    kinds = ("m4", "m3", "armv7m")
    found = {path for kind in kinds for path in CRYPTO.glob(f"*/*_generated_{kind}.S")}
    assert found == set(generated())
