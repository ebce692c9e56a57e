"""The fuzz targets: what each is built from and starts with, and how its coverage is counted."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tests.fuzz import seeds, specimens
from zqsig.sim import model, toolchain

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SERVICE = ROOT / "ps-firmware" / "service"

COMPILER = "clang-16"
COMMON = ("-std=gnu11", "-gdwarf-4", "-gline-tables-only", "-DZQSIG_WITH_BROKEN=1")
CHECKED = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
GUIDED = (*CHECKED, "-fsanitize=fuzzer-no-link")
# Logging the operands of comparisons helps with a parser, but only slows arithmetic down.
GUIDED_BY_EDGES = (*GUIDED, "-fno-sanitize-coverage=trace-cmp")
# For coverage: the sanitizers add edges that sound code never takes.
COUNTED = ("-O0", "-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp")
# Most of the time goes here, and no branch or address depends on the data.
UNCHECKED = ("hash/keccak.c", "hash/sha256.c", "hash/sha2.c", "service/crc.c", "fuzz/ram_flash.c")
UNUSED = re.compile(r"/(logic\w*|offload_\w+|accel/job|driver)\.c$")  # no target has logic
FUNCTION = re.compile(r"^(?:UN)?COVERED_FUNC: hits: \d+ edges: (\d+)/(\d+) \S+ (\S+):\d+$", re.M)


def _without_checks(path):
    """The flags of a file that is not worth checking, or None."""
    return ("-O2",) if path.endswith(UNCHECKED) else ("-O0",) if UNUSED.search(path) else None


@dataclass(frozen=True, kw_only=True)
class Target:
    name: str
    longest_input: int
    seeds: Callable[[], Iterable[bytes]]
    specimens: Callable[[], Iterable[tuple[bytes, ...]]] = tuple

    def write_seeds(self, folder):
        """Gives their paths."""
        folder.mkdir(parents=True, exist_ok=True)
        named = {folder / f"seed-{number}": seed for number, seed in enumerate(self.seeds())}
        for path, seed in named.items():
            path.write_bytes(seed)
        return list(named)

    def environment(self, folder):
        """To run in. It names the specimens, which this writes."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "specimens").write_bytes(specimens.packed(self.specimens()))
        return os.environ | {
            "ZQSIG_SPECIMENS": str(folder / "specimens"),
            "ASAN_SYMBOLIZER_PATH": shutil.which("addr2line"),
            "ASAN_OPTIONS": "allow_addr2line=1:quarantine_size_mb=16:malloc_context_size=0",
            "UBSAN_OPTIONS": "print_stacktrace=1",
        }


class PythonTarget(Target):
    def fuzzer(self):
        return [sys.executable, "-m", f"tests.fuzz.{self.name}_main"]

    def counter(self):
        return [*self.fuzzer(), "--count"]

    def coverage(self, report):
        return report.splitlines()[-1]


@dataclass(frozen=True, kw_only=True)
class CTarget(Target):
    subjects: str  # a pattern for the paths of the files whose coverage counts
    service: str | None = None  # and one for those that it links of the firmware's service
    more: tuple[str, ...] = ()  # files of its own, beside NAME.c
    wrapped: tuple[str, ...] = ()  # functions that it replaces

    def fuzzer(self):
        return [self._build(GUIDED_BY_EDGES, GUIDED)]

    def counter(self):
        return [self._build(COUNTED, COUNTED), "-runs=0", "-print_coverage=1"]

    def coverage(self, report):
        counts = [
            (int(reached), int(edges))
            for reached, edges, path in FUNCTION.findall(report)
            if re.search(self.subjects, path)
        ]
        return "{:,} of {:,} edges".format(*map(sum, zip(*counts, strict=True)))

    def _build(self, library_flags, service_flags):
        own = [HERE / f"{name}.c" for name in (self.name, *self.more)]
        sources = dict.fromkeys([*model.library_sources(), *own], library_flags)
        sources[HERE / "fuzz.c"] = CHECKED
        if self.service is not None:
            files = (file for file in sorted(SERVICE.rglob("*.c")) if file.name != "main.c")
            linked = [file for file in files if re.search(self.service, file.as_posix())]
            sources |= dict.fromkeys([*linked, HERE / "ram_flash.c"], service_flags)
            if SERVICE / "frame.c" in sources:  # or comparisons would give away its checksums
                sources[SERVICE / "frame.c"] = library_flags
        groups = {}
        for source, flags in sources.items():
            groups.setdefault(_without_checks(source.as_posix()) or flags, []).append(source)
        includes = [*model.library_includes(), SERVICE]
        compilations = [
            toolchain.Compilation(COMPILER, [*COMMON, *flags], includes, group)
            for flags, group in groups.items()
        ]
        options = ["-fsanitize=fuzzer,address,undefined"]
        options += [f"-Wl,--wrap={name}" for name in self.wrapped]
        return toolchain.link(self.name, COMPILER, compilations, options)


_TARGETS = (
    CTarget(
        name="signatures",
        longest_input=1024,
        seeds=seeds.signatures,
        specimens=specimens.signatures,
        subjects=r"crypto/(mldsa|bliss|glp)/((tuned_)?verify|hints|huffman)\.c",
    ),
    CTarget(
        name="keys",
        longest_input=512,
        seeds=seeds.keys,
        specimens=specimens.keys,
        subjects=r"crypto/((mldsa|bliss|glp)/((tuned_)?keygen|der|n_kappa)\.c|kem|mlkem|newhope)",
        more=("kem_keys",),
    ),
    CTarget(
        name="streams",
        longest_input=512,
        seeds=seeds.streams,
        specimens=specimens.streams,
        subjects=r"crypto/stream/",
    ),
    CTarget(
        name="frames",
        longest_input=512,
        seeds=seeds.frames,
        specimens=specimens.frames,
        subjects=r"service/(link|frame|fields|session|vault_requests|\w+_handlers)\.c",
        service=r"",
        wrapped=("zq_vault_dispatch",),
    ),
    CTarget(
        name="tokens",
        longest_input=1024,
        seeds=seeds.tokens,
        subjects=r"vault/tokens\.c",
        service=r"/(vault/\w+|crc)\.c$",
        wrapped=("zqsig_stream_start", "zqsig_stream_take", "zqsig_stream_finish"),
    ),
    CTarget(
        name="store",
        longest_input=512,
        seeds=seeds.store,
        subjects=r"vault/(store|sectors|entries|version1|cells)\.c",
        service=r"/(store|sectors|entries|version1|cells|crc)\.c$",
        wrapped=("zq_crc32",),
    ),
    PythonTarget(name="files", longest_input=8192, seeds=seeds.files),
)
TARGETS = {target.name: target for target in _TARGETS}
