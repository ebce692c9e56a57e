"""Finds checks that the catalogue has missed. It goes by the text, so it can miss some too."""

import re
from collections.abc import Iterator
from pathlib import Path

from scripts.mutate.entries import ROOT, Catalogue

# Files that must be in the catalogue: verifiers by their name, and others by what they call.
_VERIFIER = re.compile(r"verify[^/]*\.c$")
_CALLS = re.compile(
    r"ZQSIG_(INVALID_SIGNATURE|BAD_TOKEN)[;\s:]|zq_stream_conclude\(|->(publish|collect)\("
    r"|->difference|zq_kem_reject_with\(job|\bcheck_public\("
)
_SEARCHED = ("ps-firmware/crypto", "ps-firmware/vault", "drivers/accel", "drivers/zqsig")
_NO_VERIFIERS = ("common/status.c", "bench/bliss.c", "mldsa/small_sign.c")

_REFUSES = re.compile(
    r"ZQSIG_(INVALID_SIGNATURE|BAD_KEY|WRONG_KEY|BAD_ARGUMENT|WORKSPACE_TOO_SMALL"
    r"|CONTEXT_TOO_LONG|NOT_BUILT|STREAM_SURPLUS|ACCEL_FAULT"
    r"|\w+_TOKEN|UNTRUSTED_KEY|DUPLICATE_KEY|NO_ROOT_KEY|NO_IDENTITY)\b"
    r"|return (false|NULL|SIZE_MAX)\b|return [^;]*([!=<>]=|&&|\|\|)"
    r"|\b(zq_equal|memcmp|zq_stream_conclude|zq_mldsa_judge_\w+|publish|collect|\w+_cache)\("
    r"|ZQ_TRY\(\w*(check|match|open|read)"
)
# An `if` with its block, where that holds no other; or else a simple statement.
_STATEMENT = re.compile(r"\s*(else )?if \([^;{}]*\{[^{}]*\}|[^;{}]+")
_NOISE = re.compile(r"/\*.*?\*/|//[^\n]*|^#(\\\n|[^\n])*|^\w[^;{]*[;{]|case \w+:", re.M | re.S)
_UNCONDITIONAL = re.compile(r"\s*return (false|NULL)\s*")


def find(catalogue: Catalogue, root: Path = ROOT) -> Iterator[str]:
    """Each operand of && and || in a statement that refuses must meet some entry."""
    for path in sorted(path for folder in _SEARCHED for path in (root / folder).rglob("*.[ch]")):
        name = path.relative_to(root).as_posix()
        due = _VERIFIER.search(name) or _CALLS.search(path.read_text())
        if due and name not in catalogue.outside and not name.endswith(_NO_VERIFIERS):
            yield f"{name} is not in the catalogue"

    edits = [edit for mutant in catalogue.mutants for edit in mutant.edits]
    edits += [edit for _, edit in catalogue.spared]
    for name, outside in catalogue.outside.items():
        if not name.endswith((".c", ".h")):
            continue
        met = [*outside, *(edit.span for edit in edits if edit.file == name)]
        source = _NOISE.sub(lambda noise: re.sub(r".", " ", noise[0]), (root / name).read_text())
        for statement in _STATEMENT.finditer(source):
            if not _REFUSES.search(statement[0]) or _UNCONDITIONAL.fullmatch(statement[0]):
                continue
            for part in re.compile(r"((?!&&|\|\|).)+", re.S).finditer(source, *statement.span()):
                if not any(span.start < part.end() and part.start() < span.stop for span in met):
                    line = source.count("\n", 0, part.end()) + 1
                    yield f"{name}:{line}: {' '.join(part[0].strip('&|').split())}"
