"""One known-answer case, as the runner of a family sees it."""

from pathlib import Path
from typing import Any, TypeVar

from zqsig.core.algorithms import HASHES, Hash, choose

_T = TypeVar("_T")


class Case:
    """Typed access to a case's fields. Raises ValueError for one that is missing or malformed."""

    def __init__(self, fields: dict[str, Any], folder: Path) -> None:
        self.fields = fields
        self.folder = folder  # of its file, for a field that names another

    def get(self, name: str, kind: type[_T]) -> _T:
        value = self.fields.get(name)
        if type(value) is not kind:
            raise ValueError(f"the field {name!r} is missing, or is not of type {kind.__name__}")
        return value

    def has(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def hex(self, name: str) -> bytes:
        text = self.get(name, str)
        try:
            return bytes.fromhex(text)
        except ValueError:
            raise ValueError(f"the field {name!r} is not hex") from None

    def hash(self, name: str) -> Hash:
        """From others' spellings, such as SHA2-512/224, SHAKE-128 and sha3_256."""
        text = self.get(name, str).lower().replace("/", "-").replace("_", "-")
        return choose("hash", text.replace("sha2-", "sha").replace("shake-", "shake"), HASHES)

    def compare(self, **results: bytes) -> str | None:
        wrong = [name for name, value in results.items() if value != self.hex(name)]
        return f"wrong {' and '.join(wrong)}" if wrong else None

    def compare_verdict(self, accepted: bool) -> str | None:
        if accepted == self.get("valid", bool):
            return None
        return "accepted an invalid signature" if accepted else "refused a valid signature"
