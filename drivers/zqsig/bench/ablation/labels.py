"""Names the points of a scatter plot without one name covering another."""

from collections.abc import Sequence
from itertools import product

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

_RISES = (0, 7, -7, 14, -14, 22, -22, 30, -30)  # in points, best first
_GAP = 5
_LEADER = {"arrowstyle": "-", "linewidth": 0.4, "color": "#777777", "shrinkA": 0, "shrinkB": 3}


def place(axes: Axes, points: Sequence[tuple[float, float, str]], size: float = 7) -> None:
    """Call it last: it needs the finished layout."""
    figure = axes.get_figure()
    assert figure is not None
    figure.canvas.figure.draw_without_rendering()
    radius = 3 * figure.dpi / 72
    centres = [axes.transData.transform((x, y)) for x, y, _ in points]
    taken = [Bbox([centre - radius, centre + radius]) for centre in centres]
    for x, y, name in points:
        for rise, side in product(_RISES, (1, -1)):
            offset = side * (_GAP + abs(rise) / 2), rise
            label = axes.annotate(
                name, (x, y), offset, textcoords="offset points", fontsize=size, va="center",
                ha="left" if side > 0 else "right", in_layout=False,
            )  # fmt: skip
            box = label.get_window_extent()
            is_inside = all(axes.bbox.contains(*corner) for corner in box.corners())
            if (is_inside and not box.count_overlaps(taken)) or (rise, side) == (_RISES[-1], -1):
                break
            label.remove()
        taken.append(box)
        if rise:
            axes.annotate("", (x, y), offset, textcoords="offset points", arrowprops=_LEADER)
