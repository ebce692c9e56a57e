"""Where the sources of the firmware, the logic and the simulator are."""

from pathlib import Path


def source_root() -> Path:
    """The folder that holds ps-firmware/, overlay/ and drivers/{accel,sim}/. Treat it as read-only.

    A wheel carries a copy inside the package; an editable install uses its checkout.
    """
    package = Path(__file__).resolve().parents[1]
    carried = package / "_carried"
    return carried if carried.is_dir() else package.parents[1]
