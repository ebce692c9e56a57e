"""Run fuzz targets. Each keeps its corpus, its log and its findings in build/fuzz/NAME."""

import argparse
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.fuzz.targets import TARGETS
from tests.support.paths import ROOT

OPTIONS = ("-timeout=60", "-len_control=10", "-entropic_scale_per_exec_time=1")
VERDICT = re.compile(r"^(?:.*failed: |SUMMARY|\w+Error|.*Test unit written).*", re.M)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(seconds, command, environment, log):
    """Whether it found nothing, and its CPU time. libFuzzer's own limit counts idle time too."""
    spent = 0
    with (
        log.open("wb") as file,
        subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process,
    ):
        while process.poll() is None and (spent := cpu_seconds(process)) < seconds:
            time.sleep(0.2)
        process.send_signal(signal.SIGUSR1)  # to stop after the present input
    return process.returncode == 0, spent


def campaign(target, folder, seconds):
    environment = target.environment(folder)
    target.write_seeds(folder / "corpus")
    fuzzer = [*target.fuzzer(), *OPTIONS, "-print_final_stats=1", f"-artifact_prefix={folder}/"]
    fuzzer += [f"-max_len={target.longest_input}", folder / "corpus"]
    counter = [*target.counter(), folder / "corpus"]

    passed, spent = run_for(seconds, fuzzer, environment, folder / "log")
    log = (folder / "log").read_text(errors="replace")
    if not passed:
        print(*VERDICT.findall(log), sep="\n")
        print(f"{target.name}: FAILED after {spent:.0f} s of CPU; see {folder / 'log'}", flush=True)
        return False
    runs = int(re.findall(r"number_of_executed_units: (\d+)", log)[-1])
    with (folder / "coverage").open("wb") as file:
        subprocess.run(counter, env=environment, stdout=file, stderr=file, check=True)
    reached = target.coverage((folder / "coverage").read_text())
    print(f"{target.name}: {spent:.0f} s of CPU, {runs:,} runs, {reached}", flush=True)
    return True


def replay(target, folder, finding):
    command = [*target.fuzzer(), finding]
    return subprocess.run(command, env=target.environment(folder)).returncode == 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=["all", *TARGETS])
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time, for each target")
    parser.add_argument("--replay", type=Path, metavar="FINDING", help="run only this input")
    chosen = parser.parse_args()
    if chosen.seconds < 1:
        parser.error("--seconds must be positive")
    if chosen.replay and (chosen.target == "all" or not chosen.replay.is_file()):
        parser.error("--replay needs one target, and a file")
    run, argument = (replay, chosen.replay) if chosen.replay else (campaign, chosen.seconds)
    names = TARGETS if chosen.target == "all" else [chosen.target]
    passed = [run(TARGETS[name], ROOT / "build" / "fuzz" / name, argument) for name in names]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
