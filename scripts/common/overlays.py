"""The overlays and their parameters, from overlay/overlays.toml."""

import sys

from scripts.common.paths import ROOT

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_PATH = ROOT / "overlay/overlays.toml"

OVERLAYS: dict[str, dict[str, int]] = {
    name: {key: value for key, value in table.items() if key != "kernels"}
    for name, table in tomllib.loads(_PATH.read_text()).items()
    if name != "extra"  # the kernels that are in no overlay
}
