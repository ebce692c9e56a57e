"""The tables of requests and of chips refuse a row that would do harm."""

import pytest

from scripts.chips import table as chips
from scripts.common.paths import ROOT
from scripts.protocol import table as requests


@pytest.mark.parametrize(
    ("table", "old", "new", "words"),
    [
        (requests, "kind = 0x11", "kind = 0x10", "sign has the kind of keygen"),
        (requests, "kind = 0x11", "kind = 0x91", "a kind is below 0x80"),
        (requests, "kind = 0x11", 'kind = 0x11\nafter_lock = "no"', "after_lock is one of"),
        (requests, "kind = 0x11", "kind = 0x11\nafter_lock = true", "takes no secret"),
        (requests, "kind = 0x09", 'kind = 0x09\nafter_restart = "no"', "after_restart is one of"),
        (chips, "0x08000000, 768", "0x08000000, 769", "FLASH covers the vault"),
    ],
)
def test_a_bad_row_is_named(tmp_path, monkeypatch, table, old, new, words):
    changed = tmp_path / "table.toml"
    changed.write_text((ROOT / table.SOURCE).read_text().replace(old, new))
    monkeypatch.setattr(table, "SOURCE", changed)
    with pytest.raises(ValueError, match=words):
        table.read()
