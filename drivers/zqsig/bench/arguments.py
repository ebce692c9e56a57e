"""What the notebooks' experiments take."""

from collections.abc import Sequence
from typing import TypeVar

from zqsig.core.arguments import as_instance, as_integer, wrong_type

_T = TypeVar("_T")


def as_count(name: str, value: object) -> int:
    if (count := as_integer(name, value)) < 1:
        raise ValueError(f"{name} is {count}, but at least one is needed")
    return count


def as_list(name: str, values: object, kind: type[_T]) -> list[_T]:
    """Of one at least."""
    if isinstance(values, str | bytes) or not isinstance(values, Sequence):
        raise wrong_type(name, f"a list of {kind.__name__}", values)
    if not values:
        raise ValueError(f"there are no {name}")
    return [as_instance(f"each of the {name}", value, kind) for value in values]
