"""Builds and runs the library's C tests. The driver is replaced by mock_accel.c."""

import re
import subprocess
from pathlib import Path

import pytest

from scripts import tables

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
VARIANTS = ("0", "1", "2")  # as zqsig_mldsa_variant: default, portable, small


def cases_in(*paths):
    return [name for path in paths for name in re.findall(r"TEST\((\w+)\)", path.read_text())]


CASES = cases_in(*CASE_FILES)
IN_EVERY_VARIANT = [
    *cases_in(HERE / "mldsa_cases.c"),
    "a_verifier_bounds_z_exactly_and_wants_canonical_hints",
    "every_setting_gives_the_same_bytes_and_offloads_just_what_it_names",
    "a_failure_of_any_call_stops_the_work_and_reaches_the_caller",
    "a_dead_keccak_core_does_not_accept_a_zero_challenge",
    "a_stuck_keccak_core_ends_every_sampler_in_an_error",
    "a_key_prepared_under_any_setting_serves_every_other",
]


def build(folder, compiler, sources, *flags):
    program = folder / "tests"
    sources = [*LIBRARY, HERE / "harness.c", HERE / "host_main.c", HERE / "mock_accel.c", *sources]
    wrap = "-Wl,--wrap=zq_keccak_permute"
    subprocess.run([compiler, *FLAGS, *flags, *sources, wrap, "-o", program], check=True)
    return program


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def test_cases_under_address_and_undefined_behaviour_sanitizers(tmp_path, subtests):
    sanitizers = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    program = build(tmp_path, "gcc", CASE_FILES, "-O1", "-g", *sanitizers)
    assert len(CASES) >= 45
    again = [(case, variant) for case in IN_EVERY_VARIANT for variant in VARIANTS[1:]]
    for case, variant in [*((case, VARIANTS[0]) for case in CASES), *again]:
        with subtests.test(case, variant=variant):
            result = run(program, case, variant)
            assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("compiler", ["gcc -O2", "gcc -Os", "clang-16 -O3"])
def test_secrets_reach_no_branch_or_address_and_leave_no_trace(tmp_path, compiler, full):
    if compiler == "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    name, level = compiler.split()
    flags = (level, "-gdwarf-4", "-pthread", "-D_POSIX_C_SOURCE=200809L", "-Wl,-z,now")
    program = build(tmp_path, name, [HERE / "secrecy.c"], *flags, "-include", HERE / "declassify.h")

    valgrind = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes", program)
    for variant in VARIANTS:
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


def test_the_tables_are_not_stale():
    assert tables.main(["--check"]) == 0


def test_a_stale_table_is_noticed_and_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "CRYPTO", tmp_path)
    for path in tables.generated():
        path.parent.mkdir(exist_ok=True)
        path.write_text("edited")
    assert tables.main(["--check"]) == 1
    assert tables.main([]) == 0
    assert tables.main(["--check"]) == 0
