"""The layers that count: moments, chi-square, known faults, and the signer. All are seeded."""

import math
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from scripts.bliss import c_tables, sets
from tests.bliss import model
from tests.bliss.native import OK, SAMPLERS, Bliss, load

MASKS = 2048  # of 1,024 samples
LIMIT = 5  # standard errors


def chi_square(counts, expected):
    freedom = len(counts) - 1
    return (((counts - expected) ** 2 / expected).sum() - freedom) / math.sqrt(2 * freedom)


def sampler_failures(bliss):
    """The statistics that are too many standard errors from their ideal."""
    x = np.concatenate([bliss.mask(bytes(64), attempt).ravel() for attempt in range(MASKS)])
    n, variance = len(x), float(bliss.set.level.variance)
    values = np.arange(-4096, 4097)
    counts = np.bincount(x + 4096, minlength=len(values))
    weights = np.exp(-(values**2) / (2 * variance))
    expected = n * weights / weights.sum()
    m1, m2, m3, m4 = (counts @ (values / math.sqrt(variance)) ** power / n for power in range(1, 5))

    def binned(bins):
        return chi_square(np.bincount(bins, counts), np.bincount(bins, expected))

    edge = values[expected >= 10].max()
    errors = {
        "mean": m1 * math.sqrt(n),
        "variance": (m2 - 1) / math.sqrt(2 / n),
        "skewness": (m3 - 3 * m1 * m2) / m2**1.5 / math.sqrt(6 / n),
        "kurtosis": (m4 / m2**2 - 3) / math.sqrt(24 / n),
        "neighbours": (x[1:].astype(float) * x[:-1]).sum() / variance / math.sqrt(n),
        "chi-square": binned(values.clip(-edge, edge) + edge),
        "zeros": (counts[4096] - expected[4096]) / math.sqrt(expected[4096]),
        "signs": counts @ np.sign(values) / math.sqrt(n),
        **{f"mod {m}": binned(values % m) for m in (11, 12, 13, 14, bliss.set.level.k, 256)},
    }
    return {name for name, error in errors.items() if abs(error) > LIMIT}


def signer_failures(bliss, signatures):
    chosen = bliss.set
    _, key = bliss.keygen()
    pair = model.secret(*model.key_fields(chosen, key)[1:])
    attempts, projections = [], []
    for i in range(signatures):
        digest = i.to_bytes(64, "little")
        signature, made = bliss.sign(key, digest, is_digest=True)
        z1, _, indices = bliss.decode(signature)
        seed = model.mask_seed(chosen, key, "shake256", digest, bytes(32), bliss.sampler)
        y, v = bliss.mask(seed, made - 1), bliss.sparse_product(pair, indices)
        (z,) = (z for z in (y + v, y - v) if (z[0] == z1).all())
        attempts.append(made)
        projections.append((z * v).sum() / math.sqrt((v * v).sum() * chosen.level.variance))

    rate = math.exp(chosen.shift_bound / (2 * chosen.level.variance))
    assert rate == pytest.approx(chosen.attempts, abs=0.01)
    errors = {
        "attempts": (np.mean(attempts) - rate) / math.sqrt(rate * (rate - 1) / signatures),
        "mean": np.mean(projections) * math.sqrt(signatures),
        "variance": (np.mean(np.square(projections)) - 1) / math.sqrt(2 / signatures),
    }
    return {name for name, error in errors.items() if abs(error) > LIMIT}


@pytest.mark.parametrize("chosen", model.SETS[:3], ids=str)
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_sampler_is_gaussian(library, sampler, chosen):
    assert sampler_failures(Bliss(library, chosen, sampler)) == set()


@pytest.mark.parametrize("chosen", model.SETS, ids=str)
def test_attempts_match_theory_and_z_does_not_lean_towards_the_key(library, chosen):
    assert signer_failures(Bliss(library, chosen), 2000 if chosen.index == 0 else 1000) == set()


SAMPLER_FAULTS = {
    "a doubled zero": (
        "bernoulli",
        "leaky_bernoulli.c",
        "!negative || base + y != 0",
        "1",
        "zeros",
    ),
    "a tail cut at 3 sigma": (
        *("ziggurat-128", "leaky_ziggurat.c", "!negative || x != 0"),
        *("x <= 647 && (!negative || x != 0)", "kurtosis"),
    ),
    "x2 = x1": ("cdt", "leaky_cdt.c", "* draw(table, bits)", "* first", "mod 12"),
}


@pytest.mark.parametrize("fault", SAMPLER_FAULTS)
def test_a_fault_in_a_sampler_is_caught(fault):
    sampler, *edit, symptom = SAMPLER_FAULTS[fault]
    assert symptom in sampler_failures(Bliss(load(*edit), model.SETS[0], sampler))


def test_the_nominal_sigma_is_caught(monkeypatch):
    nominal = replace(sets.LEVELS[0], k=Decimal(215) * (2 * sets.LN2).sqrt())
    monkeypatch.setattr(c_tables, "LEVELS", [nominal])
    table = "".join(c_tables._gauss())
    faulty = load("gauss.c", '#include "bliss/gauss_tables.h"', table)
    assert "variance" in sampler_failures(Bliss(faulty, model.SETS[0]))


SIGNER_FAULTS = {
    "no cosh": ("rejection.c", "((uint32_t)z_dot_v ^ sign) - sign", "0", "variance"),
    "no exponential": ("rejection.c", "(slack + 2 * s)", "(2 * s)", "attempts"),
    "a fixed b": ("sign.c", "(uint32_t)state->coins << 31", "0", "mean"),
}


@pytest.mark.parametrize("fault", SIGNER_FAULTS)
def test_a_fault_in_the_signer_still_verifies_and_is_caught(fault):
    *edit, symptom = SIGNER_FAULTS[fault]
    bliss = Bliss(load(*edit), model.SETS[0], "cdt")
    public, private = bliss.keygen()
    assert bliss.verify(public, bliss.sign(private, b"")[0], b"") == OK
    assert symptom in signer_failures(bliss, 2000)
