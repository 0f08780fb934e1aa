"""The numbers that a drawn matplotlib figure shows. What a reader cannot see is left out."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle, StepPatch
from matplotlib.text import Text
from matplotlib.transforms import Transform

from generator.algebra.network import Floats
from generator.figures.axes import is_key, shown_axes
from generator.figures.visibility import (
    Mask,
    cells_in_view,
    floats,
    in_view,
    inked,
    limits,
    seen_on_line,
)

Series = dict[str, Any]


def plotted(figure: Figure) -> dict[str, Any]:
    legends = [legend for legend in figure.findobj(Legend) if legend.get_visible()]
    explained = {_text(text) for legend in legends for text in legend.get_texts()} - {""}
    return {"axes": [_chart(axes, explained) for axes in shown_axes(figure) if not is_key(axes)]}


def _chart(axes: Axes, explained: set[str]) -> dict[str, Any]:
    """`explained` are the labels that stand in a legend."""
    entries = []
    for artist, series in _series(axes):
        if series:
            label = artist.get_label()
            entries.append(_entry(series, label if label in explained else None))
    return {
        "title": axes.get_title() or axes.get_title("left"),
        "x": _text(axes.xaxis.label) if axes.axison else "",
        "y": _text(axes.yaxis.label) if axes.axison else "",
        "series": entries,
    }


def _text(text: Text) -> str:
    return text.get_text() if text.get_visible() else ""


def _entry(series: Series, label: object) -> Series:
    columns = {name: _numbers(v) for name, v in series.items() if name != "kind" and v is not None}
    return {"kind": series["kind"], **({"label": label} if label else {}), **columns}


def _numbers(values: Any) -> Any:
    """Seven significant digits, with null for what is masked or not finite."""
    array = floats(values)
    short = [float(f"{v:.7g}") if math.isfinite(v) else None for v in array.ravel().tolist()]
    return np.array(short, dtype=object).reshape(array.shape).tolist()


def _series(axes: Axes) -> Iterator[tuple[Artist, Series]]:
    for line in filter(Artist.get_visible, axes.lines):
        yield line, _line(line)
    for image in filter(Artist.get_visible, axes.images):
        yield image, _image(image)
    for collection in filter(Artist.get_visible, axes.collections):
        if isinstance(collection, QuadMesh):
            yield collection, _mesh(collection)
        elif isinstance(collection, PathCollection) or np.any(collection.get_offsets()):
            yield collection, _points(collection)
        else:
            paths = collection.get_paths()
            for path, is_inked in zip(paths, inked(collection, len(paths)), strict=True):
                if is_inked:
                    yield collection, _path(collection, path.vertices, collection.get_transform())
    patches = [patch for patch in axes.patches if patch.get_visible() and inked(patch, 1)[0]]
    if bars := [patch for patch in patches if isinstance(patch, Rectangle)]:
        yield bars[0], _bars(bars)
    for patch in patches:
        if isinstance(patch, StepPatch):
            yield patch, _steps(patch)
        elif not isinstance(patch, Rectangle):
            points = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield patch, _path(patch, points, patch.get_data_transform())


def _with_gaps(points: Floats, seen: Mask) -> Floats:
    """The points that are seen, and one gap for each stretch between them that is not."""
    follows_seen = np.r_[False, seen[:-1]]
    has_seen_ahead = np.flip(np.logical_or.accumulate(np.flip(seen)))
    return np.where(seen[:, None], points, np.nan)[seen | (follows_seen & has_seen_ahead)]


def _coloured(artist: Any) -> Floats | None:
    """The values behind its colours. Past an end of the scale, all look the same."""
    if (values := artist.get_array()) is None:
        return None
    is_rgb = np.ndim(values) == 3 and np.shape(values)[2] in (3, 4)
    return floats(values) if is_rgb else np.clip(floats(values), *artist.get_clim())


def _line(line: Line2D) -> Series:
    points = floats(line.get_xydata())
    seen = seen_on_line(line, points)
    x, y = _with_gaps(points, seen).T
    return {"kind": "line", "x": x, "y": y} if seen.any() else {}


def _points(collection: Any) -> Series:
    points = floats(collection.get_offsets())
    seen = in_view(collection, points, collection.get_offset_transform())
    seen &= inked(collection, len(points))
    if isinstance(collection, PathCollection) and len(sizes := collection.get_sizes()):
        seen &= np.resize(floats(sizes), len(points)) > 0
    values = _coloured(collection)
    # In three dimensions, points are sorted by depth for drawing, and their values are not.
    if values is not None:
        aligned = values.size == len(points) and collection.axes.name != "3d"
        values = values.ravel()[seen] if aligned else None
    x, y = points[seen].T
    return {"kind": "points", "x": x, "y": y, "values": values} if seen.any() else {}


def _path(artist: Artist, points: Any, transform: Transform) -> Series:
    seen = in_view(artist, points, transform)
    return {"kind": "path", "points": _with_gaps(floats(points), seen)} if seen.any() else {}


def _cropped(artist: Any, values: Floats, seen: Mask) -> tuple[Floats, slice, slice] | None:
    """The least block of cells that holds all that show, and its rows and columns."""
    alpha = 1 if artist.get_alpha() is None else artist.get_alpha()
    seen = seen & (np.reshape(alpha, seen.shape if np.ndim(alpha) else ()) > 0)
    if values.ndim == 3 and values.shape[2] == 4:
        seen &= values[..., 3] > 0
    if not seen.any():
        return None
    rows, columns = (slice(each.min(), each.max() + 1) for each in np.nonzero(seen))
    values = np.where(seen if values.ndim == 2 else seen[..., None], values, np.nan)
    return values[rows, columns], rows, columns


def _image(image: AxesImage) -> Series:
    # Of its subclasses, whose cells are uneven, we cannot tell what shows.
    if type(image) is not AxesImage or (values := _coloured(image)) is None:
        return {}
    left, right, bottom, top = image.get_extent()
    order = -1 if image.origin == "upper" else 1
    x = np.linspace(left, right, values.shape[1] + 1)
    y = np.linspace(bottom, top, values.shape[0] + 1)[::order]
    if not (block := _cropped(image, values, cells_in_view(image, np.dstack(np.meshgrid(x, y))))):
        return {}
    values, rows, columns = block
    extent = [x[columns.start], x[columns.stop], *[y[rows.start], y[rows.stop]][::order]]
    return {"kind": "image", "values": values, "extent": extent}


def _mesh(mesh: QuadMesh) -> Series:
    if (values := _coloured(mesh)) is None:
        return {}
    corners = floats(mesh.get_coordinates())
    seen = cells_in_view(mesh, corners)
    if values.size % seen.size or values.shape[:2] == corners.shape[:2]:  # one for each corner
        seen = in_view(mesh, corners, mesh.get_transform()).reshape(corners.shape[:2])
    block = _cropped(mesh, values.reshape(*seen.shape, *values.shape[2:]), seen)
    return {"kind": "mesh", "values": block[0]} if block else {}


def _bars(bars: list[Rectangle]) -> Series:
    """A bar that the frame cuts ends at the frame, but one that stands on zero still does."""
    shown = []
    for bar in bars:
        ends, (low, high) = floats(bar.get_bbox().get_points()), limits(bar)
        if ((ends.max(axis=0) >= low) & (ends.min(axis=0) <= high)).all():
            start, end = np.where(ends == 0, 0, np.clip(ends, low, high))
            shown.append([*start, *(end - start)])
    if not shown:
        return {}
    x, y, width, height = np.transpose(shown)
    return {"kind": "bars", "x": x + width / 2, "y": y, "width": width, "height": height}


def _steps(patch: StepPatch) -> Series:
    values, edges, _ = patch.get_data()
    values, edges = floats(values), floats(edges)
    along, across = limits(patch).T[:: 1 if patch.orientation == "vertical" else -1]
    [kept] = np.nonzero((edges[1:] > along[0]) & (edges[:-1] < along[1]))
    if not kept.size:
        return {}
    values = np.where((across[0] <= values) & (values <= across[1]), values, np.nan)
    edges = np.clip(edges[kept[0] : kept[-1] + 2], *along)
    return {"kind": "steps", "values": values[kept], "edges": edges}
