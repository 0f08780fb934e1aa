"""The live figures. They run in the reader's browser, which has NumPy but no torch."""

import numpy as np
from drawing import BRUSH, SIZE, shrink, three
from forward import Array, read

from generator.widgets import (
    BLUE,
    GREY,
    INK,
    RED,
    SEQUENTIAL,
    Axis,
    Canvas,
    Panel,
    Record,
    Slider,
    View,
    bars,
    handle,
    heatmap,
    image,
    line,
    rule,
    t,
    text,
    widget,
)

DIGITS = np.arange(10)


@widget(ink=Canvas("Draw a digit", size=SIZE, brush=BRUSH, default=three()))
def draw(ink: Array, reader: Record) -> View:
    if ink.any():
        pixels = shrink(ink)
        chances = read(reader.weights, pixels)
        readout = t("It reads {n}, and is {sure:.0%} sure.", n=chances.argmax(), sure=chances.max())
    else:
        pixels, chances, readout = np.zeros((8, 8)), np.zeros(10), t("Draw a digit.")
    return View(
        Panel(image(1 - pixels), title="What it sees", square=True),
        Panel(
            bars(DIGITS, chances, color=np.where(chances == chances.max(), BLUE, GREY)),
            title="What it reads",
            x=Axis("Digit", ticks=DIGITS),
            y=Axis("Probability", (0, 1)),
        ),
        readout=readout,
    )


def gallery(exam: Record, chosen: Array, title: str) -> Panel:
    """The nine least sure of the chosen images, each over its label and the network's guess."""
    found = np.flatnonzero(chosen)
    marks = []
    for place, i in enumerate(found[exam.confidence[found].argsort()][:9]):
        x, y = 12 * (place % 3), 12 * (place // 3)
        caption = t("{a} → {b}", a=exam.labels[i], b=exam.guesses[i])
        card = np.pad(1 - exam.images[i], ((0, 3), (1, 1)), constant_values=1)
        marks += [image(card, x - 1, y), text(x + 3.5, y + 9, labels=caption)]
    x_axis, y_axis = Axis(limits=(-2, 33), hidden=True), Axis(limits=(35, -1), hidden=True)
    return Panel(*marks, title=title, x=x_axis, y=y_axis, square=True)


@widget(
    label=Slider("Written", 0, 9, default=lambda exam: exam.worst.label),
    guess=Slider("Read as", 0, 9, default=lambda exam: exam.worst.guess),
)
def confusion(label: int, guess: int, exam: Record) -> View:
    mistakes = np.where(np.eye(10), 0, exam.counts)
    names = [
        [t("{a} read as {b}: {n}", a=a, b=b, n=exam.counts[a, b]) for b in DIGITS] for a in DIGITS
    ]
    rows, columns = np.nonzero(exam.counts)
    counts = exam.counts[rows, columns]
    table = Panel(
        heatmap(
            mistakes,
            scale=SEQUENTIAL,
            limits=(0, 2 * exam.worst.count),  # the pale half, on which numbers can be read
            names=names,
            sets=("guess", "label"),
            marked=(guess, label),
            ends=(),
        ),
        text(columns, rows, labels=counts, color=np.where(rows == columns, GREY, INK)),
        title="All the test images",
        x=Axis("Read as", ticks=DIGITS),
        y=Axis("Written", (9.5, -0.5), ticks=DIGITS),
        square=True,
    )
    chosen = (exam.labels == label) & (exam.guesses == guess)
    readout = t("{a} was read as {b} in {n} {n:image|images}.", a=label, b=guess, n=chosen.sum())
    return View(table, gallery(exam, chosen, "Those of this cell"), readout=readout)


@widget(needed=Slider("The bar", 0, 99, default=90, unit="%"))
def doubt(needed: int, exam: Record) -> View:
    levels = np.arange(100)
    wrong = exam.guesses != exam.labels
    unsure = 100 * exam.confidence < levels[:, None]  # (levels, images)
    chart = Panel(
        line(levels, 100 * unsure[:, wrong].mean(axis=1), color=RED, label="Wrong answers"),
        line(levels, 100 * unsure[:, ~wrong].mean(axis=1), color=BLUE, label="Right answers"),
        rule(x=needed),
        handle(needed, 100, sets=("needed", None), names="The bar", color=GREY),
        title="What the bar stops",
        x=Axis("Confidence needed, %", (0, 100)),
        y=Axis("Set aside, %", (0, 105)),
    )
    slipped = wrong & ~unsure[needed]
    readout = t(
        "{n} of {total} images are set aside, and {left} of {wrong} mistakes get through.",
        n=unsure[needed].sum(),
        total=len(wrong),
        left=slipped.sum(),
        wrong=wrong.sum(),
    )
    return View(chart, gallery(exam, slipped, "Mistakes that get through"), readout=readout)
