"""From a slider, a click, a drag or a key to the answer, with the browser's real input."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator

from benchmarks.chromium import ALL_LIVE, POLISH, RUSSIAN, UNFOLDED, fresh_page, tab_megabytes
from benchmarks.measuring import GENERATOR, ROOT, cost, show

MOVES = 20
Gesture = Callable[[Locator, int], Iterator[None]]  # it yields after each of so many moves
Times = list[tuple[float, float]]  # as answers.js gives them


def _places(element: Locator, count: int) -> list[tuple[float, float]]:
    box, draw = element.bounding_box(), random.Random(0)
    assert box
    shares = [(draw.uniform(0.2, 0.9), draw.uniform(0.1, 0.8)) for _ in range(count)]
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]


def drag(element: Locator, count: int) -> Iterator[None]:
    """A handle moves within its chart."""
    area = element.locator("xpath=ancestor::*[@class='handles']/..").or_(element).first
    element.hover()
    element.page.mouse.down()
    for place in _places(area, count):
        element.page.mouse.move(*place)
        yield
    element.page.mouse.up()


def click(element: Locator, count: int) -> Iterator[None]:
    element.hover()
    for place in _places(element, count):
        element.page.mouse.click(*place)
        yield


def choose(element: Locator, count: int) -> Iterator[None]:
    for n in range(count):
        element.select_option(index=n % element.locator("option").count())
        yield


def type_in(element: Locator, count: int) -> Iterator[None]:
    for n in range(count):
        element.press("Backspace" if n % 2 else "1")
        yield


CONTROLS: dict[str, tuple[str, Gesture]] = {
    "slider": ("[type=range]", drag),
    "menu": ("select", choose),
    "toggle or button": ("[type=checkbox], button[name]", click),
    "text": ("[type=text]", type_in),
    "click on a chart": (".plot[tabindex]", click),
    "handle": (".handle", drag),
    "canvas": (".pad", drag),
}


def _times(figure: Locator, control: Locator, gesture: Gesture, count: int = MOVES) -> Times:
    figure.evaluate("figure => figure.classList.add('timed')")
    times = [time for _ in gesture(control, count) for time in figure.page.evaluate("settled()")]
    figure.evaluate("figure => figure.classList.remove('timed')")
    return times


def _report(what: str, times: Times) -> None:
    (answered, drawn), slow = np.median(times, axis=0), np.percentile(times, 95, axis=0)[1]
    show(what, f"answer {answered:.1f} ms; drawn {drawn:.1f} ms, 95%: {slow:.0f} ms")


def measure(files: list[Path]) -> None:
    by_kind: dict[str, Times] = defaultdict(list)
    for file in files:
        with fresh_page() as page:
            page.add_init_script(path=Path(__file__).with_name("answers.js"))
            page.goto(file.as_uri())
            page.wait_for_function(f"{ALL_LIVE} && {UNFOLDED}")
            page.wait_for_timeout(2000)  # the browser is still optimising Python
            for figure in page.locator("[data-widget]").all():
                own = []
                for kind, (selector, gesture) in CONTROLS.items():
                    for control in figure.locator(selector).filter(visible=True).all()[:2]:
                        own += (times := _times(figure, control, gesture))
                        by_kind[kind] += times
                if own:
                    _report(f"  {figure.get_attribute('data-widget')}", own)
    for kind, times in by_kind.items():
        _report(f"{kind.capitalize()}, {len(times)} answers", times)


def memory(file: Path) -> None:
    with fresh_page() as page:
        page.add_init_script(path=Path(__file__).with_name("answers.js"))
        page.goto(file.as_uri())
        page.wait_for_function(ALL_LIVE)
        figure, readings = page.locator("[data-widget=softmax]"), []
        for moves in (100, 900):
            _times(figure, figure.locator("[type=range]").first, drag, moves)
            readings.append(f"{tab_megabytes(page):.0f} MB")
    show("The Polish article's tab after 100 and 1,000 moves", ", ".join(readings))


def run() -> None:
    cost(*GENERATOR, "build")
    cost(*GENERATOR, "build", examples := ROOT / "examples")
    articles = [ROOT / "build" / path for path in (POLISH, RUSSIAN)]
    measure([*articles, *sorted(examples.glob("build/site/en/*/index.html"))])
    memory(articles[0])
