"""python -m scripts.leaks m4|m3|a9 SCHEME/VARIANT... [--trials N] [--secrets N] [--marks]"""

import argparse
import fnmatch
import sys

from scripts.leaks.cases import CASES
from scripts.leaks.check import Subject
from zqsig.errors import DeviceError
from zqsig.toolchain.cores import CORES


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.leaks")
    parser.add_argument("core", choices=list(CORES))
    parser.add_argument("patterns", nargs="+", metavar="CASE", help="ml-dsa-44/small, 'bliss-i/*'")
    parser.add_argument("--trials", type=int, default=1, help="paths to follow")
    parser.add_argument("--secrets", type=int, default=3, help="secrets on each path")
    parser.add_argument("--marks", action="store_true", help="list what was declassified")
    asked = parser.parse_args()
    matches = [fnmatch.filter(CASES, pattern) for pattern in asked.patterns]
    if not all(matches):
        parser.error(f"the cases are: {' '.join(CASES)}")
    if asked.trials < 1 or asked.secrets < 2:
        parser.error("a comparison needs a trial and two secrets")

    subject, leaked = Subject.library(asked.core), False
    for name in (name for names in matches for name in names):
        for trial in range(asked.trials):
            found = subject.check(CASES[name].given(trial, asked.secrets))
            verdict = "LEAKS" if found.leaks else "no difference"
            print(f"{name}, trial {trial}: {verdict} in {found.compared:,} events", flush=True)
            for through, place in found.leaks:
                print(f"  {through} in {place}")
            for place, count in found.declassified.items() if asked.marks else ():
                print(f"  declassified {count:,} bytes in {place}")
            leaked |= bool(found.leaks)
    return int(leaked)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DeviceError as error:
        print(error, file=sys.stderr)
        sys.exit(3)
