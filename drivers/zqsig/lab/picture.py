"""What the plotting functions return."""

import io
from dataclasses import dataclass, field

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Picture:
    """Jupyter shows it. `data` is the file, to save."""

    media_type: str
    data: bytes = field(repr=False)

    @classmethod
    def of(cls, figure: Figure) -> "Picture":
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=100, metadata={"Software": None})
        return cls("image/png", file.getvalue())

    def _repr_png_(self) -> bytes | None:
        return self.data if self.media_type == "image/png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.media_type == "image/svg+xml" else None
