"""Which points, shapes and cells of a drawn matplotlib figure a reader can see."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox, Transform
from numpy.typing import NDArray

from generator.algebra.network import Floats

Mask = NDArray[np.bool_]

_SLACK = 0.01  # in pixels: a point on the very edge is inside


def floats(values: Any) -> Floats:
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def _window(artist: Any) -> Bbox:
    """Where the artist can leave ink, in pixels."""
    return (artist.axes if artist.get_clip_on() else artist.figure).bbox


def in_view(artist: Any, points: Any, transform: Transform) -> Mask:
    pixels = transform.transform(floats(points).reshape(-1, 2))
    low, high = _window(artist).padded(_SLACK).get_points()
    inside = ((low <= pixels) & (pixels <= high)).all(axis=1)
    if artist.get_clip_on() and (outline := artist.get_clip_path()):  # as in polar axes
        path = outline.get_fully_transformed_path()
        inside &= path.contains_points(pixels, radius=1) | path.contains_points(pixels, radius=-1)
    return inside


def inked(artist: Any, count: int) -> Mask:
    """Which of its shapes have a face or an edge that is not wholly transparent."""

    def each(values: Any) -> Mask:
        return np.resize(values, count) > 0 if np.size(values) else np.zeros(count, bool)

    face, edge = (
        each(np.reshape(colours, (-1, 4))[:, 3])
        for colours in (artist.get_facecolor(), artist.get_edgecolor())
    )
    return face | (edge & each(artist.get_linewidth())) | bool(artist.get_hatch())


def seen_on_line(line: Line2D, points: Floats) -> Mask:
    seen = in_view(line, points, line.get_transform()) & (line.get_alpha() != 0)
    stroked = line.get_linestyle() != "None" and line.get_linewidth() > 0
    if not (stroked and _alpha(line.get_color())):
        seen &= _marked(line, len(points))
    return seen


def _alpha(colour: Any) -> float:
    return to_rgba(colour)[3]


def _marked(line: Line2D, count: int) -> Mask:
    """Which of its points have a marker. Those spaced by distance are not told, so none is."""
    marked = np.zeros(count, bool)
    colours = line.get_markerfacecolor(), line.get_markeredgecolor()
    if str(line.get_marker()).strip().lower() in ("", "none") or not line.get_markersize():
        return marked
    match line.get_markevery():
        case None:
            marked[:] = True
        case int(step):
            marked[::step] = True
        case tuple((int(start), int(step))):
            marked[start::step] = True
        case slice() | list() | np.ndarray() as chosen:
            marked[chosen] = True
    return marked & any(map(_alpha, colours))


def cells_in_view(artist: Artist, corners: Floats) -> Mask:
    """`corners` is (rows + 1, columns + 1, 2). A cell counts if any of it shows."""
    pixels = artist.get_transform().transform(corners.reshape(-1, 2)).reshape(corners.shape)
    four = np.stack([pixels[1:, 1:], pixels[1:, :-1], pixels[:-1, 1:], pixels[:-1, :-1]])
    low, high = _window(artist).padded(-_SLACK).get_points()
    return ((four.max(axis=0) > low) & (four.min(axis=0) < high)).all(axis=-1)


def limits(patch: Patch) -> Floats:
    """The least and the greatest (x, y) in view, in the patch's own units."""
    if patch.axes and patch.axes.name == "polar":
        return np.sort(np.transpose([(-np.inf, np.inf), patch.axes.get_ylim()]), axis=0)
    inverse = patch.get_data_transform().inverted()
    return np.sort(inverse.transform(_window(patch).get_points()), axis=0)
