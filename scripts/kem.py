"""The numbers behind the tables of ML-KEM and NewHope. crypto/kem/ring.h explains factors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ring:
    q: int
    root: int  # of unity, of order 2^(layers + 1)
    layers: int

    @property
    def q_inverse(self) -> int:
        return pow(self.q, -1, 2**32)

    def twiddle(self, index: int) -> int:
        return pow(self.root, int(f"{index:0{self.layers}b}"[::-1], 2), self.q)

    def residue(self, w: int) -> int:
        """-w 2^32 mod q, centred."""
        return (self.q // 2 - w * 2**32) % self.q - self.q // 2

    def factor(self, w: int) -> int:
        return self.residue(w) * self.q_inverse % 2**32

    def residues(self) -> list[int]:
        return [self.residue(self.twiddle(index)) for index in range(2**self.layers)]

    def initialiser(self) -> str:
        """Of a zq_kem_ring."""
        factors = (f"{self.factor(w)}U" for w in (pow(-(2**32), -1, self.q), -(2**32), 1))
        return f"{{{self.q}, {', '.join(factors)}, {round(self.residue(1) * 2**16 / self.q)}}}"


RING_3329 = Ring(3329, 17, 7)
RING_12289 = Ring(12289, 7, 10)  # the root's square serves 512 coefficients

MLKEM_INVERSE_SCALE = -(2**32) * pow(128, -1, 3329)  # which also undoes the products' factor
NEWHOPE_GAMMA_512 = 10968  # the specification's root; for 1024 coefficients it is 7
NEWHOPE_GAMMA_POWER_512 = [pow(49, i, 12289) for i in range(1024)].index(NEWHOPE_GAMMA_512)
