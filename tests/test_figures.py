"""What is made of a matplotlib figure: its published numbers, its dark version, its place."""

import io
import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from PIL import Image

from generator.figures import draw
from generator.figures.axes import figure_of
from generator.figures.dark import in_the_dark
from generator.figures.numbers import plotted
from generator.figures.pictures import picture, pixels_of

SECRET = 0.4321  # within the limits, unless a case moves it out
FAR = 7 + SECRET
GRID = np.array([[0.5, 0.25, SECRET], [0, 1, SECRET]])

HIDDEN = {
    "line": lambda a: a.plot([0, 0.5, 1], [0, FAR, 1]),
    "line beyond the right": lambda a: a.plot([0, 1, 5], [0, 1, SECRET]),
    "line not visible": lambda a: a.plot([SECRET], [0], "o", visible=False),
    "line transparent": lambda a: a.plot([SECRET, 1], [0, 1], alpha=0),
    "line of no colour": lambda a: a.plot([SECRET, 1], [0, 1], color="none"),
    "line of no style": lambda a: a.plot([SECRET, 1], [0, 1], ls=""),
    "markers skipped": lambda a: a.plot([0, SECRET, 1], [0, 0, 1], "o", markevery=2),
    "point with no y": lambda a: a.plot([0, SECRET], [0, np.nan], "o"),
    "label with no legend": lambda a: a.plot([0, 1], label="patient 4321"),
    "rule": lambda a: a.axhline(FAR),
    "scatter": lambda a: a.scatter([0.5, 5], [0.5, SECRET], c=[0, SECRET], vmax=1),
    "scatter masked": lambda a: a.scatter([0, SECRET], np.ma.masked_equal([0, 1], 1)),
    "scatter of no size": lambda a: a.scatter([0, SECRET], [0, 0], s=[9, 0]),
    "scatter transparent": lambda a: a.scatter([0, SECRET], [0, 0], alpha=[1, 0]),
    "scatter past its scale": lambda a: a.scatter([0], [0], c=[FAR], vmin=0, vmax=1),
    "bar outside": lambda a: a.bar([0.5, 5], [0.5, SECRET]),
    "bar cut": lambda a: a.bar([0.5], [FAR]),
    "bar sideways": lambda a: a.barh([0.5], [FAR]),
    "stairs": lambda a: a.stairs([0.5, FAR, SECRET], [0, 0.5, 2, 3]),
    "band": lambda a: a.fill_between([0, 1, 5], [0, 0, SECRET], [1, FAR, 1]),
    "error bar": lambda a: a.errorbar([0.5, 5], [0, SECRET], [FAR, 0], capsize=2),
    "box plot": lambda a: a.boxplot([[0.1, 0.2, 0.2, 0.3, FAR]]),
    "polygon": lambda a: a.add_patch(Polygon([(0, 0), (1, 0), (0, FAR)])),
    "arrows": lambda a: a.quiver([0.5, 5], [0.5, SECRET], [1, 1], [1, 1]),
    "image": lambda a: a.imshow(GRID, extent=(0, 1.5, 0, 1)),
    "image past its scale": lambda a: a.imshow([[FAR]], vmin=0, vmax=1),
    "image transparent": lambda a: a.imshow(
        GRID, extent=(0, 1, 0, 1), alpha=1.0 * (GRID != SECRET)
    ),
    "mesh": lambda a: a.pcolormesh([0, 0.5, 1, 2], [0, 0.5, 1], GRID),
    "smooth mesh": lambda a: a.pcolormesh([0, 1, 2], [0, 1], GRID, shading="gouraud"),
    "hidden axes": lambda a: (a.plot([SECRET], [0], "o"), a.set_visible(False)),
    "inset": lambda a: (i := a.inset_axes((0, 0, 0.5, 0.5)), i.plot([0, FAR]), i.set_ylim(0, 1)),
}


def chart(plot, size=(2, 1.5), **options):
    axes = Figure(figsize=size).add_subplot(**options)
    plot(axes)
    return axes


def numbers(axes):
    axes.figure.draw_without_rendering()
    return plotted(axes.figure)


@pytest.mark.parametrize("plot", HIDDEN.values(), ids=HIDDEN)
def test_what_is_not_drawn_is_not_published(plot):
    axes = chart(plot)
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    assert "4321" not in json.dumps(numbers(axes))


def test_what_is_drawn_is_published():
    def plot(axes):
        axes.plot([0, 1, 2, 3, 4, 5], [0, 9, 9, 1, 0.5, 9], label="named")
        axes.imshow([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
        axes.scatter([0, 1], [1, 9], c=[3, 4])
        axes.bar([1], [0.75])
        axes.set(xlim=(0, 5), ylim=(1.25, 0))
        axes.legend()

    assert numbers(chart(plot))["axes"][0]["series"] == [
        {"kind": "line", "label": "named", "x": [0, None, 3, 4], "y": [0, None, 1, 0.5]},
        {"kind": "image", "values": [[1, 2, 3], [4, 5, 6]], "extent": [-0.5, 2.5, 1.5, -0.5]},
        {"kind": "points", "x": [0], "y": [1], "values": [3]},
        {"kind": "bars", "x": [1], "y": [0], "width": [0.8], "height": [0.75]},
    ]


def test_the_corners_around_polar_axes_are_outside():
    axes = chart(lambda a: a.plot([0, np.pi / 4], [1, 1.2], "o"), projection="polar")
    axes.set_ylim(0, 1)
    assert numbers(axes)["axes"][0]["series"][0]["y"] == [1]


def both_themes(axes):
    light = pixels_of(axes.figure)
    x, y = axes.transAxes.transform((0.3, 0.5)).astype(int)
    dark = in_the_dark(axes.figure, light)
    return light, dark, (len(light) - y, x)


@pytest.mark.parametrize(
    "plot",
    [
        lambda a: a.imshow([[0, 1]], cmap="gray"),
        lambda a: a.imshow([[1, 0]], cmap="gray"),
        lambda a: a.pcolormesh([[0, 1]], cmap="viridis"),
        lambda a: a.contourf([[0, 1], [0, 1]], cmap="Greys"),
        lambda a: a.bar([0], [1], color="red"),
        lambda a: (a.bar([0], [1], color="red"), a.scatter([0], [1], hatch="//")),
    ],
)
def test_the_dark_theme_keeps_colours_that_carry_data(plot):
    light, dark, inside = both_themes(chart(plot))
    assert dark[inside].tolist() == light[inside].tolist()
    assert (light[0, 0, 0], dark[0, 0, 0]) == (255, 0x17)


def test_the_room_beside_an_image_is_dark_too():
    def plot(axes):
        axes.imshow([[1]], cmap="gray", vmin=0, vmax=1, extent=(0, 0.5, 0, 1))
        axes.text(0.6, 0.4, "■", size=20)
        axes.set_xlim(0, 1)

    light, dark, (row, column) = both_themes(axes := chart(plot))
    start, end = axes.transAxes.transform([(0.53, 0), (0.97, 0)])[:, 0].astype(int)
    assert dark[row, column, 0] == light[row, column, 0] == 255
    assert (dark[row, start, 0], dark[row, start:end, 0].max()) == (0x17, 0xE2)


def test_black_ink_turns_light():
    light, dark, inside = both_themes(chart(lambda a: a.plot([0, 1], [0, 0], "k", lw=9)))
    assert (light[inside][0], dark[inside][0]) == (0, 0xE2)


@pytest.mark.parametrize(
    "plot",
    [
        lambda a: a.scatter([0, 1], [0, 1], c=[0, 1], cmap="gray"),
        lambda a: a.scatter([0, 1], [0, 1], c=[0, 1], cmap="viridis"),
        lambda a: a.plot([0, 1], color="navy"),
    ],
)
def test_a_figure_whose_colours_need_white_stays_light(plot):
    assert both_themes(chart(plot))[1] is None


def test_an_image_with_a_colour_bar_is_centred():
    figure = chart(lambda a: a.figure.colorbar(a.imshow(np.eye(3))), size=(7, 2)).figure
    draw._fit(figure)
    png = picture(pixels_of(figure), None, "png")["light"]
    [inked] = np.nonzero((np.array(Image.open(io.BytesIO(png)).convert("L")) < 250).any(axis=0))
    assert inked[0] + inked[-1] == pytest.approx(1400, abs=4)


def test_whatever_holds_a_figure_may_be_returned():
    class Grid:  # as seaborn's
        figure = Figure()

    part = Grid.figure.subfigures(1, 2)[0]
    axes = part.subplots(2, 2)
    for returned in (Grid(), Grid.figure, part, axes, axes[0, 0], (Grid.figure, axes)):
        assert figure_of(returned) is Grid.figure
    with pytest.raises(TypeError, match="it returned NoneType"):
        figure_of(None)
