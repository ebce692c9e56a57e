"""A scheme on the host beside its own plain C and the classical signatures, all on one core."""

import importlib.util
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from zqsig.bench.figures import Advance, Costs, Record, Series
from zqsig.bench.meters.host import REPEATS, measured_records, pinned
from zqsig.bench.report import speed_records
from zqsig.bench.workload import SignatureWorkload, Workload
from zqsig.core.native import lib

_MOST_KEYS = 15  # of each classical scheme: RSA takes a tenth of a second to make one


class _Classical(NamedTuple):
    generate: Callable[[], Any]
    options: tuple[object, ...] = ()  # of its sign and verify


def comparison_records(workload: Workload, runs: int, advance: Advance) -> list[Record]:
    """It advances twice a run."""
    settings = workload.settings
    if not settings.kind.is_host:
        raise ValueError(f"--compare does not apply to {settings.on}, only to host")
    if not isinstance(workload, SignatureWorkload):
        raise ValueError(f"--compare does not apply to {workload.scheme.name}, only to a signer")
    if importlib.util.find_spec("cryptography") is None:
        raise ValueError("--compare needs the package cryptography: pip install cryptography")
    from cryptography import __version__

    note = (
        f"RSA, ECDSA and Ed25519 are those of cryptography {__version__}. Their figures include "
        "Python's call overhead, and start from a key that is already loaded."
    )
    plain = replace(workload, settings=replace(settings, variant="portable"))
    with pinned() as core:
        records = speed_records(workload, runs, advance)
        records += speed_records(plain, runs, advance)
        shared: Record = {
            "on": "host",
            "accel": "none",
            "variant": None,
            "overlay": None,
            "note": note,
        }
        shared["message_bytes"] = workload.message_bytes
        for (name, hash_name), scheme in _classical_schemes().items():
            records += [
                {"op": operation, **record, "scheme": name, "hash": hash_name, **shared}
                for operation, costs in _measure(scheme, workload, runs).items()
                for record in measured_records(Series(costs, None, 1), core)
            ]
    return records


def _classical_schemes() -> dict[tuple[str, str | None], _Classical]:
    """By name and hash."""
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa
    from cryptography.hazmat.primitives.hashes import SHA256

    return {
        ("rsa-2048", "sha256"): _Classical(
            partial(rsa.generate_private_key, 65537, 2048), (padding.PKCS1v15(), SHA256())
        ),
        ("ecdsa-p256", "sha256"): _Classical(
            partial(ec.generate_private_key, ec.SECP256R1()), (ec.ECDSA(SHA256()),)
        ),
        ("ed25519", None): _Classical(ed25519.Ed25519PrivateKey.generate),
    }


def _measure(scheme: _Classical, workload: Workload, runs: int) -> dict[str, list[Costs]]:
    keys, made = zip(
        *(_timed(scheme.generate, 1) for _ in range(min(runs, _MOST_KEYS))), strict=True
    )
    costs: dict[str, list[Costs]] = {"keygen": list(made), "sign": [], "verify": []}
    for run in range(runs):
        key, message = keys[run % len(keys)], workload.inputs(run).message
        signature, signing = _timed(partial(key.sign, message, *scheme.options))
        _, verifying = _timed(partial(key.public_key().verify, signature, message, *scheme.options))
        costs["sign"].append(signing)
        costs["verify"].append(verifying)
    return costs


def _timed(call: Callable[[], Any], repeats: int = REPEATS) -> tuple[Any, Costs]:
    cycles, nanoseconds = [], []
    for _ in range(repeats):
        start, stamp = time.perf_counter_ns(), lib.zq_time_stamp()
        result = call()
        cycles.append(lib.zq_time_stamp() - stamp)
        nanoseconds.append(time.perf_counter_ns() - start)
    us = statistics.median(nanoseconds) / 1000
    return result, {"cpu_cycles": statistics.median(cycles), "us": us}
