"""Arrays that a notebook passes in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def numbers(name: str, values: ArrayLike, *, whole: bool = False) -> NDArray[Any]:
    """Raise TypeError for text, objects and truth values, and with `whole` for floats."""
    array = np.asarray(values)
    if array.dtype.kind not in ("iu" if whole else "iuf"):
        raise TypeError(f"{name} must be {'integers' if whole else 'numbers'}, not {array.dtype}")
    return array
