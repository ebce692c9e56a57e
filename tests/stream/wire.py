"""What crosses the link, laid out as docs/schemes.md says and without asking the library."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cache

from tests.package import reference
from zqsig.bench import specimens
from zqsig.core.messages import Form, Framing
from zqsig.kat.case import Case
from zqsig.kat.mldsa import case_message
from zqsig.schemes import STREAMED, scheme_named
from zqsig.schemes.stream.verification import Part

MESSAGE = b"heated seats, car 1234, counter 7"
# One of each code path, and the quicker where there are two.
KINDS = (
    "ml-dsa-44",
    "ml-dsa-87",
    "dilithium2",
    "falcon-512",
    "falcon-1024",
    "slh-dsa-sha2-128f",
    "slh-dsa-sha2-192f",
    "slh-dsa-shake-128f",
    "sphincs-sha256-128f",
    "rainbow-i",
    "gemss-128",
)
VECTOR_COUNTS = {
    "mldsa_verify.jsonl": 169,
    "dilithium2_verify.jsonl": 48,
    "falcon_verify.jsonl": 210,
    "slhdsa_verify.jsonl": 100,
    "sphincsplus_verify.jsonl": 26,
    "rainbow_verify.jsonl": 43,
    "gemss_verify.jsonl": 47,
}


@dataclass(frozen=True)
class Sending:
    name: str
    key: bytes
    signature: bytes
    message: bytes  # the digest, in the pre-hash form
    framing: Framing
    key_hash: bytes

    def runs(self):
        """Each part that is wanted, its offset, and its bytes."""
        key, message = (Part.KEY, 0, self.key), (Part.MESSAGE, 0, self.message)
        is_lattice = self.name.startswith(("ml-dsa", "dilithium"))
        if not is_lattice and not self.name.startswith(("slh-dsa", "sphincs")):
            passes = 4 if self.name == "gemss-128" else 1
            return [(Part.SIGNATURE, 0, self.signature), message, *[key] * passes]
        cut = {"ml-dsa-65": 48, "ml-dsa-87": 64}.get(self.name, 32)
        cut = cut if is_lattice else len(self.key) // 2
        head = (Part.SIGNATURE, 0, self.signature[:cut])
        rest = (Part.SIGNATURE, cut, self.signature[cut:])
        return [message, head, key, rest] if is_lattice else [key, head, message, rest]

    def wire(self):
        return b"".join(data for _, _, data in self.runs())

    def but(self, **changes):
        return replace(self, **changes)


def hash_of(name, key):
    if name.startswith(("ml-dsa", "dilithium")):
        return hashlib.shake_256(key).digest(32 if name == "dilithium2" else 64)
    return hashlib.sha256(key).digest()


def sending(name, key, signature, message=MESSAGE, framing=None):
    framing = framing or Framing()
    if framing.hash is not None:
        message = reference.digest(framing.hash.name, message)
    return Sending(name, key, signature, message, framing, hash_of(name, key))


@cache
def honest(name, message=MESSAGE, framing=None, seed=0):
    made = specimens.make(name, bytes([seed]) * 32, message, framing or Framing(), bytes(32))
    return sending(name, *made, message, framing)


def flipped(data, place, bit=0):
    changed = bytearray(data)
    changed[place] ^= 1 << bit
    return bytes(changed)


@cache
def vector_cases(folder):
    """By scheme: each case's line, what it sends, and whether that is valid."""
    found = {name: [] for name in STREAMED}
    for file, count in VECTOR_COUNTS.items():
        lines = (folder / file).read_bytes().splitlines()
        assert len(lines) == count
        for line in lines:
            case = Case(json.loads(line), folder)
            name = scheme_named(case.get("set", str)).name
            key_file = case.fields.get("pk_file")
            key = (folder / key_file).read_bytes() if key_file else case.hex("pk")
            if case.has("interface"):
                (message,), framing = case_message(case)
            else:
                message, framing = case.hex("msg"), Framing(Form.PURE)
            sent = sending(name, key, case.hex("sig"), message, framing)
            found[name].append((line, sent, case.get("valid", bool)))
    return found


def sample(cases, is_slow):
    """A valid case and an invalid one; where that is quick, those of every form."""
    chosen = {
        (valid, None if is_slow else sent.framing.form): (line, sent, valid)
        for line, sent, valid in cases
    }
    return list(chosen.values())
