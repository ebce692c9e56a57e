"""What the benchmark measures of BLISS."""

from collections.abc import Iterator

from zqsig.bench.workload import Figure, Linkage, SignatureWorkload, Step
from zqsig.core.messages import WHOLE_MESSAGE_BYTES
from zqsig.device.base import Device
from zqsig.schemes.bliss import Bliss
from zqsig.settings import LEAKY_SAMPLERS

_SAMPLES = 1024
_PRIMITIVES = (  # zq_bliss_primitive
    "gauss-1024",
    "ntt",
    "inverse-ntt",
    "inversion",
    "sparse-product",
    "n-kappa",
    "huffman-encode",
    "huffman-decode",
    "keccak",
)


class BlissWorkload(SignatureWorkload):
    scheme: Bliss
    has_primitives = True

    def run(self, device: Device, number: int) -> Iterator[Step]:
        yield from super().run(device, number)
        seed = self.inputs(number).seed
        drawn = self.scheme.primitive(device, 0, seed)
        figures = {
            "random_bits_per_sample": Figure(drawn.random_bits / _SAMPLES, "measured"),
            "table_bytes": Figure(drawn.table_bytes, "measured"),
        }
        yield Step(_PRIMITIVES[0], drawn.samples, figures=figures)
        for code in range(1, len(_PRIMITIVES)) if self.primitives else ():
            self.scheme.primitive(device, code, seed)
            yield Step(_PRIMITIVES[code])

    def linkage(self, operation: str) -> Linkage | None:
        if operation in _PRIMITIVES:
            return None
        functions = [f"zqsig_bliss_{operation}"]
        workspace = "VERIFY_WORKSPACE" if operation == "verify" else "WORKSPACE"
        lent = [f"ZQSIG_BLISS_{workspace}_BYTES({self.scheme.code})"]
        if operation == "sign" and self.settings.variant in LEAKY_SAMPLERS:
            functions.append("zqsig_bliss_leaky_sampler")
        if operation != "keygen" and self.message_bytes > WHOLE_MESSAGE_BYTES:
            functions += [f"zqsig_hash_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_hash)")
        return Linkage(functions, lent)

    @property
    def reference_variant(self) -> str | None:
        """Each sampler gives signatures of its own."""
        return self.settings.variant or "portable"


WORKLOAD = BlissWorkload
