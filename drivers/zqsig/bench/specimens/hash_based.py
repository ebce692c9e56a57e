"""SLH-DSA and SPHINCS+. Only the top tree is grown. The signature below it is random bytes, which
lead to some root, and the top tree signs that."""

import hashlib
from collections.abc import Sequence
from random import Random
from struct import Struct

# Layers, their height, the height of a FORS tree, and the number of those.
_SHAPES = {
    "128s": (7, 9, 12, 14),
    "128f": (22, 3, 6, 33),
    "192s": (7, 9, 14, 17),
    "192f": (22, 3, 8, 33),
    "256s": (8, 8, 14, 22),
    "256f": (17, 4, 9, 35),
}
_CHAIN, _WOTS_KEY, _TREE, _FORS_TREE, _FORS_ROOTS = range(5)
_CHAIN_END = 15
_ADDRESS, _SHORT_ADDRESS = Struct(">I4xQIIII"), Struct(">BQBIII")

Place = tuple[int, int]  # a layer, and a tree in it


class _Hashes:
    def __init__(self, seed: bytes, is_shake: bool) -> None:
        self.n, self._seed, self._is_shake = len(seed), seed, is_shake
        self._wide = hashlib.sha256 if self.n == 16 else hashlib.sha512
        self._narrow_seed = seed.ljust(64, b"\0")
        self._wide_seed = seed.ljust(self._wide().block_size, b"\0")

    def tweaked(self, address: Sequence[int], data: bytes) -> bytes:
        """F for one node, and otherwise H or T."""
        if self._is_shake:
            return hashlib.shake_256(self._seed + _ADDRESS.pack(*address) + data).digest(self.n)
        rest = _SHORT_ADDRESS.pack(*address) + data
        if len(data) == self.n:
            return hashlib.sha256(self._narrow_seed + rest).digest()[: self.n]
        return self._wide(self._wide_seed + rest).digest()[: self.n]

    def of_message(self, r: bytes, root: bytes, message: bytes) -> bytes:
        if self._is_shake:
            return hashlib.shake_256(r + self._seed + root + message).digest(64)
        inner = r + self._seed + self._wide(r + self._seed + root + message).digest()
        return b"".join(self._wide(inner + bytes([0, 0, 0, i])).digest() for i in range(2))

    def digits(self, node: bytes) -> list[int]:
        digits = [int(digit, 16) for digit in node.hex()]
        return digits + [int(digit, 16) for digit in f"{sum(_CHAIN_END - d for d in digits):03x}"]

    def chain(self, place: Place, leaf: int, chain: int, node: bytes, steps: range) -> bytes:
        for step in steps:
            node = self.tweaked((*place, _CHAIN, leaf, chain, step), node)
        return node

    def wots_key(
        self, place: Place, leaf: int, nodes: Sequence[bytes], starts: Sequence[int]
    ) -> bytes:
        ends = (
            self.chain(place, leaf, i, node, range(starts[i], _CHAIN_END))
            for i, node in enumerate(nodes)
        )
        return self.tweaked((*place, _WOTS_KEY, leaf, 0, 0), b"".join(ends))

    def climb(self, tree: Sequence[int], index: int, node: bytes, path: Sequence[bytes]) -> bytes:
        for height, sibling in enumerate(path):
            pair = sibling + node if index >> height & 1 else node + sibling
            node = self.tweaked((*tree, height + 1, index >> height + 1), pair)
        return node


def make(name: str, chance: Random, message: bytes) -> tuple[bytes, bytes]:
    layers, height, fors_height, fors_trees = _SHAPES[name[-4:]]
    n = int(name[-4:-1]) // 8
    seed, chains, top = chance.randbytes(n), 2 * n + 3, (layers - 1, 0)
    hashes = _Hashes(seed, "shake" in name)
    signature: list[bytes] = []

    def invent(count: int) -> list[bytes]:
        signature.extend(chance.randbytes(n) for _ in range(count))
        return signature[-count:]

    secrets = [[chance.randbytes(n) for _ in range(chains)] for _ in range(2**height)]
    levels = [[hashes.wots_key(top, i, nodes, [0] * chains) for i, nodes in enumerate(secrets)]]
    for level in range(1, height + 1):
        pairs = zip(levels[-1][::2], levels[-1][1::2], strict=True)
        levels.append(
            [hashes.tweaked((*top, _TREE, 0, level, i), a + b) for i, (a, b) in enumerate(pairs)]
        )
    root = levels[-1][0]

    digest = hashes.of_message(invent(1)[0], root, message)
    indices, tree, leaf = _split(digest, _SHAPES[name[-4:]], name.startswith("sphincs"))
    roots = []
    for number in range(fors_trees):
        fors, index = (0, tree, _FORS_TREE, leaf), number << fors_height | indices[number]
        node = hashes.tweaked((*fors, 0, index), invent(1)[0])
        roots.append(hashes.climb(fors, index, node, invent(fors_height)))
    node = hashes.tweaked((0, tree, _FORS_ROOTS, leaf, 0, 0), b"".join(roots))
    for layer in range(layers - 1):
        node = hashes.wots_key((layer, tree), leaf, invent(chains), hashes.digits(node))
        node = hashes.climb((layer, tree, _TREE, 0), leaf, node, invent(height))
        tree, leaf = divmod(tree, 2**height)

    for chain, digit in enumerate(hashes.digits(node)):
        signature.append(hashes.chain(top, leaf, chain, secrets[leaf][chain], range(digit)))
    signature += (levels[level][leaf >> level ^ 1] for level in range(height))
    return seed + root, b"".join(signature)


def _split(digest: bytes, shape: Sequence[int], is_round_3: bool) -> tuple[list[int], int, int]:
    """The leaves of FORS, and the lowest layer's tree and leaf."""
    layers, height, fors_height, fors_trees = shape
    fields = []
    for bits in (fors_height * fors_trees, (layers - 1) * height, height):
        fields.append(digest[: (bits + 7) // 8])
        digest = digest[len(fields[-1]) :]
    number = int.from_bytes(fields[0], "little" if is_round_3 else "big")
    shifts = [
        i * fors_height if is_round_3 else 8 * len(fields[0]) - (i + 1) * fors_height
        for i in range(fors_trees)
    ]
    tree, leaf = (int.from_bytes(field, "big") for field in fields[1:])
    indices = [(number >> shift) % 2**fors_height for shift in shifts]
    return indices, tree % 2 ** ((layers - 1) * height), leaf % 2**height
