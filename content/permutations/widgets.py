"""The article's live figures. They run in the reader's browser."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from s5 import IMAGES, NAMES, PARITY, S5, SHIFTED_TYPES, TYPE_NAMES, TYPES

from generator.algebra import characters, groups, isotypic
from generator.algebra.groups import Integers
from generator.algebra.network import softmax
from generator.algebra.permutations import cycle_notation, cycle_type, type_notation
from generator.widgets import (
    BLUE,
    CATEGORIES,
    GREEN,
    GREY,
    INK,
    RED,
    SYMBOLS,
    Axis,
    Choice,
    Panel,
    Record,
    Slider,
    Steps,
    Table,
    View,
    arrows,
    bars,
    dots,
    handle,
    line,
    rule,
    t,
    text,
    widget,
)
from generator.widgets.marks import Mark

ELEMENTS = np.arange(S5.order)
NUMBER = {str(name): z for z, name in enumerate(NAMES)}
BY_TYPE = {
    kind: {NUMBER[name]: name for name in sorted(NAMES[k == TYPES].tolist())}
    for k, kind in enumerate(TYPE_NAMES)
}
WORDS = {"xy": "x·y", "xyx": "x·y·x", "conjugation": "x·y·x⁻¹"}
METHODS = {
    "pca": "PCA",
    "tsne": "t-SNE",
    "tsne15": "PCA 15 → t-SNE",
    "tsne3": "PCA 3 → t-SNE",
    "even": "PCA 3 → t-SNE, even only",
    "odd": "PCA 3 → t-SNE, odd only",
    "umap": "UMAP",
}


def _diagram(name: str, z: int) -> Panel:
    """Five points in a ring, and an arrow from each to its image. A factor's can be redrawn."""
    ring = 1j * np.exp(-2j * np.pi * np.arange(5) / 5)
    moved = IMAGES[z] != np.arange(5)
    start, end = ring[moved], ring[IMAGES[z]][moved]
    loop = 1.32 + 0.17 * np.exp(1j * np.linspace(-2.55, 2.55, 20))
    color = CATEGORIES[TYPES[z]]

    def redraw(source: int, to: complex) -> dict[str, int]:
        """The arrow that pointed there takes the place that this one has left."""
        images, target = IMAGES[z].copy(), abs(ring - to).argmin()
        images[images == target], images[source] = images[source], target
        return {name: NUMBER[cycle_notation(images)]}

    handles = [
        handle(point, color=color, names=[f"{i + 1} → {j + 1}"], sets=partial(redraw, i))
        for i, (point, j) in enumerate(zip(ring, IMAGES[z], strict=True))
    ]
    written = str(NAMES[z]).replace(" ", r"\,")
    return Panel(
        arrows(start + 0.2 * np.sign(end - start), end, bend=18, head=7, gap=15, color=color),
        *(line(point * loop, color=color) for point in ring[~moved]),
        dots(ring, size=12, hollow=True, color=GREY),
        text(ring, labels=range(1, 6)),
        *(handles if name in ("x", "y") else ()),
        title=f"${name} = {written}$",
        x=Axis(limits=(-1.7, 1.7), hidden=True),
        y=Axis(limits=(-1.1, 1.52), hidden=True),
        height=264,
    )


def _by_type(points: ArrayLike, types: Integers = TYPES, control: str = "") -> list[Mark]:
    """A click on a point gives its permutation to `control`, if one is named."""
    points = np.asarray(points)
    marks = []
    for k, (kind, color, symbol) in enumerate(zip(TYPE_NAMES, CATEGORIES, SYMBOLS, strict=True)):
        z = ELEMENTS[(types == k) & np.isfinite(points)]
        paint = partial(dots, size=3.8, symbol=symbol, color=color, label=kind)
        marks.append(paint(points[z], names=NAMES[z], sets={control: z} if control else None))
    return [*marks, dots(points[types == 0], size=5.5, symbol="star", color=INK)]  # again, on top


def _by_parity(points: ArrayLike) -> list[Mark]:
    points = np.asarray(points)
    even, odd = ((k == PARITY) & np.isfinite(points) for k in range(2))
    return [
        dots(points[even], names=NAMES[even], size=3.8, color=BLUE, label="even"),
        dots(points[odd], names=NAMES[odd], size=3.8, color=RED, hollow=True, label="odd"),
    ]


def _map(*marks: Mark, method: str) -> Panel:
    name = {"pca": "PCA", "umap": "UMAP"}.get(method, "t-SNE")
    frame = {-1.1: "", 1.1: ""}
    x, y = (Axis(f"{name} {i}", limits=(-1.1, 1.1), ticks=frame) for i in (1, 2))
    return Panel(*marks, x=x, y=y, square=True)


@widget(
    x=Choice("$x$", BY_TYPE, default=NUMBER["(1 2 3)(4 5)"]),
    y=Choice("$y$", BY_TYPE, default=NUMBER["(3 4)"]),
)
def multiply(x: int, y: int) -> View:
    panels, lines = [], []
    for name, z in {"x": x, "y": y, "xy": S5.table[x, y]}.items():
        title, kind = f"{name} = {NAMES[z]}", TYPE_NAMES[TYPES[z]]
        parity = t("odd" if PARITY[z] else "even")
        panels.append(_diagram(name, z))
        lines.append(t("{title}: type {kind}, {parity}", title=title, kind=kind, parity=parity))
    return View(*panels, readout="\n".join(lines))


@widget(
    run=Choice("Task", WORDS),
    x=Choice("$x$", BY_TYPE, default=NUMBER["(1 2 3)(4 5)"]),
    y=Choice("$y$", BY_TYPE, default=NUMBER["(3 4)"]),
)
def predict(run: str, x: int, y: int, xy: Record, xyx: Record, conjugation: Record) -> View:
    network = {"xy": xy, "xyx": xyx, "conjugation": conjugation}[run].network
    p = softmax(network.logits(x, y).astype(float))
    guess, answer = p.argmax(), S5.evaluate(network.word)[x, y]

    order = np.lexsort([TYPES, PARITY])  # the even outputs first
    colors = np.where(order == answer, GREEN, GREY)
    chart = Panel(
        bars(ELEMENTS, p[order].clip(1e-9), names=NAMES[order], color=colors),
        rule(x=59.5, color=INK),
        x=Axis("Output", limits=(-1, 120), ticks={30: "60 even", 90: "60 odd"}),
        y=Axis("Probability", limits=(1e-9, 1), log=True),
    )
    says = t("The network says {name}: {p:.2%}", name=NAMES[guess], p=p[guess])
    truth = t("The right answer is {name}: {p:.2%}", name=NAMES[answer], p=p[answer])
    return View(chart, readout=f"{says}\n{truth}")


@widget(
    run=Choice("Task", WORDS | {"xy_long": "x·y, ten times as long"}),
    method=Choice("Method", METHODS, default="tsne"),
    epoch=Steps(
        "Epoch",
        lambda atlas, run, method: [e for e in atlas[run] if method in atlas[run][e].pictures],
        play=True,
    ),
    colouring=Choice("Colouring", {"type": "by cycle type", "parity": "by parity"}),
)
def projection(run: str, method: str, epoch: int, colouring: str, atlas: Record) -> View:
    frame = atlas[run][epoch]
    paint = _by_type if colouring == "type" else _by_parity
    return View(
        _map(*paint(frame.pictures[method]), method=method),
        readout=t(
            "Accuracy {accuracy:.1%}. In the full space, the nearest neighbour has the same "
            "parity for {parity:.0%} of permutations and the same type for {types:.0%}.",
            **frame,
        ),
    )


@widget(run=Choice("Task", WORDS), origin=Choice("Origin", BY_TYPE, default=NUMBER["(1 2 3)"]))
def symmetry(run: str, origin: int, atlas: Record) -> View:
    frame = atlas[run][1000]
    points, scores = frame.pictures["tsne"], frame.scores
    ring = dots(points[origin], size=10, hollow=True, color=INK)
    place = 1 + np.argsort(np.argsort(-scores, kind="stable"))
    ranking = Panel(
        dots(place, scores, names=NAMES, size=2, color=GREY, sets="origin"),
        dots(place[0], scores[0], size=5, color=RED, label="true identity"),
        dots(place[origin], scores[origin], size=10, hollow=True, color=INK, label="your origin"),
        x="Origins, best first",
        y=Axis("Agreement", limits=(0, 1.05)),
        height=340,
    )
    picture = _map(*_by_type(points, SHIFTED_TYPES[origin], "origin"), ring, method="tsne")
    readout = t(
        "Agreement is {yours:.2f} with the origin at {name}, and {true:.2f} at the identity.",
        yours=scores[origin],
        name=NAMES[origin],
        true=scores[0],
    )
    return View(picture, ranking, readout=readout)


def _class_names(group: str, elements: Integers) -> tuple[list[str], list[str]]:
    """Cycle types. Where one is two classes, the second gets a prime, and a note says which."""
    permutations = groups.group(group).permutations
    if permutations is None:
        return list(map(str, elements)), []
    examples = permutations[elements]
    kinds = [type_notation(cycle_type(images)) for images in examples]
    names = [kind + "′" * kinds[:n].count(kind) for n, kind in enumerate(kinds)]
    notes = [
        t("Class {name} is that of {example}.", name=name, example=cycle_notation(images))
        for name, kind, images in zip(names, kinds, examples, strict=True)
        if kinds.count(kind) > 1
    ]
    return names, notes


@widget(group=Choice("Group", ["S3", "S4", "S5", "A5", "D5", "Z5"], default="S5"))
def character_table(group: str) -> View:
    table = characters.character_table(group)
    columns, notes = _class_names(group, table.representatives)
    if table.names[0] == "1a":
        notes.append(t("A row is named by its dimension, with a letter to tell equal ones apart."))
    rows = [
        [name, *(chi if chi.imag else chi.real for chi in row.round(2).tolist())]
        for name, row in zip(table.names, table.values, strict=True)
    ]
    squares = " + ".join(f"{d}²" for d in table.dimensions)
    total = t("Squared dimensions: {sum} = {order}", sum=squares, order=table.sizes.sum())
    return View(
        Table(["Class", *columns], [["Size", *table.sizes], *rows], marked=0),
        readout=f"{' '.join(notes)}\n{total}".strip(),
    )


@widget(
    run=Choice("Task", WORDS | {"cosets": "x·y, weight decay"}),
    epoch=Steps("Epoch", lambda measures, run: list(measures[run]), default=1000, play=True),
)
def irreps(run: str, epoch: int, measures: Record) -> View:
    parts, frames = isotypic.irreps("S5"), measures[run]
    shares = {e: np.array(list(frames[e].shares.values())) for e in frames}
    rows, colors = -np.arange(7), [INK, BLUE, GREY, GREY, GREY, GREY, RED]
    now = Panel(
        arrows(1j * rows, shares[epoch] + 1j * rows, head=0, color=colors),
        dots(shares[epoch], rows, size=4, color=colors),
        dots(parts.noise, rows, hollow=True, size=6, color=INK, label="noise"),
        x=Axis("Share of the output layer", limits=(0, 0.5)),
        y=Axis("Representation", (-6.6, 0.6), dict(zip(rows, parts.names, strict=True))),
    )
    time = np.maximum(list(frames), 3)  # a log scale has no room for epoch 0
    ratios = (np.array(list(shares.values())) / parts.noise).T
    labels = ["trivial", "standard", "", "", "", "", "sign"]
    curves = [
        line(time, ratio, color=color, label=label)
        for ratio, color, label in zip(ratios, colors, labels, strict=True)
    ]
    history = Panel(
        *curves,
        rule(x=max(epoch, 3)),
        x=Axis("Epoch", ticks={3: "0", 10: "10", 100: "100", 1000: "1000"}, log=True),
        y=Axis("Share over that of noise", (0.05, 80), [0.1, 1, 10], log=True),
    )
    readout = t(
        "Accuracy {accuracy:.1%}. Share of the sign: {sign:.1%}, against {noise:.1%} in noise.",
        accuracy=frames[epoch].accuracy,
        sign=shares[epoch][-1],
        noise=parts.noise[-1],
    )
    return View(now, history, readout=readout)


@widget(neuron=Slider("Neuron", 0, 127, default=lambda neurons: neurons.example))
def cosets(neuron: int, neurons: Record) -> View:
    weights, found = neurons.weights[neuron], neurons.each[neuron]
    count, size = found.cosets.shape
    blocks = found.cosets[weights[found.cosets].mean(axis=1).argsort()]  # one coset in each row
    colors = np.where(ELEMENTS // size % 2, BLUE, INK)
    plain = Panel(
        dots(ELEMENTS, weights, names=NAMES, size=2.5, color=GREY),
        x="$x$, in dictionary order",
        y="Weight",
    )
    grouped = Panel(
        rule(x=np.arange(1, count) * size - 0.5, opacity=0.5),
        dots(ELEMENTS, weights[blocks.flat], names=NAMES[blocks.flat], size=2.5, color=colors),
        x="$x$, by cosets $Hg$",
        y="Weight",
    )
    subgroup = t("H = ⟨{a}⟩, of order {size}.", a=", ".join(found.generators), size=size)
    fit = t("Its {n} cosets explain {share:.1%} of the variance.", n=count, share=found.explained)
    return View(plain, grouped, readout=f"{subgroup}\n{fit}")
