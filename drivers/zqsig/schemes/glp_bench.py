"""What the benchmark measures of GLP."""

from zqsig.bench.workload import Linkage, SignatureWorkload


class GlpWorkload(SignatureWorkload):
    def linkage(self, operation: str) -> Linkage:
        return Linkage([f"zqsig_glp_{operation}"], ["ZQSIG_GLP_WORKSPACE_BYTES"])
