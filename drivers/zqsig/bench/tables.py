"""Records as tables for people."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from zqsig.bench.figures import TRUSTED_RUNS, Record
from zqsig.bench.workload import OPERATIONS
from zqsig.sim import facts


def print_speed(title: str, records: Sequence[Record]) -> None:
    console = Console(markup=False, highlight=False)
    by_key = {(record["op"], record["metric"]): record for record in records}
    signing = [record for record in records if record["op"] == "sign"]

    table = _table("metric", *OPERATIONS, "sign p99")
    table.add_column("basis")
    for record in signing:
        if "unit" not in record:
            values = [by_key[operation, record["metric"]]["value"] for operation in OPERATIONS]
            shown = [_number(record["metric"], value) for value in [*values, record.get("p99")]]
            table.add_row(record["metric"], *shown, record["basis"])
    console.print(
        f"{title}; runs: {signing[0]['runs']}", table, _signing_note(signing[0]), sep="\n"
    )

    if units := dict.fromkeys(record["unit"] for record in signing if "unit" in record):
        columns = [(operation, state) for operation in OPERATIONS for state in ("busy", "stall")]
        table = _table("unit", *(f"{operation}\n{state}" for operation, state in columns))
        for unit in units:
            cells = (by_key[op, f"{unit}_{state}_cycles"]["value"] for op, state in columns)
            table.add_row(unit, *(_number("cycles", value) for value in cells))
        console.print("\nLogic cycles of each unit (simulated)", table, sep="\n")

    if any("assumptions" in record for record in records):
        console.print("\nNothing here ran on a board. The virtual Zynq assumes:")
        for value, meaning in facts.assumptions().values():
            console.print(f"{value:>6} {meaning}")


def print_area(overlay: str, records: Sequence[Record]) -> None:
    metrics = list(dict.fromkeys(record["metric"] for record in records))
    values = {(record["op"], record["metric"]): record["value"] for record in records}
    table = _table("block", *metrics)
    for block in dict.fromkeys(record["op"] for record in records):
        table.add_row(block, *(_number(metric, values.get((block, metric))) for metric in metrics))
    Console(markup=False, highlight=False).print(
        f"The {overlay} overlay, synthesised with {records[0]['tool']} for the 7 series",
        table,
        "logic_ns leaves out the wires: it does not give a clock frequency.",
        sep="\n",
    )


def _table(first: str, *numeric: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in numeric:
        table.add_column(name, justify="right", overflow="fold")
    return table


def _number(metric: str, value: float | None) -> str:
    decimals = 2 if metric.endswith("_ns") else 1 if metric in ("us", "bram36") else 0
    return "" if value is None else f"{value:,.{decimals}f}"


def _signing_note(record: Record) -> str:
    attempts = record["attempts"]
    if len(attempts["seen"]) == 1:
        note = f"Signing is not fitted: every run took {attempts['mean']:g} attempts."
    else:
        note = (
            f"Signing is fitted, and read at {attempts['theory']} attempts; "
            f"these runs took {attempts['mean']} on average."
        )
    if record["provisional"]:
        note += f"\nWith fewer than {TRUSTED_RUNS} runs it is provisional."
    return note
