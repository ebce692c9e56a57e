"""The overlays and their parameters, from overlay/overlays.toml."""

import sys
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_PATH = Path(__file__).resolve().parents[1] / "overlay/overlays.toml"

OVERLAYS: dict[str, dict[str, int]] = {
    name: {key: value for key, value in table.items() if key != "kernels"}
    for name, table in tomllib.loads(_PATH.read_text()).items()
    if name != "extra"  # the kernels that are in no overlay
}
