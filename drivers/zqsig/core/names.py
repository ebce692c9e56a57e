"""The names that the interface takes, for type checkers. A test holds them to the tables."""

from typing import Literal

# fmt: off
SchemeName = Literal[
    "ml-dsa-44", "ml-dsa-65", "ml-dsa-87",
    "bliss-i", "bliss-iii", "bliss-iv", "bliss-b-i", "bliss-b-iii", "bliss-b-iv",
    "glp-i", "dilithium2", "falcon-512", "falcon-1024",
    "slh-dsa-sha2-128s", "slh-dsa-sha2-128f", "slh-dsa-sha2-192s", "slh-dsa-sha2-192f",
    "slh-dsa-sha2-256s", "slh-dsa-sha2-256f", "slh-dsa-shake-128s", "slh-dsa-shake-128f",
    "slh-dsa-shake-192s", "slh-dsa-shake-192f", "slh-dsa-shake-256s", "slh-dsa-shake-256f",
    "sphincs-sha256-128s", "sphincs-sha256-128f", "rainbow-i", "gemss-128",
]
KemName = Literal["ml-kem-512", "ml-kem-768", "ml-kem-1024", "newhope-512", "newhope-1024"]
HashName = Literal[
    "sha224", "sha256", "sha384", "sha512", "sha512-224", "sha512-256",
    "sha3-224", "sha3-256", "sha3-384", "sha3-512", "shake128", "shake256",
]
# fmt: on
# "serial:PORT" names a device too.
DeviceName = Literal["host", "sim-zynq", "pynq", "sim-pynq", "sim-m4", "sim-m3"]
