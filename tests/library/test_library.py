"""Builds and runs the library's C tests. The driver is replaced by mock_accel.c."""

import re
import subprocess
from itertools import product
from pathlib import Path

import pytest

from zqsig.sim import toolchain
from zqsig.sim.model import library_includes, library_sources

HERE = Path(__file__).parent
FIRMWARE = HERE.parents[1] / "ps-firmware"
CRYPTO = FIRMWARE / "crypto"
LIBRARY = [
    path
    for path in sorted(CRYPTO.glob("*/*.c"))
    if path.parent.name in ("common", "hash", "mldsa") and not path.name.startswith("logic_")
]
FLAGS = ["-std=c11", f"-I{FIRMWARE / 'include'}", f"-I{CRYPTO}", "-Wall", "-Wextra", "-Werror"]
CASE_FILES = sorted(HERE.glob("*_cases.c"))
HARNESS = [HERE / f"{stem}.c" for stem in ("harness", "forgeries", "host_main", "mock_accel")]
WRAP = "-Wl,--wrap=zq_keccak_permute"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
VARIANTS = ("default", "portable", "small")  # in the order of zqsig_mldsa_variant


def cases_in(*paths):
    return [name for path in paths for name in re.findall(r"TEST\((\w+)\)", path.read_text())]


CASES = cases_in(*CASE_FILES)
IN_EVERY_VARIANT = [
    *cases_in(HERE / "mldsa_cases.c"),
    "a_verifier_refuses_each_forgery",
    "a_z_out_of_range_ends_the_work",
    "every_setting_gives_the_same_bytes_and_offloads_just_what_it_names",
    "a_failure_of_any_call_stops_the_work_and_reaches_the_caller",
    "a_dead_keccak_core_does_not_accept_a_zero_challenge",
    "a_stuck_keccak_core_ends_every_sampler_in_an_error",
    "a_key_prepared_under_any_setting_serves_every_other",
]


def build(folder, compiler, sources, *flags):
    program = folder / "tests"
    sources = [*LIBRARY, *HARNESS, *sources]
    subprocess.run([compiler, *FLAGS, *flags, *sources, WRAP, "-o", program], check=True)
    return program


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def sanitized():
    flags = [*FLAGS, "-O1", "-g", *SANITIZERS]
    sources = [*LIBRARY, *HARNESS, *CASE_FILES]
    compilation = toolchain.Compilation("gcc", flags, library_includes(), sources)
    return toolchain.link("tests", "gcc", [compilation], [*SANITIZERS, WRAP])


def test_a_variant_that_is_left_out_is_refused():
    flags = ["-O1", "-g", *SANITIZERS, "-DZQSIG_WITH_PORTABLE=0"]
    sources = [*library_sources(), HERE / "left_out.c"]
    compilation = toolchain.Compilation("gcc", flags, library_includes(), sources)
    assert run(toolchain.link("left_out", "gcc", [compilation], SANITIZERS)).returncode == 0


def test_the_cases_are_found():
    assert len(CASES) >= 45


@pytest.mark.parametrize(
    ("case", "variant"), [*product(CASES, ["default"]), *product(IN_EVERY_VARIANT, VARIANTS[1:])]
)
def test_case(sanitized, case, variant):
    result = run(sanitized, case, str(VARIANTS.index(variant)))
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("compiler", ["gcc -O2", "gcc -Os", "clang-16 -O3"])
def test_secrets_reach_no_branch_or_address_and_leave_no_trace(tmp_path, compiler, full):
    if compiler == "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    name, level = compiler.split()
    flags = (level, "-gdwarf-4", "-pthread", "-D_POSIX_C_SOURCE=200809L", "-Wl,-z,now")
    program = build(tmp_path, name, [HERE / "secrecy.c"], *flags, "-include", HERE / "declassify.h")

    valgrind = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes", program)
    for variant in map(str, range(len(VARIANTS))):
        checked = run(*valgrind, "constant_time", variant)
        assert checked.returncode == 0, checked.stderr
        traced = run(program, "the_stack_keeps_no_secret", variant)
        assert traced.returncode == 0, traced.stderr
    online = run(*valgrind, "constant_time_online")
    assert online.returncode == 0, online.stderr
    assert run(*valgrind, "planted_leak").returncode == 99


@pytest.mark.parametrize(
    "target", ["cortex-a9 -O2 -mfpu=neon -mfloat-abi=hard", "cortex-m4 -Os", "cortex-m3 -O0"]
)
def test_arm_code_has_no_divide_no_heap_and_no_warning(tmp_path, target):
    core, *options = target.split()
    strict = ("-Wpedantic", "-Wconversion", "-Wshadow", "-Wvla", "-Wcast-qual")
    command = ["arm-none-eabi-gcc", *FLAGS, *strict, f"-mcpu={core}", *options, "-S", *LIBRARY]
    subprocess.run(command, check=True, cwd=tmp_path)
    code = {path.stem: path.read_text() for path in tmp_path.glob("*.s")}
    assert len(code) == len(LIBRARY)

    divide = re.compile(r"\t[su]div|__aeabi_u?[il]div")
    # The sponge divides a public length by its rate, and Keccak's loops divide their counters.
    assert {name for name, text in code.items() if divide.search(text)} - {"keccak"} == {"sponge"}
    called = {name for text in code.values() for name in re.findall(r"\tbl?\t([a-z]\w+)", text)}
    defined = {name for text in code.values() for name in re.findall(r"^(\w+)[\w.]*:", text, re.M)}
    outside = {name for name in called - defined if not name.startswith("zq_")}
    assert outside <= {"memcpy", "memset"}
