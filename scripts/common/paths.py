"""Places in the project."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CRYPTO = ROOT / "ps-firmware" / "crypto"
