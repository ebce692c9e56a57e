"""What the benchmark measures of ML-DSA."""

from zqsig.bench.workload import Linkage, SignatureWorkload
from zqsig.link.protocol import Request
from zqsig.messages import WHOLE_MESSAGE_BYTES
from zqsig.settings import Offload


class MlDsaWorkload(SignatureWorkload):
    unmeasured = (Request.PREPARE_PRIVATE, Request.PREPARE_PUBLIC)

    def linkage(self, operation: str) -> Linkage | None:
        if operation not in ("keygen", "sign", "verify"):
            return None
        settings, has_message = self.settings, operation != "keygen"
        function = f"{operation}_prepared" if has_message and settings.prepared else operation
        symbols, lent = [f"zqsig_mldsa_{function}"], []
        if settings.offload != Offload.FULL:
            lent.append(self._workspace("verify" if operation == "verify" else function))
        if has_message and self.framing.hash:
            symbols += [f"zqsig_hash_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_hash)")
        elif has_message and self.message_bytes > WHOLE_MESSAGE_BYTES:
            symbols += [f"zqsig_mldsa_mu_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_mldsa_mu)")
        return Linkage(symbols, lent)

    def _workspace(self, call: str) -> str:
        variant = self.settings.variant if self.settings.variant in ("portable", "small") else None
        names = f"ZQSIG_MLDSA_{variant or 'default'}, ZQSIG_MLDSA_CALL_{call}".upper()
        return f"ZQSIG_MLDSA_WORKSPACE_FOR({self.scheme.code}, {names})"
