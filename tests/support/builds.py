"""The targets of tests/CMakeLists.txt, in named configurations. Each is built once."""

import json
import shlex
from pathlib import Path

from tests.support.paths import CRYPTO
from zqsig import toolchain
from zqsig.toolchain import model
from zqsig.toolchain.cmake import Tree, switches

SCHEMES = ("MLDSA", "BLISS", "GLP", "MLKEM", "NEWHOPE", "STREAM")
KEMS = ("MLKEM", "NEWHOPE")
_SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"


def _tree(name, command, *options, only=SCHEMES, **with_switches):
    compiler, *flags = command.split()
    compilers = {"C": compiler} | (model.HOST_CXX if "ZQ_WITH_MODEL" in options else {})
    chosen = {scheme: scheme in only for scheme in SCHEMES} | with_switches
    chosen["BENCH"] = True
    definitions = switches(**chosen) | dict.fromkeys(options, "ON")
    return Tree(f"tests-{name}", "tests", compilers, definitions, flags)


def _fuzzing(flags):
    command = f"clang-16 -gdwarf-4 -gline-tables-only -fsanitize=fuzzer-no-link {flags}"
    return _tree("fuzz", command, "ZQ_FOR_FUZZING", BROKEN=True)


SANITIZED = _tree("sanitized", f"gcc -O1 -g {_SANITIZERS}", BROKEN=True)
OPTIMISED = _tree("optimised", "gcc -O2 -g", "ZQ_WITH_MODEL")
REDUCED = _tree("reduced", f"gcc -g {_SANITIZERS}", PORTABLE=False, NEWHOPE=False, STREAM=False)
FUZZ = _fuzzing(f"-O1 {_SANITIZERS}")
# For counting coverage: the sanitizers add edges that sound code never takes.
FUZZ_COVERAGE = _fuzzing("-O0 -fno-sanitize-coverage=trace-cmp")


def plain(command, *schemes, **with_switches):
    """Those schemes alone, by a compiler and its flags, such as "gcc -Os"."""
    return _tree("plain", command, only=schemes, **with_switches)


def for_valgrind(command, *schemes):
    return _tree("valgrind", command, "ZQ_FOR_VALGRIND", only=schemes)


def program(target, configuration=SANITIZED):
    return configuration.build(target) / target


def build_native(overlay, *targets, sources=(), verilog=None):
    """A program with host/host_board.h, the overlay's model, the driver and the library."""
    libraries = [*targets, "zqsig_host_board", "zqsig", *model.libraries(overlay, verilog)]
    return OPTIMISED.link("native", sources, libraries)


def assembly(command, *folders):
    """What a compiler makes of each C file that CMake lists in those folders of crypto/."""
    listing = json.loads((SANITIZED.build() / "compile_commands.json").read_text())
    code = {}
    for entry in listing:
        path = Path(entry["file"]).resolve()
        if path.suffix == ".c" and path.parent in [CRYPTO.resolve() / name for name in folders]:
            includes = [word for word in shlex.split(entry["command"]) if word.startswith("-I")]
            options = ["-std=c11", "-Wall", "-Wextra", "-Werror", *includes, "-S", "-o", "-"]
            text = toolchain.run(*command.split(), *options, path).decode()
            code[f"{path.parent.name}/{path.stem}"] = text
    assert {name.partition("/")[0] for name in code} == set(folders)
    return code
