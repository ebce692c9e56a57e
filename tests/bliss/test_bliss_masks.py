"""One mask under two challenges gives the key away."""

import numpy as np
import pytest

from tests.bliss import model
from tests.bliss.model import N, Q
from tests.bliss.native import SAMPLERS, Bliss


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_wrong_public_part_changes_the_mask(library, sampler):
    """Signing does not check the key. A shared mask would make the two z1 nearly equal."""
    chosen = model.SETS[3]
    bliss = Bliss(library, chosen, sampler)
    a, f, g = model.key_fields(chosen, bliss.keygen()[1])
    parts = [a, *((a + (np.arange(N) == place)) % Q for place in (0, 200, N - 1))]
    signed = [bliss.sign(model.private_key(chosen, f, g, part), b"") for part in parts]
    z1 = [bliss.decode(signature)[0] for signature, _ in signed]
    assert abs(np.corrcoef(z1) - np.eye(4)).max() < 0.25
