"""What the properties draw their examples from."""

import hashlib
from itertools import pairwise

import pytest
from hypothesis import strategies as st

from zqsig import PrivateKey
from zqsig.core.messages import WHOLE_MESSAGE_BYTES
from zqsig.schemes import bliss, glp, mldsa

IGNORE_NOTICES = pytest.mark.filterwarnings("ignore::UserWarning")

MLDSA = [scheme.name for scheme in mldsa.SETS]
SIGNING = [scheme.name for module in (mldsa, bliss, glp) for scheme in module.SETS]
SEEDS = st.binary(min_size=32, max_size=32)
CONTEXTS = st.binary(max_size=255)


def noise(lengths):
    """Hypothesis would spend its time on choosing each byte of a long string."""
    return st.builds(
        lambda seed, n: hashlib.shake_128(seed).digest(n), st.binary(max_size=2), lengths
    )


MESSAGES = st.binary() | noise(
    st.integers(0, 600) | st.integers(WHOLE_MESSAGE_BYTES - 2, 4 * WHOLE_MESSAGE_BYTES)
)


def keys(*schemes):
    return st.builds(PrivateKey.from_seed_bytes, st.sampled_from(schemes), SEEDS)


def splits(data):
    """Lists of pieces, some of them empty, that make up the data."""
    cuts = st.lists(st.integers(0, len(data)), max_size=8).map(sorted)
    return cuts.map(lambda places: [data[a:b] for a, b in pairwise([0, *places, len(data)])])


def flips(data):
    """The data with one bit changed. The last bits, often padding, are as likely as the first."""

    def flipped(bit):
        changed = bytearray(data)
        changed[bit // 8] ^= 1 << bit % 8
        return bytes(changed)

    return st.integers(-8 * len(data), 8 * len(data) - 1).map(flipped)
