"""A figure for the dark theme: paper and ink change places, and colours stay as they are."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgb
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.quiver import Quiver
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from generator.algebra.network import Floats
from generator.figures.axes import is_key, shown_axes

PAPER, INK = 0x17 / 255, 0xE2 / 255  # the lightness of the dark theme's --paper and --ink
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_LEAST_CONTRAST = 1.8  # pure blue has 2.1 against the dark paper, and navy 1.1

Pixels = NDArray[np.uint8]


def in_the_dark(figure: Figure, light: Pixels) -> Pixels | None:
    """`light` is the figure as it was just drawn. None if only that version can be read."""
    maps = [axes for axes in shown_axes(figure) if _is_map(axes)]
    if min(to_rgb(figure.get_facecolor())) < 0.8 or not _scales_survive(figure, maps):
        return None
    renderer = _Dark(light.shape[1], light.shape[0], figure.dpi)
    kept = _region(maps, figure)
    for axes in maps:
        if not _images_with_room(axes):  # all in them is kept, so need not be legible in the dark
            for artist in [*axes.images, *axes.collections, *axes.lines, *axes.patches]:
                artist.set_visible(artist.get_visible() and not artist.get_clip_on())
    figure.set_layout_engine("none")
    figure.draw(renderer)
    if renderer.illegible:
        return None
    return np.where(kept[..., None], light, np.asarray(renderer.buffer_rgba()))


def _mapped(axes: Axes) -> list[Any]:
    """What takes its colours from a scale, or from pixels."""
    drawn = [*axes.images, *axes.collections]
    return [artist for artist in drawn if artist.get_visible() and artist.get_array() is not None]


def _is_map(axes: Axes) -> bool:
    """Whether colour fills an area here, which stays as it is, with all that is drawn over it."""
    return axes.name != "3d" and any(map(_fills, _mapped(axes)))


def _fills(artist: Any) -> bool:
    if isinstance(artist, ContourSet):
        return artist.filled
    return not isinstance(artist, PathCollection | LineCollection | Quiver)


def _images_with_room(axes: Axes) -> list[Bbox]:
    """Where the images lie, in pixels, if they leave room beside them, as for a text."""
    images = _mapped(axes)
    if axes.name != "rectilinear" or any(type(image) is not AxesImage for image in images):
        return []
    shown = [Bbox.intersection(image.get_window_extent(), axes.bbox) for image in images]
    boxes = [box for box in shown if box is not None]
    is_full = any(np.allclose(box.size, axes.bbox.size, atol=2) for box in boxes)
    return [] if is_full else boxes


def _scales_survive(figure: Figure, maps: list[Axes]) -> bool:
    """A grey that stands for a number may not change, and could not be seen if it did not."""
    charts = [axes for axes in shown_axes(figure) if axes not in maps]
    marks = [artist for axes in charts for artist in _mapped(axes)]
    if all(map(is_key, maps)):  # a key with no map is for colours that the author looked up
        marks += [artist for axes in maps for artist in _mapped(axes)]
    colours = [np.reshape(artist.to_rgba(artist.get_array()), (-1, 4)) for artist in marks]
    return not any((_is_grey(rgba) & (rgba[:, 3] > 0)).any() for rgba in colours)


def _region(maps: list[Axes], figure: Figure) -> NDArray[np.bool_]:
    """The pixels that stay as they are."""
    stencil = RendererAgg(*figure.canvas.get_width_height(physical=True), figure.dpi)
    pen = stencil.new_gc()
    pen.set_linewidth(0)
    for axes in maps:
        for shape in _kept_shapes(axes):
            stencil.draw_path(pen, shape.get_path(), shape.get_transform(), (0, 0, 0, 1))
    return np.asarray(stencil.buffer_rgba())[..., 3] > 127


def _kept_shapes(axes: Axes) -> list[Any]:
    whole = axes.spines["outline"] if is_key(axes) else axes.patch
    images = [Rectangle((box.x0, box.y0), box.width, box.height) for box in _images_with_room(axes)]
    legends: list[Any] = [legend.legendPatch] if (legend := axes.get_legend()) else []
    return [*images, *legends] if images else [whole, *legends]


def _is_grey(rgba: Floats) -> NDArray[np.bool_]:
    return np.ptp(rgba[..., :3], axis=-1) < 0.1


def _contrast(rgb: Floats, other: Floats) -> Floats:
    """As WCAG defines it, but with a plain gamma."""
    one, two = (colour[..., :3] ** 2.2 @ _LUMINANCE + 0.05 for colour in (rgb, other))
    return np.maximum(one / two, two / one)


def _inverted(rgba: Floats) -> Floats:
    """The same hue, with the opposite lightness. Middle greys are raised, to be seen as well."""
    lightness = rgba[..., :3].mean(axis=-1, keepdims=True)
    rgb = rgba[..., :3] - lightness + PAPER + (INK - PAPER) * (1 - lightness) ** 0.75
    return np.concatenate([rgb.clip(0, 1), rgba[..., 3:]], axis=-1)


class _Dark(RendererAgg):
    """Every kind of artist comes down to these four calls, and to images, which pass untouched."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self.illegible = False
        # Agg sets these two on each instance.
        self.draw_markers = self._filled(self.draw_markers, 4)  # type: ignore[method-assign]
        self.draw_path = self._filled(self.draw_path, 2)  # type: ignore[method-assign]
        self.draw_path_collection = self._filled(self.draw_path_collection, 5, 6)  # type: ignore[method-assign]

    def _turned(self, colours: Any) -> Any:
        if colours is None or not np.size(colours):
            return colours
        rgba = np.asarray(colours, float)
        grey, faint = _is_grey(rgba), _contrast(rgba, np.full(3, PAPER)) < _LEAST_CONTRAST
        self.illegible |= bool((faint & ~grey & (rgba[..., -1] > 0)).any())
        turned = np.where(grey[..., None], _inverted(rgba), rgba)
        return tuple(turned.tolist()) if turned.ndim == 1 else turned

    def _pen(self, gc: Any, colour: Any) -> Any:
        """A copy, since an artist may draw with one pen many times."""
        pen = self.new_gc()
        pen.copy_properties(gc)
        pen.set_foreground(colour, isRGBA=True)
        if gc.get_hatch_color() is not None:
            pen.set_hatch_color(self._turned(gc.get_hatch_color()))
        return pen

    def _filled(self, draw: Callable[..., None], *fills: int) -> Callable[..., None]:
        """`fills` are the places of colours among the arguments after the pen."""

        def turned(gc: Any, *arguments: Any, **named: Any) -> None:
            draw(
                self._pen(gc, self._turned(gc.get_rgb())),
                *(self._turned(a) if place in fills else a for place, a in enumerate(arguments)),
                **{name: self._turned(colours) for name, colours in named.items()},
            )

        return turned

    def draw_text(  # type: ignore[override]
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, **named: Any
    ) -> None:
        """Text may lie on a colour that has not changed, so it looks at what is behind it."""
        width, height, _ = self.get_text_width_height_descent(s, prop, named.get("ismath", False))
        # Nine points along the middle of the text, as complex numbers from its start.
        along = (np.linspace(0, width, 9) - 0.4j * height) * np.exp(-1j * np.radians(angle))
        pixels = np.asarray(self.buffer_rgba())
        rows = np.clip(y + along.imag, 0, pixels.shape[0] - 1).astype(int)
        columns = np.clip(x + along.real, 0, pixels.shape[1] - 1).astype(int)
        behind = np.median(pixels[rows, columns], axis=0) / 255
        own = np.array(gc.get_rgb())
        on_paper = _is_grey(own) and _is_grey(behind)
        reads_better = _contrast(own, behind) < np.minimum(2.5, _contrast(_inverted(own), behind))
        colour = tuple((_inverted(own) if on_paper or reads_better else own).tolist())
        super().draw_text(self._pen(gc, colour), x, y, s, prop, angle, **named)
