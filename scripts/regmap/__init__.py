"""Turns overlay/zqsig.rdl and overlay/overlays.toml into packages, a header and a manual."""

import json
from pathlib import Path

from scripts.common.overlays import OVERLAYS
from scripts.regmap import c_header, json_file, manual, model, systemverilog

ROOT = Path(__file__).resolve().parents[2]


def outputs() -> dict[str, str]:
    """The text of every generated file, by its path from the project's root."""
    description = model.read(ROOT / "overlay/zqsig.rdl")
    files = {
        "overlay/generated/zqsig_pkg.sv": systemverilog.package(description),
        "overlay/generated/zqsig_regs.h": c_header.header(description),
        "drivers/zqsig/overlay/description.json": json_file.document(description),
        "drivers/zqsig/overlays.json": json.dumps(OVERLAYS, indent=2) + "\n",
        "docs/commands.md": manual.page(description),
    }
    for name, parameters in OVERLAYS.items():
        path = f"overlay/generated/{name}/zqsig_config_pkg.sv"
        files[path] = systemverilog.config_package(name, parameters)
    return files
