"""Where each file of the Cortex-M assembly goes."""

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
from scripts.common.paths import CRYPTO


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
