"""Builds the simulators' programs, which are the only things that link Unicorn."""

import importlib.util
from collections.abc import Sequence
from pathlib import Path

from zqsig.errors import DeviceError
from zqsig.sim import model, toolchain
from zqsig.sim.toolchain import Compilation


def build(folder: str, more: Sequence[Compilation] = (), archives: Sequence[Path] = ()) -> Path:
    """The program whose own sources are in that folder of drivers/sim."""
    package = importlib.util.find_spec("unicorn")  # found, never imported
    if package is None or package.origin is None:
        raise DeviceError("the simulator needs Unicorn: install zqsig with its extra, [sim]")
    unicorn = Path(package.origin).parent
    root = model.simulator_root()
    sources = [*sorted(root.glob("arm/*.cpp")), *sorted(root.glob(f"{folder}/*.cpp"))]
    own = Compilation("g++", model.CXX_FLAGS, [root, unicorn / "include"], sources)
    # Linked statically, so that the program outlives the environment that built it. The headers
    # carry Unicorn's version into the cache's key.
    linked = [*archives, unicorn / "lib" / "libunicorn.a"]
    options = [*map(str, linked), "-pthread", "-latomic", "-s"]
    return toolchain.link(f"sim-{folder}", "g++", [own, *more], options)
