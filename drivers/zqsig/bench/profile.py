"""Where an operation's cycles or instructions go, function by function."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from zqsig.bench.figures import Costs, Record, Series

_OWN, _CALLS = "own:", "calls:"


def function_costs(profiles: Iterable[Mapping[str, tuple[int, int]]]) -> Costs:
    """The profiles of one operation's calls, in the form that a Series keeps."""
    sums: Counter[str] = Counter()
    for profile in profiles:
        for function, (own, calls) in profile.items():
            sums.update({_OWN + function: own, _CALLS + function: calls})
    return dict(sums)


def profile_records(series: Series) -> list[Record]:
    """Each function is fitted as the whole is, so their values add up to the operation's."""
    keys = {key for costs in series.costs for key in costs if key.startswith((_OWN, _CALLS))}
    series = replace(series, costs=[dict.fromkeys(keys, 0.0) | costs for costs in series.costs])
    modelled = "cpu_cycles" in series.costs[0]
    whole = "cpu_cycles" if modelled else "cpu_instructions"
    own = {key.removeprefix(_OWN): series.value(key) for key in keys if key.startswith(_OWN)}
    return [
        {
            "metric": "profile",
            "function": function,
            "of": whole,
            "value": round(value, 2),
            "share": round(value / series.value(whole), 4),
            "calls": round(series.value(_CALLS + function), 2),
            "basis": "modelled" if modelled else "simulated",
        }
        for function, value in sorted(own.items(), key=lambda item: (-item[1], item[0]))
    ]
