"""The live figures. They run in the reader's browser, which has NumPy but no torch."""

import re

import numpy as np
from forward import HEADS, Array, ask
from sums import KINDS

from generator.widgets import (
    BLUE,
    CYCLIC,
    GREY,
    INK,
    ORANGE,
    RED,
    SEQUENTIAL,
    Axis,
    Choice,
    Mark,
    Panel,
    Record,
    Shared,
    Slider,
    Steps,
    Text,
    View,
    bars,
    dots,
    heatmap,
    line,
    t,
    text,
    widget,
)

COLORS = dict(zip(KINDS, (GREY, ORANGE, BLUE), strict=True))
NETWORK = Shared(Choice("Network", {"decayed": "With decay", "plain": "Without decay"}))
PERCENT = {0: "0%", 0.5: "50%", 1: "100%"}
PALE = (0, 2.5)  # limits that keep shares in the part of a scale on which text can be read


def percentages(shares: Array) -> Mark:
    """Writes each share in its cell of a map."""
    rows, columns = np.nonzero(np.isfinite(shares))
    labels = [t("{share:.0%}", share=share) for share in shares[rows, columns].round(2)]
    return text(columns, rows, labels=labels)


def table(kinds: Array, answers: Array, *others: Mark) -> Panel:
    """A dot for each sum. Choosing one types it."""
    marks = []
    for index, (kind, color) in enumerate(COLORS.items()):
        a, b = np.nonzero(kinds == index)
        sums = [f"{x} + {y}" for x, y in zip(a, b, strict=True)]
        size = 1.5 if kind == "seen" else 3
        marks.append(
            dots(a, b, size=size, names=sums, sets={"typed": sums}, color=color, label=kind)
        )
    a, b = np.nonzero(answers != np.indices(kinds.shape).sum(axis=0) % len(kinds))
    marks.append(dots(a, b, size=5, hollow=True, color=RED, label="wrong"))
    return Panel(*marks, *others, title="All the sums", x="$a$", y="$b$", square=True)


def looks(attention: Array, tokens: list[str]) -> Panel:
    return Panel(
        heatmap(attention.T, scale=SEQUENTIAL, limits=PALE, ends=()),
        percentages(attention.T),
        title="Attention",
        x=Axis("Token", ticks=dict(enumerate(tokens))),
        y=Axis("Head", (HEADS - 0.5, -0.5), ticks={head: str(head + 1) for head in range(HEADS)}),
    )


@widget(typed=Text("A sum", lambda networks: networks.example, limit=20), network=NETWORK)
def question(typed: str, network: str, networks: Record) -> View:
    answers, modulus = networks.answers[network], len(networks.kinds)
    numbers = [int(number) for number in re.findall(r"\d+", typed)]
    if not re.fullmatch(r" *\d+ *\+ *\d+[ =]*", typed) or max(numbers) >= modulus:
        return View(
            table(networks.kinds, answers),
            looks(np.full((3, HEADS), np.nan), ["$a$", "$b$", "="]),
            readout=t("Type two numbers from 0 to {n}, as in 7 + 5.", n=modulus - 1),
        )
    a, b = numbers
    chances, attention = ask(networks.weights[network], a, b)
    right, answer = (a + b) % modulus, chances.argmax()
    verdict = t("Right") if answer == right else t("Wrong: it is {right}", right=right)
    return View(
        table(networks.kinds, answers, dots(a, b, size=8, hollow=True, color=INK)),
        looks(attention, [str(a), str(b), "="]),
        readout=t(
            "To this {kind} sum it answers {answer}, and is {sure:.0%} sure. {verdict}.",
            kind=t(KINDS[networks.kinds[a, b]]),
            answer=answer,
            sure=chances[answer],
            verdict=verdict,
        ),
    )


@widget(
    decay=Steps("Weight decay", lambda sweep: sweep.grid.weight_decay, default=1),
    fraction=Steps("Share seen", lambda sweep: sweep.grid.train_fraction, default=0.6),
)
def recipes(decay: float, fraction: float, sweep: Record) -> View:
    decays, fractions = sweep.grid.weight_decay, sweep.grid.train_fraction
    accuracy = sweep.array("accuracy.new").mean(axis=-1)  # (decays, fractions), over the seeds
    grid = Panel(
        heatmap(
            accuracy,
            scale=SEQUENTIAL,
            limits=PALE,
            ends=(),
            names=[[t("Decay {d}, {f:.0%} seen", d=d, f=f) for f in fractions] for d in decays],
            sets=lambda x, y: {"decay": decays[y], "fraction": fractions[x]},
            marked=(fractions.index(fraction), decays.index(decay)),
        ),
        percentages(accuracy),
        title="Accuracy on new sums",
        x=Axis("Share seen", ticks=dict(enumerate(map(str, fractions)))),
        y=Axis("Weight decay", ticks=dict(enumerate(map(str, decays)))),
    )
    runs = sweep.at(weight_decay=decay, train_fraction=fraction).seeds
    curves = [
        line(run.curves.step[1:], run.curves[kind][1:], color=color, width=1.3, label=kind)
        for kind, color in COLORS.items()
        for run in runs
    ]
    each = ", ".join(t("{share:.0%}", share=run.accuracy.new) for run in runs)
    return View(
        grid,
        Panel(
            *curves,
            title="This cell's training",
            x=Axis("Step", log=True),
            y=Axis("Accuracy", (0, 1.03), PERCENT),
        ),
        readout=t("On new sums, its seeds end at {each}.", each=each),
    )


@widget(
    step=Steps("Step", lambda clocks: clocks.steps, lambda clocks: clocks.steps[-1], play=True),
    network=NETWORK,
    k=Slider(
        "Frequency $k$",
        1,
        lambda clocks: clocks.plain.shares.shape[1],
        default=lambda clocks, network: clocks[network].shares[-1].argmax() + 1,
    ),
)
def clock(step: int, network: str, k: int, clocks: Record) -> View:
    time = clocks.steps.index(step)
    shares, points = clocks[network].shares[time], clocks[network].points[time, k - 1]
    frequencies, numbers = np.arange(len(shares)) + 1, np.arange(len(points))
    colors = np.where(frequencies == k, INK, GREY)
    spectrum = Panel(
        bars(frequencies, shares, color=colors, sets={"k": frequencies}),
        title="The waves",
        x=Axis("Frequency $k$", ticks=frequencies),
        y=Axis("Share of the variance", (0, 1), PERCENT),
    )
    reach = 0.15 + max(abs(each.points).max() for each in (clocks.decayed, clocks.plain))
    plane = Axis(limits=(-reach, reach), hidden=True)
    face = Panel(
        dots(points, size=4.5, color=CYCLIC(numbers * k / len(numbers) % 1)),
        text(points + 0.08 * np.exp(1j * np.angle(points)), labels=numbers, size=11),
        title="The numbers, on this wave's plane",
        x=plane,
        y=plane,
        square=True,
    )
    readout = t("Frequency {k} holds {share:.0%} of the variance.", k=k, share=shares[k - 1])
    return View(spectrum, face, readout=readout)
