"""What the benchmark measures of GLP."""

from dataclasses import replace

from zqsig.bench.workload import Linkage, SignatureWorkload
from zqsig.protocol import Request
from zqsig.schemes.glp import Glp
from zqsig.settings import Offload


class GlpWorkload(SignatureWorkload):
    scheme: Glp
    unmeasured = (Request.GLP_MESSAGE, Request.RELEASE)

    def __post_init__(self) -> None:
        """The logic has nothing for GLP, so the records must not claim it."""
        super().__post_init__()
        self.scheme.check_length(self.message_bytes)
        object.__setattr__(self, "settings", replace(self.settings, offload=Offload.NONE))

    def linkage(self, operation: str) -> Linkage:
        return Linkage([f"zqsig_glp_{operation}"], ["ZQSIG_GLP_WORKSPACE_BYTES"])


WORKLOAD = GlpWorkload
