"""Write the Cortex-M assembly. With --check, fail if a file is stale."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from scripts.armv7m import (
    bliss,
    coding,
    keccak,
    kem_packing,
    mlkem,
    ntt12289,
    ntt_m3,
    ntt_m4,
    products,
    windows,
)
from scripts.tables import CRYPTO


def generated() -> dict[Path, str]:
    return {
        CRYPTO / "hash" / "keccak_generated_armv7m.S": keccak.generate(),
        CRYPTO / "mldsa" / "ntt_generated_m4.S": ntt_m4.generate(),
        CRYPTO / "mldsa" / "ntt_generated_m3.S": ntt_m3.generate(),
        CRYPTO / "mldsa" / "products_generated_armv7m.S": products.generate(),
        CRYPTO / "mldsa" / "coding_generated_armv7m.S": coding.generate(),
        CRYPTO / "common" / "windows_generated_armv7m.S": windows.generate(),
        CRYPTO / "common" / "ntt12289_generated_m4.S": ntt12289.generate(m4=True),
        CRYPTO / "common" / "ntt12289_generated_m3.S": ntt12289.generate(m4=False),
        CRYPTO / "bliss" / "loops_generated_armv7m.S": bliss.generate(),
        CRYPTO / "kem" / "packing_generated_armv7m.S": kem_packing.generate(),
        CRYPTO / "mlkem" / "ntt_generated_m4.S": mlkem.arithmetic(m4=True),
        CRYPTO / "mlkem" / "ntt_generated_m3.S": mlkem.arithmetic(m4=False),
        CRYPTO / "mlkem" / "sampler_generated_armv7m.S": mlkem.sampler(),
    }


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    check = parser.parse_args(arguments).check
    stale = {
        path: text
        for path, text in generated().items()
        if not path.exists() or path.read_text() != text
    }
    for path, text in stale.items():
        if check:
            print(f"{path} is stale: run `make generate`", file=sys.stderr)
        else:
            path.write_text(text)
    return int(check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
