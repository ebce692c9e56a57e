"""Reads ps-firmware/boards/chips.toml, whose comments explain each field."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scripts.common.paths import ROOT
from scripts.common.toml import read_toml

SOURCE = "ps-firmware/boards/chips.toml"
KIB = 1024


class Core(NamedTuple):
    name: str
    flags: str
    freertos_port: str
    freertos_sources: list[str]


class Region(NamedTuple):
    access: str
    address: int
    kib: int


class Store(NamedTuple):
    address: int
    sector_kib: int


@dataclass(frozen=True)
class Chip:
    name: str
    core: Core
    board: str
    linker_script: str
    mhz: int
    store: Store
    memory: dict[str, Region | str]
    constants: dict[str, int] = field(default_factory=dict)
    qemu: str | None = None
    virtual_board: str | None = None

    def __post_init__(self) -> None:
        for name, region in self.regions.items():
            end = region.address + region.kib * KIB
            if region.address < self.store.address + self.store_bytes and self.store.address < end:
                raise ValueError(f"{self.name}: {name} covers the vault, whose keys it would erase")

    @property
    def regions(self) -> dict[str, Region]:
        return {name: each for name, each in self.memory.items() if isinstance(each, Region)}

    @property
    def store_bytes(self) -> int:
        return 2 * self.store.sector_kib * KIB


@dataclass(frozen=True)
class Table:
    compiler: str
    compile_flags: str
    link_flags: str
    chips: list[Chip]


def read() -> Table:
    rows = read_toml(ROOT / SOURCE)
    cores = {name: Core(name, **row) for name, row in rows.pop("cores").items()}

    def chip(name: str, core: str, store: Any, memory: Any, **rest: Any) -> Chip:
        regions = {key: it if isinstance(it, str) else Region(*it) for key, it in memory.items()}
        return Chip(name, cores[core], store=Store(**store), memory=regions, **rest)

    return Table(chips=[chip(name, **row) for name, row in rows.pop("chips").items()], **rows)
