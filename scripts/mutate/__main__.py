"""Plant each fault of the catalogue in a copy of the sources, and require a test to fail."""

import argparse
import fcntl
import os
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scripts.mutate import entries, trial
from scripts.mutate.entries import ROOT, Mutant, Tests
from scripts.mutate.scratch import BuildError, Scratch
from scripts.mutate.trial import Outcome

_VERDICTS = {
    Outcome.FAILED: "killed",
    Outcome.PASSED: "SURVIVED",
    Outcome.HUNG: "HUNG",
    Outcome.ERROR: "ERROR",
}
_FIRST_BUILD_SECONDS = 3600


def _processor_seconds() -> float:
    return sum(os.times()[:4])


def _try(scratch: Scratch, mutant: Mutant, seconds: int, log: Path) -> Outcome:
    with scratch.mutated(mutant.edits):
        try:
            if mutant.tests.hosted:
                scratch.build_package()
        except BuildError as error:
            log.write_text(str(error))
            return Outcome.ERROR
        return trial.run(scratch, mutant.tests.ids, seconds, log)


def hunt(scratch: Scratch, mutants: Sequence[Mutant], seconds: int) -> Counter[str]:
    """Prints a line for each mutant, and counts the verdicts."""
    logs = scratch.folder / "logs"
    shutil.rmtree(logs, ignore_errors=True)
    logs.mkdir()
    unsound: dict[Tests, Path | None] = {}
    counts: Counter[str] = Counter()
    for number, mutant in enumerate(mutants):
        if mutant.tests not in unsound:
            log = logs / f"{number}-unmutated.txt"
            outcome = trial.run(scratch, mutant.tests.ids, _FIRST_BUILD_SECONDS, log)
            unsound[mutant.tests] = None if outcome == Outcome.PASSED else log
        log = unsound[mutant.tests] or logs / f"{number}.txt"
        before = _processor_seconds()
        outcome = Outcome.ERROR if unsound[mutant.tests] else _try(scratch, mutant, seconds, log)
        counts[_VERDICTS[outcome]] += 1
        where = "" if outcome == Outcome.FAILED else f"  ({log})"
        spent = _processor_seconds() - before
        print(f"{_VERDICTS[outcome]:8}{spent:5.1f} s  {mutant.name}{where}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.mutate", description=__doc__)
    parser.add_argument("words", nargs="*", help="only mutants with one of these in their name")
    parser.add_argument("--list", action="store_true", help="name them, and run nothing")
    parser.add_argument("--timeout", type=int, default=300, help="seconds that make a hang")
    options = parser.parse_args()

    catalogue = entries.read()

    def is_chosen(name: str) -> bool:
        return any(word in name for word in options.words or [""])

    mutants = [each for each in catalogue.mutants if is_chosen(each.name)]
    if not mutants:
        parser.error("no mutant has such a name")
    spared = [name for name, _ in catalogue.spared if is_chosen(name)]
    print("".join(f"{'spared':17}{name}\n" for name in spared), end="")
    if options.list:
        print("\n".join(mutant.name for mutant in mutants))
        return 0

    scratch = Scratch(ROOT, ROOT / "build" / "mutate")
    scratch.tree.mkdir(parents=True, exist_ok=True)
    with (scratch.folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        scratch.update()
        if (headers := ROOT / "build" / "xilinx").exists():
            shutil.copytree(headers, scratch.tree / "build" / "xilinx", dirs_exist_ok=True)
        scratch.build_package()
        trial.preload()
        counts = hunt(scratch, mutants, options.timeout)
    summary = ", ".join(f"{counts[verdict]} {verdict.lower()}" for verdict in _VERDICTS.values())
    print(f"{summary}; {len(spared)} spared; {_processor_seconds():.0f} s of processor time")
    return int(counts["killed"] != len(mutants))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (entries.CatalogueError, BuildError) as error:
        sys.exit(str(error))
