from pathlib import Path

ROOT = Path(__file__).parents[2]
SUPPORT = ROOT / "tests" / "support"
FIRMWARE = ROOT / "ps-firmware"
CRYPTO = FIRMWARE / "crypto"
SERVICE = FIRMWARE / "service"
