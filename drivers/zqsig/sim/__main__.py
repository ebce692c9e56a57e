"""Builds the virtual boards ahead of their first use: python -m zqsig.sim [OVERLAY...]"""

import sys

from zqsig.core.streams import complain, guarded_streams
from zqsig.errors import DeviceError
from zqsig.settings import OVERLAYS
from zqsig.toolchain import emulator
from zqsig.toolchain.cores import CORES
from zqsig.toolchain.firmware import EVERYTHING, build_firmware


@guarded_streams()
def main() -> int:
    try:
        for core in CORES.values():
            print(build_firmware(core=core, schemes=EVERYTHING), flush=True)
        print(emulator.build("stm32"), flush=True)
        for overlay in sys.argv[1:] or OVERLAYS:
            print(emulator.build_zynq(overlay), flush=True)
    except (DeviceError, ValueError) as error:
        complain(str(error))
        return 3 if isinstance(error, DeviceError) else 2
    return 0


sys.exit(main())
