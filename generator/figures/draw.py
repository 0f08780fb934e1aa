"""The job that draws one matplotlib figure, in each language, for wide screens and for phones."""

import json
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from matplotlib import pyplot as plt
from matplotlib import ticker
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from generator.figures import style
from generator.figures.axes import figure_of, is_key
from generator.figures.dark import Pixels, in_the_dark
from generator.figures.numbers import plotted
from generator.figures.pictures import picture, pixels_of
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
            with style.screen(narrow=False):
                figure, light = _drawn(function, results, language)
                numbers = json.dumps(plotted(figure), ensure_ascii=False)
                wide = picture(light, in_the_dark(figure, light), "png")  # what a reader saves
            with style.screen(narrow=True):
                figure, light = _drawn(function, results, language)
                narrow = picture(light, in_the_dark(figure, light), "webp")  # a third smaller
            drawn[language.code] = {
                "numbers": numbers,
                "wide": wide,
                "narrow": narrow,
                "untranslated": sorted(language.untranslated),
            }
    return drawn


def _drawn(
    function: Callable[..., Any], results: LoadResults, language: Language
) -> tuple[Figure, Pixels]:
    plt.close("all")
    seed_all(0)
    figure = figure_of(function(**results()))
    _fit(figure)
    _localise(figure, language)
    return figure, pixels_of(figure)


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
        sign = f"{{{self.decimal}}}" if "$" in text else self.decimal  # TeX spaces a bare comma
        return re.sub(r"(?<=\d)\.(?=\d)", sign, text)


def _localise(figure: Figure, language: Language) -> None:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            formatter = axis.get_major_formatter()
            if isinstance(formatter, ticker.ScalarFormatter | ticker.PercentFormatter):
                axis.set_major_formatter(_Localised(formatter, language))
