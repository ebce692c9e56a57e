"""Z_q[x] / (x^n + 1), by number-theoretic transforms."""

from collections.abc import Sequence


class Ring:
    def __init__(self, q: int, n: int, root: int) -> None:
        """`root` has the order 2n."""
        self.q, self.n = q, n
        bits = n.bit_length() - 1
        self._roots = [pow(root, int(f"{i:0{bits}b}"[::-1], 2), q) for i in range(n)]

    def forward(self, poly: Sequence[int], node: int = 1) -> list[int]:
        half, q = len(poly) // 2, self.q
        if half == 0:
            return [poly[0] % q]
        pairs = list(
            zip(poly[:half], (self._roots[node] * x % q for x in poly[half:]), strict=True)
        )
        low, high = [a + b for a, b in pairs], [a - b for a, b in pairs]
        return self.forward(low, 2 * node) + self.forward(high, 2 * node + 1)

    def inverse(self, values: Sequence[int], node: int = 1) -> list[int]:
        half, q = len(values) // 2, self.q
        if half == 0:
            return [values[0] % q]
        low, high = self.inverse(values[:half], 2 * node), self.inverse(values[half:], 2 * node + 1)
        pairs, undo = list(zip(low, high, strict=True)), pow(2 * self._roots[node], -1, q)
        return [(a + b) * (q + 1) // 2 % q for a, b in pairs] + [
            (a - b) * undo % q for a, b in pairs
        ]

    def dot(self, left: Sequence[Sequence[int]], right: Sequence[Sequence[int]]) -> list[int]:
        """The sum of the products of transformed polynomials, transformed back."""
        terms = list(zip(left, right, strict=True))
        return self.inverse([sum(a[i] * b[i] for a, b in terms) for i in range(self.n)])
