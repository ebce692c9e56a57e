"""What the benchmark measures of ML-DSA."""

import hashlib
from collections.abc import Iterator
from itertools import count

from zqsig.bench.workload import Linkage, SignatureWorkload, Step
from zqsig.core.algorithms import RANDOM_BYTES
from zqsig.core.messages import WHOLE_MESSAGE_BYTES
from zqsig.device.base import Device
from zqsig.device.host import HostDevice
from zqsig.errors import PoolEmpty
from zqsig.protocol import Request, string
from zqsig.schemes.mldsa import SOFTWARE, MlDsa
from zqsig.schemes.mldsa.online import Pool
from zqsig.settings import Offload, Settings

_PRIMITIVES = (  # zq_mldsa_primitive
    "ntt",
    "inverse-ntt",
    "pointwise",
    "matrix-entry",
    "mask",
    "challenge",
    "keccak",
)
# About one signature in twenty empties a pool of this size, and then hashes its message twice.
_POOL_CAPACITY = 12


class MlDsaWorkload(SignatureWorkload):
    scheme: MlDsa
    unmeasured = (Request.PREPARE_PRIVATE, Request.PREPARE_PUBLIC, Request.ONLINE_OPEN)
    has_primitives = True

    def run(self, device: Device, number: int) -> Iterator[Step]:
        is_online = self.settings.variant == "online"
        yield from self._run_online(device, number) if is_online else super().run(device, number)
        for code, name in enumerate(_PRIMITIVES if self.primitives else ()):
            with device.turn(self.scheme):
                setting, seed = self.scheme.setting(device), self.inputs(number).seed
                device.ask(Request.PRIMITIVE, setting, bytes([code]), string(seed))
            yield Step(name)

    def linkage(self, operation: str) -> Linkage | None:
        if operation in _PRIMITIVES:
            return None
        settings, code = self.settings, self.scheme.code
        has_message = operation in ("sign", "verify")
        call = f"{operation}_prepared" if has_message and settings.prepared else operation
        functions, lent = [f"zqsig_mldsa_{call}"], []
        if settings.variant == "online" and operation in ("commit", "sign"):
            functions, call = [f"zqsig_online_{operation}"], "sign_prepared"
            lent += ["sizeof(zqsig_online_pool)", f"ZQSIG_ONLINE_POOL_BYTES({code},1)"]
        if settings.offload != Offload.FULL:
            sized_as = f"ZQSIG_MLDSA_CALL_{'VERIFY' if operation == 'verify' else call.upper()}"
            software = SOFTWARE.get(settings.variant, 0)
            lent.append(f"ZQSIG_MLDSA_WORKSPACE_FOR({code},{software},{sized_as})")
        if has_message and self.framing.hash:
            functions += [f"zqsig_hash_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_hash)")
        elif has_message and self.message_bytes > WHOLE_MESSAGE_BYTES:
            functions += [f"zqsig_mldsa_mu_{step}" for step in ("start", "update", "finish")]
            lent.append("sizeof(zqsig_mldsa_mu)")
        return Linkage(functions, lent)

    @property
    def reference_variant(self) -> str | None:
        return "online" if self.settings.variant == "online" else "portable"

    def _run_online(self, device: Device, number: int) -> Iterator[Step]:
        """`commit` is one commitment. The signature depends on how many fit the device, so it is
        not compared with the host's; portable C verifies it instead."""
        seed, message, random = self.inputs(number)
        scheme, framing = self.scheme, self.framing
        keys = scheme.keygen(device, seed)
        yield Step("keygen", keys)

        pool = Pool(scheme, keys.private_key, device, _POOL_CAPACITY)
        randoms = (hashlib.shake_256(b"%b%d" % (random, i)).digest(RANDOM_BYTES) for i in count())
        pool.commit(next(randoms))
        yield Step("commit")
        signature = None
        while signature is None:
            while pool.commit(next(randoms)):
                pass
            yield Step(None)
            before = len(pool)
            try:
                signature, attempts = pool.sign([message], framing)
            except PoolEmpty:
                attempts = before
            yield Step("sign", attempts=attempts)
        pool.close()

        arguments = keys.public_key, [message], framing, signature
        with HostDevice(Settings.parse(variant="portable")) as plain:
            yield Step("verify", all(scheme.verify(each, *arguments) for each in (device, plain)))


WORKLOAD = MlDsaWorkload
