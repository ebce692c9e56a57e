"""Random keys and messages, in the logic and in portable C: too many for every test run."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.logic import cases

BATCH = 100


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--overlay", default="fast")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    program = cases.build(options.overlay)

    def run_batch(first):
        count = min(BATCH, options.count - first)
        result = cases.run(program, cases.COMPARISON, ZQ_FIRST=str(first), ZQ_COUNT=str(count))
        agreed = result.returncode == 0 and result.stdout.endswith(f"{count} agreed\n")
        print(f"from {first}:\n{result.stdout}{result.stderr}", end="", flush=True)
        return count if agreed else 0

    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(run_batch, range(0, options.count, BATCH)))
    print(f"{passed} passed, {options.count - passed} failed")
    return int(passed != options.count)


if __name__ == "__main__":
    sys.exit(main())
