"""What is measured: the same inputs on every device, and the result that they must give."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from zqsig.algorithms import RANDOM_BYTES, SEED_BYTES, Hash, Scheme
from zqsig.device import Form, Framing, KeyPair, Signed, open_device
from zqsig.errors import DeviceError

OPERATIONS = ("keygen", "sign", "verify")

# The mean number of signing attempts, with all four rejection tests counted.
MEAN_ATTEMPTS = {"ml-dsa-44": 4.36, "ml-dsa-65": 5.14, "ml-dsa-87": 3.91}


class Inputs(NamedTuple):
    seed: bytes
    message: bytes
    random: bytes


class Outputs(NamedTuple):
    keys: KeyPair
    signed: Signed
    valid: bool


@dataclass(frozen=True)
class Workload:
    scheme: Scheme
    hash: Hash | None
    message_bytes: int

    @property
    def framing(self) -> Framing:
        return Framing(Form.PREHASH, hash=self.hash) if self.hash else Framing()

    @property
    def mean_attempts(self) -> float:
        return MEAN_ATTEMPTS[self.scheme.name]

    def inputs(self, run: int) -> Inputs:
        length = SEED_BYTES + self.message_bytes + RANDOM_BYTES
        stream = hashlib.shake_256(f"zqsig bench {run}".encode()).digest(length)
        return Inputs(stream[:SEED_BYTES], stream[SEED_BYTES:-RANDOM_BYTES], stream[-RANDOM_BYTES:])

    def check(self, run: int, outputs: Outputs) -> None:
        """A figure counts only if the signature verified, and portable C gives the same bytes."""
        seed, message, random = self.inputs(run)
        with open_device(variant="portable") as plain:
            keys = plain.keygen(self.scheme, seed)
            signed = plain.sign(self.scheme, keys.private_key, [message], self.framing, random)
        if outputs != (keys, signed, True):
            raise DeviceError(f"run {run} of the benchmark gave a wrong result")
