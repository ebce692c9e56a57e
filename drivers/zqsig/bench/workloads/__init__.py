"""What the benchmark measures of each family: a module here, with its class as WORKLOAD."""

import importlib

from zqsig.bench.workload import MESSAGE_BYTES, Workload
from zqsig.schemes.parameter_set import ParameterSet
from zqsig.settings import Settings


def workload_of(
    scheme: ParameterSet,
    settings: Settings,
    hash_name: str | None = None,
    message_bytes: int = MESSAGE_BYTES,
) -> Workload:
    kind: type[Workload] = importlib.import_module(f"{__name__}.{scheme.family}").WORKLOAD
    framing = scheme.framing(None, hash_name)
    return kind(scheme, settings, framing, message_bytes, scheme.mean_attempts)
