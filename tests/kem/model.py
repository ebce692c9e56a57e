"""ML-KEM and NewHope by their definitions. It shares no method with the library: a transform is a
matrix of powers, and rounding is a division."""

import hashlib
from functools import cache
from typing import NamedTuple

import numpy as np


def pack(values, bits):
    spread = np.ravel(values).astype(np.int64)[:, None] >> np.arange(bits) & 1
    return np.packbits(spread.astype(np.uint8), bitorder="little").tobytes()


def unpack(data, bits):
    spread = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return spread.reshape(-1, bits).astype(np.int64) @ (1 << np.arange(bits))


def compress(values, bits, q):
    return ((values % q << bits + 1) + q) // (2 * q) % 2**bits


def decompress(values, bits, q):
    return (values * q + 2 ** (bits - 1)) >> bits


def binomials(data, eta):
    return unpack(data, 1).reshape(-1, 2, eta).sum(axis=2) @ [1, -1]


def backwards(n):
    return np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)])


@cache
def transforms(root, q, n):
    """The matrix that evaluates at root^1, root^3 and so on, and its inverse."""
    powers = np.array([pow(root, i, q) for i in range(2 * n)])
    exponents = np.outer(2 * np.arange(n) + 1, np.arange(n))
    return powers[exponents % (2 * n)], powers[-exponents.T % (2 * n)] * pow(n, -1, q) % q


def shake(data, length=32):
    return hashlib.shake_256(data).digest(length)


class MlKem(NamedTuple):
    k: int
    eta: int
    u_bits: int
    v_bits: int

    q = 3329
    key_bits = 12
    confirmation_bytes = 0

    @property
    def packed_bytes(self):
        return 384 * self.k

    @staticmethod
    def key_hash(public):
        return hashlib.sha3_256(public).digest()

    @staticmethod
    def ntt(a):
        return (transforms(17, 3329, 128)[0][backwards(128)] @ a.reshape(128, 2) % 3329).ravel()

    @staticmethod
    def inverse_ntt(a):
        return (transforms(17, 3329, 128)[1] @ a.reshape(128, 2)[backwards(128)] % 3329).ravel()

    @staticmethod
    def product(a, b):
        roots = transforms(17, 3329, 128)[0][backwards(128), 1]
        (a0, a1), (b0, b1) = (x.astype(np.int64).reshape(128, 2).T for x in (a, b))
        return np.column_stack([a0 * b0 + a1 * b1 * roots, a0 * b1 + a1 * b0]).ravel() % 3329

    def dot(self, left, right):
        return sum(self.product(a, b) for a, b in zip(left, right, strict=True))

    def matrix(self, rho):
        def entry(i, j):
            candidates = unpack(hashlib.shake_128(rho + bytes([j, i])).digest(840), 12)
            return candidates[candidates < self.q][:256]

        return np.array([[entry(i, j) for j in range(self.k)] for i in range(self.k)])

    def noise(self, seed, nonce, eta):
        return binomials(shake(seed + bytes([nonce]), 64 * eta), eta)

    def keygen(self, seed):
        seeds, k = hashlib.sha3_512(seed[:32] + bytes([self.k])).digest(), self.k
        small = [self.ntt(self.noise(seeds[32:], i, self.eta)) for i in range(2 * k)]
        t = [self.dot(row, small[:k]) for row in self.matrix(seeds[:32])]
        public = pack(np.add(t, small[k:]) % self.q, 12) + seeds[:32]
        return public, pack(small[:k], 12) + public + self.key_hash(public) + seed[32:]

    def encapsulate(self, public, message):
        derived, k, q = hashlib.sha3_512(message + self.key_hash(public)).digest(), self.k, self.q
        y = [self.ntt(self.noise(derived[32:], i, self.eta)) for i in range(k)]
        rows = [*self.matrix(public[-32:]).swapaxes(0, 1), unpack(public[:-32], 12).reshape(k, -1)]
        *u, v = (
            self.inverse_ntt(self.dot(row, y)) + self.noise(derived[32:], nonce, 2)
            for nonce, row in enumerate(rows, k)
        )
        v += decompress(unpack(message, 1), 1, q)
        parts = (np.array(u), self.u_bits), (v, self.v_bits)
        return derived[:32], b"".join(pack(compress(x, bits, q), bits) for x, bits in parts)

    def decrypt(self, private, ciphertext):
        split, q = 32 * self.k * self.u_bits, self.q
        u = decompress(unpack(ciphertext[:split], self.u_bits), self.u_bits, q)
        v = decompress(unpack(ciphertext[split:], self.v_bits), self.v_bits, q)
        s = unpack(private[: self.packed_bytes], 12).reshape(self.k, -1)
        w = v - self.inverse_ntt(self.dot(s, map(self.ntt, u.reshape(self.k, -1))))
        return pack(compress(w, 1, q), 1)

    def rejection(self, private, ciphertext):
        return shake(private[-32:] + ciphertext)

    def decapsulate(self, private, ciphertext):
        public = private[self.packed_bytes : -64]
        secret, again = self.encapsulate(public, self.decrypt(private, ciphertext))
        return secret if again == ciphertext else self.rejection(private, ciphertext)


class NewHope(NamedTuple):
    n: int
    gamma: int

    q = 12289
    key_bits = u_bits = 14
    v_bits = 3
    confirmation_bytes = 32
    key_hash = staticmethod(shake)

    @property
    def packed_bytes(self):
        return self.n * 14 // 8

    def noise(self, seed, nonce):
        blocks = (shake(seed + bytes([nonce, i]), 128) for i in range(self.n // 64))
        return binomials(b"".join(blocks), 8)

    def hidden(self, public_seed, noise_seed):
        """The transforms of s and of a s + e."""
        streams = (hashlib.shake_128(public_seed + bytes([i])) for i in range(self.n // 64))
        runs = (unpack(stream.digest(504), 16) for stream in streams)
        a = np.concatenate([run[run < 5 * self.q][:64] for run in runs])
        forward = transforms(self.gamma, self.q, self.n)[0]
        s, e = (forward @ self.noise(noise_seed, nonce)[backwards(self.n)] for nonce in (0, 1))
        return s % self.q, (a * s + e) % self.q

    def times(self, packed, transform):
        return transforms(self.gamma, self.q, self.n)[1] @ (unpack(packed, 14) * transform % self.q)

    def keygen(self, seed):
        seeds = shake(b"\1" + seed[:32], 64)
        s, b = self.hidden(seeds[:32], seeds[32:])
        public = pack(b, 14) + seeds[:32]
        return public, pack(s, 14) + public + shake(public) + seed[32:]

    def encrypt(self, public, message):
        derived = shake(b"\x08" + message + shake(public), 96)
        s, u = self.hidden(public[-32:], derived[32:64])
        v = self.times(public[:-32], s) + self.noise(derived[32:64], 2)
        v += np.tile(unpack(message, 1), self.n // 256) * (self.q // 2)
        ciphertext = pack(u, 14) + pack(compress(v, 3, self.q), 3) + derived[64:]
        return shake(derived[:32] + shake(ciphertext)), ciphertext

    def encapsulate(self, public, random):
        return self.encrypt(public, shake(b"\4" + random))

    def decrypt(self, private, ciphertext):
        split, q = self.packed_bytes, self.q
        w = self.times(private[:split], unpack(ciphertext[:split], 14))
        w -= decompress(unpack(ciphertext[split:-32], 3), 3, q)
        return pack(abs(w % q - q // 2).reshape(-1, 256).sum(axis=0) < self.n * q // 1024, 1)

    def rejection(self, private, ciphertext):
        return shake(private[-32:] + shake(ciphertext))

    def decapsulate(self, private, ciphertext):
        public = private[self.packed_bytes : -64]
        secret, again = self.encrypt(public, self.decrypt(private, ciphertext))
        return secret if again == ciphertext else self.rejection(private, ciphertext)


MODELS = {
    "ml-kem-512": MlKem(2, 3, 10, 4),
    "ml-kem-768": MlKem(3, 2, 10, 4),
    "ml-kem-1024": MlKem(4, 2, 11, 5),
    "newhope-512": NewHope(512, 10968),
    "newhope-1024": NewHope(1024, 7),
}
