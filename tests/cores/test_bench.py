"""`zqsig bench` on the Cortex-M boards, and --profile."""

import json

import pytest

from zqsig.cli import main

OPERATIONS = ("keygen", "sign", "verify")
COMMAND = "bench --scheme ml-dsa-44 --runs 2"


@pytest.fixture
def bench(capfd):
    def run(options):
        assert main([*COMMAND.split(), *options.split(), "--json"]) == 0
        return json.loads(capfd.readouterr().out)

    return run


def by_key(records):
    return {(record["op"], record["metric"]): record for record in records}


def test_each_figure_has_its_basis_and_repeats(bench):
    records = by_key(bench("--on sim-m4"))
    bases = {
        "cpu_cycles": "modelled",
        "cpu_instructions": "simulated",
        "ram_bytes": "simulated",
        "flash_bytes": "measured",
    }
    assert {key: record["basis"] for key, record in records.items()} == {
        (operation, metric): basis for operation in OPERATIONS for metric, basis in bases.items()
    } | {("sign", "check_cpu_cycles"): "modelled"}
    for operation in OPERATIONS:
        cycles, instructions, ram, flash = (records[operation, metric] for metric in bases)
        assert 1 < cycles["value"] / instructions["value"] < 1.5
        assert ram["value"] == ram["stack_bytes"] + ram["static_bytes"]
        assert min(ram["stack_bytes"], ram["static_bytes"], flash["value"]) > 200
    assert records["sign", "ram_bytes"]["static_bytes"] > 4 * 4 * 256 * 3  # the matrix
    assert records["verify", "flash_bytes"]["value"] < records["sign", "flash_bytes"]["value"]
    assert by_key(bench("--on sim-m4")) == records


@pytest.mark.parametrize(
    ("options", "whole"),
    [("--on sim-m4", "cpu_cycles"), ("--on sim-zynq", "cpu_instructions")],
)
def test_a_profile_adds_up_to_its_operation(bench, options, whole):
    records = bench(f"{options} --profile")
    for operation in OPERATIONS:
        rows = [row for row in records if (row["op"], row["metric"]) == (operation, "profile")]
        total = by_key(records)[operation, whole]["value"]
        assert sum(row["value"] for row in rows) == pytest.approx(total, abs=1)
        assert {row["of"] for row in rows} == {whole}
        assert {row["function"]: row["calls"] for row in rows}[f"zqsig_mldsa_{operation}"] == 1


def test_the_tables_for_people(capfd):
    assert main([*COMMAND.split(), "--on", "sim-m4", "--profile"]) == 0
    shown = capfd.readouterr().out
    for words in ("modelled", "verify: function", "keccak", "Nothing here ran on a board"):
        assert words in shown


@pytest.mark.parametrize("command", [COMMAND, "bench --area"])
def test_a_profile_needs_a_simulated_cpu(capfd, command):
    assert main([*command.split(), "--profile"]) == 2
    assert "--profile does not apply" in capfd.readouterr().err
