"""The job that draws one matplotlib figure, in each language, for wide screens and for phones."""

import io
import json
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib import ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image, ImageChops

from generator.figures import style
from generator.figures.axes import figure_of, is_key
from generator.figures.dark import Pixels, in_the_dark
from generator.figures.numbers import plotted
from generator.jobs.sandbox import LoadResults, authored
from generator.jobs.seeding import seed_all
from generator.language import Language, set_language
from generator.reads.bounds import Bounds


def draw(
    call: dict[str, Any],
    bounds: Bounds,
    results: LoadResults,
    languages: list[Language],
    fonts: list[Path],
) -> dict[str, Any]:
    style.use_style(fonts)
    drawn: dict[str, Any] = {}
    with authored(bounds, **call) as function:
        for language in languages:
            set_language(language)
            versions = drawn[language.code] = {}
            for narrow in (False, True):
                with style.screen(narrow):
                    seed_all(0)
                    figure = figure_of(function(**results()))
                    _fit(figure)
                    _localise(figure, language)
                    light = _pixels(figure)
                    if not narrow:
                        versions["numbers"] = json.dumps(plotted(figure), ensure_ascii=False)
                    dark = in_the_dark(figure, light)
                    # The wide, light one is what a reader saves. WebP is a third smaller.
                    kind = "webp" if narrow else "png"
                    versions["narrow" if narrow else "wide"] = _picture(light, dark, kind)
                    plt.close("all")
            versions["untranslated"] = sorted(language.untranslated)
    return drawn


def _fit(figure: Figure) -> None:
    """Lay out a figure that `panels` did not make. One that we cannot narrow is scaled by CSS."""
    if not isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
        if figure.legends:  # room was left for it by hand, as seaborn does
            return
        warnings.filterwarnings("ignore", ".*tight_layout")  # it skips axes placed by hand
        figure.set_layout_engine("tight")
    width, height = figure.get_size_inches()
    if not style.on_phone() or width <= style.PHONE:
        return
    charts = [axes for axes in figure.axes if not is_key(axes)]
    specs, count = [axes.get_subplotspec() for axes in figure.axes], len(figure.axes)
    if len(charts) == 1:
        figure.set_size_inches(style.PHONE, max(height * style.PHONE / width, min(height, 2.6)))
    elif charts == figure.axes and all(s and s.get_geometry()[:2] == (1, count) for s in specs):
        grid = figure.add_gridspec(count, 1)
        for row, axes in enumerate(charts):
            axes.set_subplotspec(grid[row])
        figure.set_size_inches(style.PHONE, count * min(height, style.PHONE))
    for title in [*figure.texts, *(axes.title for axes in charts)]:
        title.set_wrap(True)


class _Localised(ticker.Formatter):
    def __init__(self, inner: ticker.Formatter, language: Language) -> None:
        self.inner, self.decimal = inner, language.decimal

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._signs(self.inner(x, pos))

    def set_locs(self, locs: Any) -> None:
        self.inner.set_locs(locs)

    def get_offset(self) -> str:
        return self._signs(self.inner.get_offset())

    def _signs(self, text: str) -> str:
        return re.sub(
            r"(?<=\d)\.(?=\d)", f"{{{self.decimal}}}" if "$" in text else self.decimal, text
        )


def _localise(figure: Figure, language: Language) -> None:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            formatter = axis.get_major_formatter()
            if isinstance(formatter, ticker.ScalarFormatter | ticker.PercentFormatter):
                axis.set_major_formatter(_Localised(formatter, language))


def _pixels(figure: Figure) -> Pixels:
    figure.set_dpi(style.DPI)
    red, green, blue, alpha = to_rgba(figure.get_facecolor())
    figure.set_facecolor([1 - alpha + alpha * channel for channel in (red, green, blue)])  # type: ignore[arg-type]
    (canvas := FigureCanvasAgg(figure)).draw()
    return np.array(canvas.buffer_rgba())


def _picture(light: Pixels, dark: Pixels | None, kind: str) -> dict[str, Any]:
    # matplotlib pushes square axes against their colour bar, and leaves the room on one side.
    [inked] = np.nonzero((light != light[0, 0]).any(axis=(0, 2)))
    shift = (light.shape[1] - 1 - inked[-1] - inked[0]) // 2 if inked.size else 0
    height, width = (round(100 * side / style.DPI) for side in light.shape[:2])
    return {
        "light": _encoded(np.roll(light, shift, axis=1), kind),
        "dark": None if dark is None else _encoded(np.roll(dark, shift, axis=1), "webp"),
        "width": width,
        "height": height,
    }


def _encoded(pixels: Pixels, kind: str) -> Pixels:
    image = Image.fromarray(pixels).convert("RGB")
    # With a palette, a chart takes a third of the bytes. A picture that would suffer keeps its own.
    indexed = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette, paper = np.reshape(indexed.getpalette() or [], (-1, 3)), np.asarray(indexed)[0, 0]
    palette[paper] = pixels[0, 0, :3]  # exactly, or the picture's edge would show on the page
    indexed.putpalette(palette.ravel().tolist())
    change = np.asarray(ImageChops.difference(image, indexed.convert("RGB")))
    # WebP has a limit. Browsers go by a picture's content, and not by its name.
    kind = kind if max(image.size) < 2**14 else "png"
    (indexed if change.max() <= 24 else image).save(file := io.BytesIO(), kind, lossless=True)
    return np.frombuffer(file.getvalue(), np.uint8)
