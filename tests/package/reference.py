"""Expected values and crafted inputs, from dilithium-py and hashlib alone."""

import hashlib
from functools import cache

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

REFERENCE = {"ml-dsa-44": ML_DSA_44, "ml-dsa-65": ML_DSA_65, "ml-dsa-87": ML_DSA_87}
SETS = tuple(REFERENCE)
SEED = bytes(range(32))
# Each function's name in hashlib, and the last arc of its object identifier.
HASHLIB = {
    "sha256": ("sha256", 1),
    "sha384": ("sha384", 2),
    "sha512": ("sha512", 3),
    "sha224": ("sha224", 4),
    "sha512-224": ("sha512_224", 5),
    "sha512-256": ("sha512_256", 6),
    "sha3-224": ("sha3_224", 7),
    "sha3-256": ("sha3_256", 8),
    "sha3-384": ("sha3_384", 9),
    "sha3-512": ("sha3_512", 10),
    "shake128": ("shake_128", 11),
    "shake256": ("shake_256", 12),
}


def noise(length, label=""):
    return hashlib.shake_128(label.encode()).digest(length)


def digest(name, data):
    state = hashlib.new(HASHLIB[name][0], data)
    return state.digest(int(name[-3:]) // 4) if name.startswith("shake") else state.digest()


def framed(message, context=b"", hash=None):
    """M'."""
    if hash is None:
        return bytes([0, len(context)]) + context + message
    oid = bytes.fromhex("06096086480165030402") + bytes([HASHLIB[hash][1]])
    return bytes([1, len(context)]) + context + oid + digest(hash, message)


@cache
def key_pair(scheme):
    return REFERENCE[scheme].key_derive(SEED)


@cache
def signature(scheme, private_key, m_prime, random=bytes(32)):
    return REFERENCE[scheme]._sign_internal(private_key, m_prime, random)


def pack(values, bits):
    number = sum(value << (bits * i) for i, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


class Forger:
    """With t1 = 0 the challenge drops out of w, so any z and any hints can be made to hash right.

    A signature from here is invalid only for the reason that the test puts into it.
    """

    def __init__(self, scheme):
        self.reference = ref = REFERENCE[scheme]
        self.public_key = noise(32, "rho") + bytes(320 * ref.k)
        self.matrix = ref._expand_matrix_from_seed(self.public_key[:32])
        self.bound = ref.gamma_1 - ref.beta

    def sign(self, message, z_value=1, z_place=0, hints=()):
        """`hints` holds (row, index) pairs. Returns all of the signature but its hints."""
        ref = self.reference
        z = [z_value if place == z_place else place % 7 for place in range(256 * ref.l)]
        h = [int(divmod(place, 256) in hints) for place in range(256 * ref.k)]
        w = (self.matrix @ self._vector(z).to_ntt()).from_ntt()
        w1 = self._vector(h).use_hint(w, 2 * ref.gamma_2).bit_pack_w(ref.gamma_2)
        mu = digest("shake256", digest("shake256", self.public_key) + framed(message))
        challenge = hashlib.shake_256(mu + w1).digest(ref.c_tilde_bytes)
        return challenge + pack([ref.gamma_1 - value for value in z], ref.gamma_1.bit_length())

    def hint_bytes(self, indices, totals):
        """The last total is repeated for the remaining rows."""
        totals = [*totals, *totals[-1:] * (self.reference.k - len(totals))]
        return bytes(indices).ljust(self.reference.omega, b"\0") + bytes(totals)

    def _vector(self, values):
        rows = [self.reference.R(values[i : i + 256]) for i in range(0, len(values), 256)]
        return self.reference.M.vector(rows)
