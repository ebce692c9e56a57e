"""Builds the virtual boards ahead of their first use: python -m zqsig.sim [OVERLAY...]"""

import sys

from zqsig.errors import DeviceError
from zqsig.settings import OVERLAYS
from zqsig.sim import emulator
from zqsig.sim.cores import CORES
from zqsig.sim.firmware import build_firmware
from zqsig.sim.zynq import build_board

try:
    for core in CORES.values():
        print(build_firmware(core=core, with_broken=True))
    print(emulator.build("stm32"))
    for overlay in sys.argv[1:] or OVERLAYS:
        print(build_board(overlay))
except DeviceError as error:
    print(f"zqsig: {error}", file=sys.stderr)
    sys.exit(3)
