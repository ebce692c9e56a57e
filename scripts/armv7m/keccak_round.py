"""One round of Keccak-f on 32-bit words, in an order that needs few loads.

A lane is a word of even bits (half 0) and a word of odd bits (half 1), so that rho turns each
word on its own. A round has 202 logical instructions, 50 loads and 50 stores however it is
written; a `Plan` settles the rest. Run this module to search for a better one.

Values are named by a letter and then x, y and half: `a` is the state and `n` the next, `p` a
second load of `a`, `c` a column's parity, `d` theta's term, `b` chi's input and `k` iota's
constant. `s` is the part of a parity that was summed while the last round's words were still in
registers, and `t` the same for the next round.
"""

import math
import random
from dataclasses import dataclass, replace
from itertools import product

from scripts.armv7m.allocation import Step, colour, cycles, schedule
from scripts.armv7m.listing import REGISTERS
from scripts.tables.keccak import keccak_rotations

FREE = REGISTERS[1:]  # r0 points to the state
RHO = keccak_rotations()
COLUMNS = tuple(product(range(5), range(2)))


@dataclass(frozen=True)
class Plan:
    rows: tuple[tuple[int, int], ...]  # the order of chi's half rows, as (y, half)
    theta_starts: tuple[int, ...]  # the x at which each of them starts theta,
    chi_starts: tuple[int, ...]  # and chi
    summed: tuple[int, ...]  # bit x: that word goes into its parity as soon as it is made
    kept: int  # bit x: the first half row takes that word from the load for its parity
    columns: tuple[tuple[int, int], ...]  # the order of the parities, as (x, half)

    def summed_rows(self, x: int, half: int) -> list[int]:
        chosen = zip(self.rows, self.summed, strict=True)
        return [y for (y, its_half), mask in chosen if its_half == half and mask >> x & 1]


PLAN = Plan(
    rows=((0, 0), (3, 0), (4, 0), (2, 0), (1, 0), (2, 1), (4, 1), (1, 1), (3, 1), (0, 1)),
    theta_starts=(1, 1, 1, 2, 3, 1, 0, 2, 4, 0),
    chi_starts=(0, 1, 0, 0, 3, 2, 4, 0, 4, 3),
    summed=(30, 7, 7, 7, 1, 1, 31, 23, 30, 31),
    kept=23,
    columns=((4, 1), (2, 0), (0, 1), (1, 0), (3, 1), (3, 0), (0, 0), (4, 0), (2, 1), (1, 1)),
)


def source(x: int, y: int, half: int) -> tuple[int, int, int, int]:
    """The x, y and half of the word that rho and pi bring here, and how far left it turns."""
    from_x, from_y = (x + 3 * y) % 5, x
    turn, odd = divmod(RHO[from_x + 5 * from_y], 2)
    return from_x, from_y, half ^ odd, turn + (odd and half == 0)


def _parities(plan: Plan) -> list[Step]:
    kept = {source(x, *plan.rows[0])[:3] for x in range(5) if plan.kept >> x & 1}
    waiting = {
        f"d{x}{half}": (f"c{(x - 1) % 5}{half}", f"c{(x + 1) % 5}{1 - half}") for x, half in COLUMNS
    }
    steps: list[Step] = []
    ready = set()
    for x, half in plan.columns:
        summed = plan.summed_rows(x, half)
        terms = [f"s{x}{half}"] if summed else []
        terms += (
            f"{'a' if (x, y, half) in kept else 'p'}{x}{y}{half}"
            for y in range(5)
            if y not in summed
        )
        total = terms[0]
        for term in terms[1:]:
            result = f"c{x}{half}" + ("" if term == terms[-1] else f".{term}")
            steps.append(Step("parity", result, (total, term)))
            total = result
        ready.add(f"c{x}{half}")
        for name in [name for name, operands in waiting.items() if ready.issuperset(operands)]:
            steps.append(Step("effect", name, waiting.pop(name)))
    return steps


def _rows(plan: Plan) -> tuple[list[Step], dict[str, str]]:
    steps = []
    sums: dict[str, str] = {}
    for index, (y, half) in enumerate(plan.rows):
        b = [f"b{x % 5}{y}{half}" for x in range(7)]
        for i in range(5):
            x = (plan.theta_starts[index] + i) % 5
            from_x, from_y, from_half, _ = source(x, y, half)
            steps.append(
                Step("theta", b[x], (f"d{from_x}{from_half}", f"a{from_x}{from_y}{from_half}"))
            )
        for i in range(5):
            x = (plan.chi_starts[index] + i) % 5
            word, column = f"n{x}{y}{half}", f"s{x}{half}"
            steps.append(Step("bic", f"{word}.and", (b[x + 2], b[x + 1])))
            if x == y == 0:
                steps.append(Step("eor", f"{word}.chi", (b[x], f"{word}.and")))
                steps.append(Step("iota", word, (f"{word}.chi", f"k{half}")))
            else:
                steps.append(Step("eor", word, (b[x], f"{word}.and")))
            steps.append(Step("str", None, (word,)))
            if plan.summed[index] >> x & 1:
                if column in sums:
                    steps.append(Step("parity", f"t{x}{half}.{word}", (sums[column], word)))
                    word = f"t{x}{half}.{word}"
                sums[column] = word
    return steps, sums


@dataclass(frozen=True)
class Round:
    steps: list[Step]
    registers: list[list[str]]
    carried: dict[str, str]  # the register of each `s`, before the round and after it


def build(plan: Plan) -> Round:
    """Raises ValueError for a plan that does not fit."""
    if any(len(plan.summed_rows(*column)) == 5 for column in COLUMNS):
        raise ValueError("a parity needs a last step")
    rows, sums = _rows(plan)
    last = Step("carry", None, tuple(sums.values()))
    steps = schedule([*_parities(plan), *rows, last], sums.keys(), len(FREE))
    carried = dict(zip(sorted(sums), FREE, strict=False))
    registers = colour(steps, carried, {sums[name]: carried[name] for name in sums}, FREE)
    return Round(steps[:-1], registers[:-1], carried)


def _neighbour(plan: Plan, chance: random.Random) -> Plan:
    here, there = chance.sample(range(10), 2)

    def put(values: tuple[int, ...], value: int) -> tuple[int, ...]:
        return (*values[:here], value, *values[here + 1 :])

    def reorder(pairs: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
        moved = list(pairs)
        if chance.random() < 0.5:
            moved.insert(there, moved.pop(here))
        else:
            moved[here:there] = moved[here:there][::-1]
        return tuple(moved)

    bit = 1 << chance.randrange(5)
    match chance.randrange(8):
        case 0:
            return replace(plan, rows=reorder(plan.rows))
        case 1:
            return replace(plan, columns=reorder(plan.columns))
        case 2:
            return replace(plan, theta_starts=put(plan.theta_starts, chance.randrange(5)))
        case 3:
            return replace(plan, chi_starts=put(plan.chi_starts, chance.randrange(5)))
        case 4:
            return replace(plan, kept=plan.kept ^ bit)
        case _:
            return replace(plan, summed=put(plan.summed, plan.summed[here] ^ bit))


def search(plan: Plan, tries: int) -> None:
    """Simulated annealing. Prints each plan that is the best so far."""
    chance = random.Random()
    best = cost = math.inf
    for attempt in range(tries):
        candidate = _neighbour(plan, chance)
        try:
            its_cost = cycles(build(candidate).steps)
        except ValueError:
            continue
        if its_cost <= cost + chance.expovariate(1) * 0.6 * (1 - attempt / tries):
            plan, cost = candidate, its_cost
        if cost < best:
            best = cost
            print(best, plan, flush=True)


if __name__ == "__main__":
    search(PLAN, 25_000)
