"""Sign and verify a file on the virtual Zynq, and set software against the logic."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table

ROOT = Path(__file__).resolve().parents[1]
ZQSIG = Path(sys.executable).with_name("zqsig")
RUNS = 100

console = Console(highlight=False, markup=False)


def zqsig(folder: Path, command: str, *, expect: int = 0, capture: bool = False) -> str:
    console.print(f"$ zqsig {command}", style="cyan", soft_wrap=True)
    stdout = subprocess.PIPE if capture else None
    result = subprocess.run([ZQSIG, *command.split()], cwd=folder, stdout=stdout, text=True)
    if result.returncode != expect:
        sys.exit(f"The demo failed: that command exited with {result.returncode}, not {expect}.")
    return result.stdout


def step(title: str) -> None:
    console.print(f"\n{title}", style="bold")


def sign_and_verify(folder: Path) -> None:
    step("Make a key on the virtual Zynq. Its first use builds it, which takes a while.")
    zqsig(folder, "keygen --on sim-zynq --scheme ml-dsa-44 -o key.pem")
    zqsig(folder, "pubkey key.pem -o pub.pem")

    step("Sign a file there, and verify it there and on this machine.")
    original = (ROOT / "LICENSE").read_bytes()
    (folder / "LICENSE").write_bytes(original)
    zqsig(folder, "sign --on sim-zynq -k key.pem LICENSE")
    zqsig(folder, "verify --on sim-zynq -k pub.pem LICENSE")
    zqsig(folder, "verify -k pub.pem LICENSE")

    step("Change one bit of the file: it must be refused.")
    (folder / "changed").write_bytes(bytes([original[0] ^ 1]) + original[1:])
    zqsig(folder, "verify --on sim-zynq -k pub.pem changed --sig LICENSE.sig", expect=1)


def compare(folder: Path, runs: int) -> None:
    def microseconds(accel: str) -> dict[str, float]:
        command = f"bench --on sim-zynq --scheme ml-dsa-44 --accel {accel} --runs {runs} --json"
        records = json.loads(zqsig(folder, command, capture=True))
        return {record["op"]: record["value"] for record in records if record["metric"] == "us"}

    step("Time the tuned software on the Cortex-A9 alone, then with the logic.")
    software, logic = microseconds("none"), microseconds("full")
    table = Table("ML-DSA-44", "Software, us", "Accelerated, us", "Gain")
    for column in table.columns[1:]:
        column.justify = "right"
    for op, time in software.items():
        table.add_row(op, f"{time:,.0f}", f"{logic[op]:,.0f}", f"{time / logic[op]:.1f}x")
    console.print(table)
    console.print("These times are estimated from a simulation. Nothing has run on a board.")


def main() -> None:
    folder = ROOT / "build" / "demo"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sign_and_verify(folder)
    compare(folder, RUNS)
    console.print("The files are in build/demo, and the tool is .venv/bin/zqsig.")


if __name__ == "__main__":
    main()
