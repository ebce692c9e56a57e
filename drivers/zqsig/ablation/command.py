"""What `zqsig bench --ablation` does once its options are read."""

import json
from pathlib import Path

from zqsig.ablation import console, report
from zqsig.ablation.estimates import CARRIED, Estimates
from zqsig.ablation.plan import BOARDS, DEFAULT_SCHEMES, Plan
from zqsig.errors import warn
from zqsig.schemes import scheme_named
from zqsig.streams import printable


def ablate(
    plan: Plan, scheme: str | None, folder: Path, estimates: Path | None, as_json: bool
) -> None:
    if estimates is not None and plan.on not in BOARDS:
        raise ValueError(f"--estimates does not apply to {plan.on}, only to {', '.join(BOARDS)}")
    schemes = [scheme_named(name) for name in (DEFAULT_SCHEMES if scheme is None else [scheme])]
    if scheme is None and plan.overlay is not None:
        schemes = [each for each in schemes if plan.overlay in each.overlays]
    trials = [trial for each in schemes for trial in plan.trials(each)]
    for each in schemes:
        warn(each.notice)
    beside = Estimates(estimates or CARRIED) if plan.on in BOARDS else None
    result = report.run(trials, folder, beside)
    if as_json:
        print(json.dumps(result.records(), indent=2))
    else:
        console.show(result)
        print(printable(f"The report is {folder / report.PAGE}"))
