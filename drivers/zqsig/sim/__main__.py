"""Builds the virtual boards ahead of their first use: python -m zqsig.sim [OVERLAY...]"""

import sys

from zqsig.errors import DeviceError
from zqsig.settings import OVERLAYS
from zqsig.toolchain import emulator
from zqsig.toolchain.cores import CORES
from zqsig.toolchain.firmware import build_firmware

try:
    for core in CORES.values():
        print(build_firmware(core=core, with_broken=True))
    print(emulator.build("stm32"))
    for overlay in sys.argv[1:] or OVERLAYS:
        print(emulator.build_zynq(overlay))
except DeviceError as error:
    print(f"zqsig: {error}", file=sys.stderr)
    sys.exit(3)
