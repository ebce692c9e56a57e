import hashlib

import numpy as np
import pytest

from scripts.tables.sha2 import root_fractions
from tests.armv7m.machine import unaligned


def high_halves(fractions):
    return np.array([value >> 32 for value in fractions], np.uint32)


@pytest.mark.parametrize(("blocks", "offset"), [(1, 0), (2, 1), (5, 2), (3, 3)])
def test_blocks_at_any_alignment_give_hashlibs_digest(byte_core, chance, blocks, offset):
    message = chance.bytes(64 * blocks - 9)
    padded = unaligned(message + b"\x80" + (8 * len(message)).to_bytes(8, "big"), offset)
    chain, constants = high_halves(root_fractions(2, 8)), high_halves(root_fractions(3, 64))
    byte_core.zq_sha256_compress_armv7m(chain, padded, blocks, constants)
    assert chain.astype(">u4").tobytes() == hashlib.sha256(message).digest()
