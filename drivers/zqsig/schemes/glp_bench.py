"""What the benchmark measures of GLP."""

from zqsig.bench.workload import Linkage, SignatureWorkload
from zqsig.link.protocol import Request


class GlpWorkload(SignatureWorkload):
    unmeasured = (Request.GLP_MESSAGE, Request.RELEASE)

    def linkage(self, operation: str) -> Linkage:
        return Linkage([f"zqsig_glp_{operation}"], ["ZQSIG_GLP_WORKSPACE_BYTES"])
