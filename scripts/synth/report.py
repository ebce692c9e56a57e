"""A netlist's figures, for the whole and by unit, and its worst paths and nets."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from scripts.synth import cells
from scripts.synth.netlist import Endpoint, Net, Netlist
from scripts.synth.recipe import LEVELS

Figures = dict[str, float]
WIDE = 500  # loads: more than a LUT should drive
_OWN = "(top)"
_SHOWN = 4  # paths, and nets, of each unit
_GENERATE_BLOCK = re.compile(r"g_\w+|genblk\d+")


def unit_of(signal: str, depth: int) -> str:
    """The first `depth` instances of a signal's path. Generate blocks are not counted."""
    scopes = signal.split(".")[:-1]
    instances = [n for n, scope in enumerate(scopes) if not _GENERATE_BLOCK.match(scope)][:depth]
    return ".".join(scopes[: instances[-1] + 1]) if instances else _OWN


def figures_by(netlist: Netlist, group: Callable[[str], str | None]) -> dict[str, Figures]:
    """A cell, a path's end and a net each count in the group of the register that they serve."""
    groups = {owner: group(owner) for owner in {item.owner for item in netlist.cells}}
    kinds: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for cell in netlist.cells:
        kinds[groups[cell.owner]][cell.kind] += 1
    groups |= {end.owner: group(end.owner) for end in netlist.endpoints if end.pin == "output"}
    levels = {groups[end.owner]: end.levels for end in reversed(netlist.endpoints)}
    loads = {groups[net.owner]: net.loads for net in reversed(netlist.nets) if net.is_logic}
    return {
        name: cells.area(kinds[name])
        | {"lut_levels": levels.get(name, 0), "logic_fanout": loads.get(name, 0)}
        for name in sorted(filter(None, kinds))
    }


def figures(netlist: Netlist) -> Figures:
    return figures_by(netlist, lambda _: _OWN)[_OWN]


def lines(netlist: Netlist, depth: int) -> Iterator[str]:
    deep: defaultdict[str, list[Endpoint]] = defaultdict(list)
    for end in netlist.endpoints:
        if end.levels > LEVELS:
            deep[unit_of(end.owner, depth)].append(end)

    yield from _table(netlist, depth, {unit: len(ends) for unit, ends in deep.items()})
    kinds = Counter(cell.kind for cell in netlist.cells)
    yield "\ncells: " + ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
    depths = Counter(end.levels for end in netlist.endpoints)
    yield "endpoints by LUTs in series: " + ", ".join(f"{n}: {depths[n]}" for n in sorted(depths))

    yield f"\nPaths of more than {LEVELS} LUTs:" if deep else "\nThe deepest paths:"
    deepest = [end for end in netlist.endpoints if end.levels == netlist.endpoints[0].levels]
    for unit, ends in (deep or {"the whole": deepest}).items():
        yield f"{unit}: {len(ends)} endpoints"
        yield from _paths(netlist, ends)

    wide: defaultdict[str, list[Net]] = defaultdict(list)
    logic = [net for net in netlist.nets if net.is_logic]
    for net in logic:
        if net.loads > WIDE:
            wide[unit_of(net.owner, depth)].append(net)
    yield f"\nNets of more than {WIDE} loads on a LUT:" if wide else "\nThe widest nets on a LUT:"
    for unit, nets in (wide or {"the whole": logic[:_SHOWN]}).items():
        yield f"{unit}: {len(nets)} nets"
        for net in nets[:_SHOWN]:
            name, start = netlist.name(net.bit) or "a net", netlist.path(net.bit)[0]
            yield f"  {net.loads:5} {name}, from {start} towards {net.owner}"
    yield "\nThe widest nets on a register:"
    for net in [net for net in netlist.nets if not net.is_logic][:_SHOWN]:
        yield f"  {net.loads:5} {net.owner}"


def _table(netlist: Netlist, depth: int, too_deep: dict[str, int]) -> Iterator[str]:
    rows = figures_by(netlist, lambda owner: unit_of(owner, depth)) | {"total": figures(netlist)}
    too_deep = too_deep | {"total": sum(too_deep.values())}
    width = max(map(len, rows))
    headings = [*rows["total"], f"ends over {LEVELS}"]
    yield " " * width + "".join(f"{heading:>13}" for heading in headings)
    for unit, row in rows.items():
        values = [*row.values(), too_deep.get(unit, 0)]
        yield unit.ljust(width) + "".join(f"{value:13g}" for value in values)


def _paths(netlist: Netlist, ends: list[Endpoint]) -> Iterator[str]:
    """The deepest path from each register at which some start."""
    paths = {bit: netlist.path(bit) for bit in {end.bit for end in ends}}
    counts = Counter(paths[end.bit][0] for end in ends)
    worst = {paths[end.bit][0]: end for end in reversed(ends)}
    for start in list(counts)[:_SHOWN]:
        end = worst[start]
        yield f"  {end.levels} LUTs: {start} -> {end.owner} ({end.pin}); {counts[start]} from there"
        yield "      " + " ".join(paths[end.bit][1])
    if len(counts) > _SHOWN:
        yield "  also from " + ", ".join(list(counts)[_SHOWN : 4 * _SHOWN])
