"""Times the library in this process."""

import statistics
from typing import Any

from zqsig._native import check, ffi, lib
from zqsig.bench.figures import Costs, Record, Series
from zqsig.bench.workload import Outputs, Workload
from zqsig.device import KeyPair, Signed
from zqsig.host import Engine, Message, Prepared
from zqsig.settings import Settings

_REPEATS = 5


class HostBench:
    def __init__(self, settings: Settings, workload: Workload) -> None:
        self._workload = workload
        self._prepares = settings.prepared
        self._engine = Engine(workload.scheme, settings.software)

    def run(self, number: int) -> tuple[Outputs, dict[str, Costs]]:
        scheme = self._workload.scheme
        seed, data, random = self._workload.inputs(number)
        message, attempts = Message(data, self._workload.framing), ffi.new("uint32_t *")
        sizes = (scheme.public_key_bytes, scheme.private_key_bytes, scheme.signature_bytes)
        public, private, signature = (ffi.new("uint8_t[]", size) for size in sizes)

        costs = {"keygen": self._time(lib.zq_timed_keygen, public, private, seed)}
        keys = KeyPair(bytes(public), bytes(private))
        prepared = self._prepare(keys.private_key, private=True)
        key = (private, prepared.c if prepared else ffi.NULL)
        costs["sign"] = self._time(lib.zq_timed_sign, signature, *key, message.c, random, attempts)
        prepared = self._prepare(keys.public_key, private=False)
        key = (public, prepared.c if prepared else ffi.NULL)
        costs["verify"] = self._time(lib.zq_timed_verify, signature, *key, message.c)
        return Outputs(keys, Signed(bytes(signature), attempts[0]), valid=True), costs

    def records(self, operation: str, series: Series) -> list[Record]:
        metrics = [metric for metric in ("cpu_cycles", "us") if any(series.values(metric))]
        return [series.record(metric, "measured", noisy=True) for metric in metrics]

    def close(self) -> None:
        pass

    def _prepare(self, key: bytes, *, private: bool) -> Prepared | None:
        return Prepared(self._engine, key, private=private) if self._prepares else None

    def _time(self, function: Any, *arguments: Any) -> Costs:
        """Raises unless the call succeeds, which for verification means a valid signature."""
        readings = [ffi.new("zq_elapsed *") for _ in range(_REPEATS)]
        for elapsed in readings:
            check(function(elapsed, self._engine.c, *arguments))
        return {
            "cpu_cycles": statistics.median(elapsed.time_stamps for elapsed in readings),
            "us": statistics.median(elapsed.nanoseconds for elapsed in readings) / 1000,
        }
