"""Signatures that are sound but for one thing, on every verifier. Each has a key fitted to it."""

from functools import cache

import numpy as np
import pytest

import zqsig
from tests.bliss import model
from tests.bliss.model import N, Q
from tests.bliss.native import BAD_KEY, INVALID_SIGNATURE, OK, Bliss
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Form, Framing
from zqsig.schemes import SCHEMES

each_level = pytest.mark.parametrize("chosen", model.SETS[:3], ids=str)
DIGEST = model.digest_of("sha512", b"")
DEVICES = [{"on": "sim-zynq", "accel": accel} for accel in ("full", "ntt", "none")]
DEVICES += [{"on": "sim-m4"}, {"on": "sim-m3"}]


def with_norm(z1, rest):
    """Sets the last coefficients, which are zero, so that their squares add up to `rest`."""
    for j in range(N - 1, N - 100, -1):
        z1[j] = min(int(rest**0.5), 1500)
        rest -= z1[j] ** 2
    assert rest == 0
    return z1


@cache
def forgeries(chosen):
    """By name: a key, a signature, and the verdict on them."""
    rng, level = np.random.default_rng(Q), chosen.level
    bound = level.infinity_bound
    reach = (bound - 1) >> level.d
    edges = np.array([reach, -reach, *[0] * (N - 2)])

    def forge(finish=np.array, z2=edges, claim=list):
        candidates = (finish(rng.integers(-9, 10, N) * (np.arange(N) < 400)) for _ in range(99))
        z1 = next(z1 for z1 in candidates if model.ntt(z1).all())
        w = rng.integers(chosen.p, size=N)
        indices = claim(model.oracle(level, "sha512", DIGEST, w))
        u = ((w - z2) % chosen.p << level.d) + np.isin(np.arange(N), indices)
        return model.quotient(u, z1), model.to_bytes(model.signature_bits(level, z1, z2, indices))

    cases = {}
    for spare, verdict in ((1, OK), (0, INVALID_SIGNATURE)):
        for size in (bound - spare, spare - bound):
            cases[f"z1 = {size}"] = *forge(lambda z1, size=size: np.append(z1[:-1], size)), verdict
        rest = chosen.norm_bound**2 - spare - (edges @ edges << 2 * level.d)
        forged = forge(lambda z1, rest=rest: with_norm(z1, rest - z1 @ z1))
        cases[f"norm, {spare} to spare"] = *forged, verdict
    a, good = forge()
    refused = {
        "the largest norm": forge(lambda z1: z1 + bound - 10, 0 * edges + reach),
        "the indices reversed": forge(claim=lambda indices: indices[::-1]),
        "the last index's top bit": forge(claim=lambda each: [*each[:-1], each[-1] ^ 256]),
    }
    cases |= {name: (*forged, INVALID_SIGNATURE) for name, forged in refused.items()}
    cases["sound"] = a, good, OK
    cases["a byte too long"] = a, good + b"\0", INVALID_SIGNATURE
    cases["all zero"] = a, bytes(len(good)), INVALID_SIGNATURE
    cases["a bad key and no signature"] = a * 0 + Q, b"", BAD_KEY
    for place in (0, 1, 2, N - 1):  # each of the four fields that seven bytes hold
        for value, verdict in ((Q - 1, INVALID_SIGNATURE), (Q, BAD_KEY)):
            cases[f"a[{place}] = {value}"] = (
                np.where(np.arange(N) == place, value, a),
                good,
                verdict,
            )
    assert len(cases) == 21
    return {name: (model.public_key(chosen, a), *rest) for name, (a, *rest) in cases.items()}


@each_level
def test_on_the_host(library, chosen):
    bliss = Bliss(library, chosen)
    for name, (key, signature, verdict) in forgeries(chosen).items():
        assert bliss.verify(key, signature, b"", "sha512") == verdict, name


@pytest.fixture(scope="module", params=DEVICES, ids=lambda options: "-".join(options.values()))
def board(request):
    with zqsig.open_device(**request.param) as device:
        yield device


@each_level
def test_on_a_board(board, chosen):
    scheme, framing = (
        SCHEMES[f"bliss-{chosen.name.lower()}"],
        Framing(Form.PREHASH, hash=HASHES["sha512"]),
    )
    for name, (key, signature, verdict) in forgeries(chosen).items():
        try:
            found = OK if scheme.verify(board, key, [], framing, signature) else INVALID_SIGNATURE
        except zqsig.InvalidKey:
            found = BAD_KEY
        assert found == verdict, name


@each_level
def test_z2_has_a_bound_of_its_own(library, chosen):
    """No codeword holds a z2 past it, so only a signer meets one."""
    bliss, level = Bliss(library, chosen), chosen.level
    reach = (level.infinity_bound - 1) >> level.d
    for value in (reach, -reach, reach + 1, -reach - 1):
        z1, z2 = np.zeros(N, np.int16), np.array([0] * (N - 1) + [value], np.int16)
        assert library.zq_bliss_is_short(bliss.params, z1.ctypes, z2.ctypes) == (
            abs(value) == reach
        )
