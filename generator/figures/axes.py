"""Finding the figure in what an author returns, and the axes in a figure."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def figure_of(returned: Any) -> Figure:
    """Also of axes, a seaborn grid, pandas's array of axes, or the pair that `subplots` gives."""
    found = returned
    while isinstance(found, tuple | list | np.ndarray) and len(found):
        found = found[0]
    # Axes lead to their figure, and a subfigure to the whole, which leads to itself.
    for _ in range(2):
        found = getattr(found, "figure", None)
    if not isinstance(found, Figure):
        raise TypeError(f"it returned {type(returned).__name__}; return the figure or its axes")
    return found


def shown_axes(figure: Figure) -> Iterator[Axes]:
    """With their insets."""

    def family(axes: Any) -> Iterator[Axes]:
        if axes.get_visible():
            yield axes
            for child in axes.child_axes:
                if isinstance(child, Axes):
                    yield from family(child)

    for axes in figure.axes:
        yield from family(axes)


def is_key(axes: Axes) -> bool:
    """Whether these are a colour bar's."""
    return "outline" in axes.spines
