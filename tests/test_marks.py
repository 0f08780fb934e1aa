"""Marks as a browser lays them out, against plane geometry."""

import numpy as np
import pytest

from generator.widgets import BLUE, GREEN, RED
from tests.articles.reading import Chart
from tests.driving import Figure

PROJECT = {
    "content/a/en.md": "/// widget | arrow\n///\n/// widget | gaps\n///",
    "content/a/widgets.py": """
        import numpy as np

        from generator.widgets import *

        @widget(bend=Slider("Bend", -180, 180), gap=Slider("Gap", 0, 30))
        def arrow(bend, gap):
            marks = [arrows(0.4 + 0.3j, 0.7 + 0.6j, bend=bend, gap=gap, head=10, color=RED)]
            marks += [arrows(0.5, [0.5, np.nan], color=GREEN)]
            return View(Panel(*marks, x=Axis(limits=(0, 1)), y=Axis(limits=(0, 1)), square=True))

        @widget()
        def gaps():
            x, y = np.arange(7), [1, 10, np.nan, 100, 10, 0, -1]
            marks = bars(x, y, color=GREEN), line(x, y), dots(x, y, color=RED, symbol="square")
            return View(Panel(*marks, x=Axis(limits=(-1, 7)), y=Axis(limits=(0.1, 1e3), log=True)))
    """,
}
# Fifty places along the shaft, and the corners of the head.
ARROW = """(path) => {
    const [shaft, head] = path.getAttribute("d").split(/(?=M)/).map((d) => {
        const part = path.cloneNode();
        part.setAttribute("d", d);
        return part;
    });
    const along = (part, count) => Array.from({ length: count }, (_, i) =>
        part.getPointAtLength(part.getTotalLength() * i / (count - 1))).map(({ x, y }) => [x, -y]);
    return [along(shaft, 50), along(head, 3)];
}"""


@pytest.fixture(scope="module")
def page(built, visit):
    with visit(built / "offline/a.en.html") as page:
        yield page


def arrow(page, **values):
    (figure := Figure(page, "arrow")).set(**values)
    (path,) = figure.root.locator(".plot:visible svg svg path").all()
    return [np.array(places) @ [1, 1j] for places in path.evaluate(ARROW)]


@pytest.mark.parametrize("gap", [0, 25])
@pytest.mark.parametrize("bend", [-70, 0, 20, 89, 120])
def test_an_arrow_follows_its_circle_and_points_along_it(page, bend, gap):
    tail, target = arrow(page, bend=0, gap=0)[0][[0, -1]]
    shaft, (left, tip, right) = arrow(page, bend=bend, gap=gap)
    # From any point of an arc, its chord is seen at one angle.
    inner = shaft[5:-5]
    assert np.angle((inner - tail) / (target - inner), deg=True) == pytest.approx(bend, abs=0.5)
    assert [abs(shaft[0] - tail), abs(shaft[-1] - tip)] == pytest.approx([0, 0], abs=0.05)
    assert abs(target - tip) == pytest.approx(gap, abs=0.05)
    assert abs(np.array([left, right]) - tip) == pytest.approx(10, abs=0.05)
    heading = 3 * shaft[-1] - 4 * shaft[-2] + shaft[-3]
    assert np.angle((2 * tip - left - right) / heading, deg=True) == pytest.approx(0, abs=1)


def test_a_point_with_no_place_is_left_out_and_breaks_a_line(page):
    chart = Chart(Figure(page, "gaps"), x=(-1, 7), y=(-1, 3))
    places = pytest.approx([0, 1 + 1j, 3 + 2j, 4 + 1j], abs=0.01)
    assert chart.dots(RED) == places
    assert chart.lines(BLUE)[0] == places
    assert chart.plot.locator(f"[stroke='{BLUE}'] path").get_attribute("d").count("M") == 2
    low, high = chart.boxes(GREEN).T
    assert (low + high).real / 2 + 1j * high.imag == places
    assert low.imag == pytest.approx(-1, abs=0.01)
