"""Films and dense charts in the page: their frames, their bytes and their memory."""

import statistics

from playwright.sync_api import Page

from benchmarks.chromium import fresh_page, tab, tab_megabytes
from benchmarks.measuring import GENERATOR, cost, scratch, show, write

WIDGETS = """
import numpy as np
from generator.widgets import *

random = np.random.default_rng(0)
X, Y = random.normal(size=(2, 50_000))
MAP = np.sin(np.add.outer(np.arange(1000), np.arange(1000)) / 50) + random.random((1000, 1000))

def _film(draw):
    for step in range(10**6):
        yield View(*draw(step / 10), readout=step)

@widget()
def light():
    k = np.arange(40)
    wave = lambda time: np.sin(k / 4 + time)
    return _film(lambda s: [Panel(line(k, wave(s))), Panel(heatmap(np.outer(wave(s), wave(0))))])

@widget()
def points():
    return _film(lambda s: [Panel(dots(X + np.sin(s) * Y, Y))])

@widget()
def coloured():
    return _film(lambda s: [Panel(dots(X, Y, opacity=0.5, color=CYCLIC((X / 4 + s) % 1)))])

@widget()
def series():
    return _film(lambda s: [Panel(line(np.arange(len(X)), (X + np.sin(s) * Y).cumsum()))])

@widget()
def walk():
    return _film(lambda s: [Panel(line((X + np.sin(s) * Y).cumsum(), Y.cumsum()))])

@widget()
def cells():
    return _film(lambda s: [Panel(heatmap(MAP + np.sin(s)), square=True)])
"""
DENSE = {
    "points": "50,000 dots",
    "coloured": "  each of its own colour, translucent",
    "series": "A line of 50,000 points",
    "walk": "  tangled, as a random walk",
    "cells": "A noisy map of 1000 × 1000",
}
# The milliseconds between the frames that the browser has painted with a new view.
PLAY = """async ([name, count]) => {
    const figure = document.querySelector(`[data-widget=${name}]`), times = [];
    const frame = () => new Promise(requestAnimationFrame), output = figure.querySelector("output");
    figure.scrollIntoView();
    await frame().then(frame);
    figure.querySelector(".play").click();
    await new Promise((done) => {
        const note = (now) => times.at(-1) !== now && times.push(now) > count && done();
        const watcher = new MutationObserver(() =>
            times.length > count ? watcher.disconnect() : requestAnimationFrame(note));
        watcher.observe(output, { childList: true });
    });
    figure.querySelector(".play").click();
    return times.slice(1).map((time, i) => time - times[i]);
}"""


def _play(page: Page, name: str, count: int) -> str:
    """The processor's time is that of all the tab's threads, and holds on a busy machine too."""
    before = sum(tab().cpu_times()[:2])
    frame = statistics.mean(page.evaluate(PLAY, [name, count]))
    spent = 1000 * (sum(tab().cpu_times()[:2]) - before) / count
    return f"{frame:.0f} ms a frame, {spent:.0f} ms of the processor"


def run() -> None:
    text = "".join(f"/// widget | {name}\n///\n" for name in ("light", *DENSE))
    with scratch() as root, fresh_page() as page:
        write(root, {"content/a/en.md": text, "content/a/widgets.py": WIDGETS})
        cost(*GENERATOR, "build", root)
        file = root / "build/site/en/a/index.html"
        sizes = [len(figure) for figure in file.read_text("utf-8").split("<figure")[2:]]
        page.set_default_timeout(300_000)
        page.goto(file.as_uri())
        page.wait_for_function("!document.querySelector('[aria-busy], [data-state=static]')")
        for (name, what), size in zip(DENSE.items(), sizes, strict=True):
            show(what, f"{_play(page, name, 30)}; {size / 1000:.0f} kB in the page")
        for frames, count in ((1000, 1000), (5000, 4000), (10_000, 5000)):
            pace = _play(page, "light", count)
            memory = tab_megabytes(page)
            show(f"A line and a small map, up to frame {frames:,}", f"{pace}; {memory:.0f} MB")
