"""What the benchmark measures of a streaming verifier."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from zqsig.bench import specimens
from zqsig.bench.workload import Figure, Linkage, Step, Workload
from zqsig.core.messages import WHOLE_MESSAGE_BYTES
from zqsig.device.base import Device
from zqsig.schemes.stream import Streamed

CHUNK_BYTES = 64  # the device's buffer, which counts as its RAM
CORTEX_M_MHZ = 100
LINKS = {"500kbit": 500_000, "20mbit": 20_000_000}

_specimen = lru_cache(maxsize=1)(specimens.make)  # each run is repeated to check it


def symbol(name: str) -> str:
    """Of a scheme in zqsig/stream.h."""
    broken = "broken_" if name in ("rainbow-i", "gemss-128") else ""
    return f"zqsig_stream_{broken}{_c_name(name)}"


def workspace(name: str) -> str:
    """The constant that sizes it."""
    family, _, _ = _c_name(name).partition("_")
    shared = {"dilithium2": "mldsa_44", "sphincs": "slhdsa"}
    sized = _c_name(name) if family in ("mldsa", "falcon") else shared.get(family, family)
    return f"ZQSIG_STREAM_{sized.upper()}_BYTES"


def _c_name(name: str) -> str:
    return name.replace("-dsa", "dsa").replace("-", "_")


class StreamWorkload(Workload):
    scheme: Streamed

    def run(self, device: Device, number: int) -> Iterator[Step]:
        seed, message, random = self.inputs(number)
        key, signature = _specimen(self.scheme.name, seed, message, self.framing, random)
        with device.turn(self.scheme):
            verdict = self.scheme.send(device, key, [message], self.framing, signature, CHUNK_BYTES)
        # In the pre-hash form the message crosses the link too, to be hashed.
        streamed = verdict.streamed_bytes + (len(message) if self.framing.hash else 0)
        figures = {"streamed_bytes": Figure(streamed, "measured")}
        yield Step("verify", verdict.is_valid, figures=figures)

    def derived(self, costs: Mapping[str, float]) -> dict[str, Figure]:
        """The link's time for the payload alone, plus the device's: the two do not overlap."""
        work_us = costs["us"] if "us" in costs else costs["cpu_cycles"] / CORTEX_M_MHZ
        bits = 8 * costs["streamed_bytes"]
        return {
            f"total_{name}_ms": Figure(work_us / 1000 + 1000 * bits / rate, "estimated")
            for name, rate in LINKS.items()
        }

    def linkage(self, operation: str) -> Linkage:
        calls = ["start", "wants", "take", "finish"]
        calls += ["end_message"] if self.message_bytes > WHOLE_MESSAGE_BYTES else []
        symbols = [*(f"zqsig_stream_{call}" for call in calls), symbol(self.scheme.name)]
        lent = ["sizeof(zqsig_stream)", workspace(self.scheme.name), str(CHUNK_BYTES)]
        if self.framing.hash:
            symbols += [f"zqsig_hash_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_hash)")
        return Linkage(symbols, lent)

    @property
    def reference_variant(self) -> None:
        return None

    @property
    def usual_runs(self) -> int:
        """Fewer where a run is long. The cost of a large key hardly varies."""
        if self.scheme.public_key_bytes > 100_000:
            return 3
        return 10 if self.scheme.name.startswith(("slh-dsa", "sphincs")) else 30


WORKLOAD = StreamWorkload
