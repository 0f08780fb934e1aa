"""The article's live figures, in the order of their appearance."""

from collections.abc import Iterator
from functools import partial
from random import Random

import flow
import numpy as np
from numpy.typing import NDArray

from generator.algebra import fourier, network
from generator.algebra.groups import Integers
from generator.algebra.network import Floats
from generator.algebra.waves import construct
from generator.widgets import (
    BLUE,
    CYCLIC,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SEQUENTIAL,
    Axis,
    Button,
    Choice,
    Panel,
    Record,
    Shared,
    Slider,
    Steps,
    Toggle,
    View,
    arrows,
    bars,
    circle,
    dots,
    handle,
    heatmap,
    line,
    rule,
    t,
    text,
    widget,
)
from generator.widgets.palette import Scale

Pairs = NDArray[np.bool_]  # yes or no for each pair of summands

PRIMES = [2, 3, 5, 7, 11, 13, 17, 23, 31, 71]
RE, IM = r"$\mathrm{Re}$", r"$\mathrm{Im}$"
ANGLES = {-np.pi: r"$-\pi$", 0: "0", np.pi: r"$\pi$"}
PERCENT = Axis("", (0, 1.03), ticks={0: "0", 0.5: "50", 1: "100"})
NEURON = Shared(
    Slider(
        "Neuron",
        0,
        lambda neurons: len(neurons.purity) - 1,
        default=lambda neurons: neurons.example,
    )
)


def _unit(label: str) -> Axis:
    return Axis(label, (-1.3, 1.3), ticks=[-1, 0, 1])


@widget(
    p=Choice("Modulus $p$", [11, 17, 23, 31], default=31),
    width=Slider("Neurons", 4, 64, default=48, step=4),
    hide=Slider("Hidden pairs", 0, 70, step=10, unit="%"),
    poster=22,
)
def playground(p: int, width: int, hide: int) -> Iterator[View]:
    rate, decay = 0.02, 1.0
    random = Random(0)
    noise = np.array([random.random() for _ in range(3 * p * width)]).reshape(3, p, width)
    weights = ((2 * noise - 1) / (2 * p) ** 0.5).astype(np.float32)
    left, right, out = weights  # for a, for b and for the answer
    a, b = np.divmod(np.arange(p * p), p)
    answers = (a + b) % p
    seen = np.array(random.sample(range(p * p), p * p)) >= p * p * hide / 100
    mean, square = np.zeros((2, *weights.shape))
    history = []
    for epoch in range(1001):
        inner = left[a] + right[b]  # (pairs, neurons)
        logits = inner**2 @ out.T  # (pairs, p)
        if epoch % (2 if epoch < 60 else 10 if epoch < 300 else 25) == 0:
            history.append((epoch, logits.argmax(axis=1) == answers))
            yield _progress(left, logits.argmax(axis=1), seen, history)

        # The gradient of the cross-entropy on the pairs that the network sees.
        error = network.softmax(logits)
        error[np.arange(p * p), answers] -= 1
        error *= seen[:, None] / seen.sum()
        back = (2 * inner * (error @ out)).reshape(p, p, width)
        gradient = np.array([back.sum(axis=1), back.sum(axis=0), error.T @ inner**2])

        # A step of AdamW.
        mean += 0.1 * (gradient - mean)
        square += 0.02 * (gradient**2 - square)
        spread = np.sqrt(square / (1 - 0.98 ** (epoch + 1))) + 1e-8
        weights -= rate * (mean / (1 - 0.9 ** (epoch + 1)) / spread + decay * weights)


def _progress(
    left: Floats, guesses: Integers, seen: Pairs, history: list[tuple[int, Pairs]]
) -> View:
    """A frame of the playground. `history` has, for some epochs, which pairs were right."""
    p, (epochs, hits) = len(left), map(np.array, zip(*history, strict=True))
    power = fourier.power(left)[1:]
    by_purity = np.argsort(power.max(axis=0) / power.sum(axis=0))
    purest = dict(zip(power.argmax(axis=0)[by_purity], by_purity, strict=True))  # by frequency
    slowest = [purest[m] for m in sorted(purest)[:4]]
    rows = 0.4 * left.T[slowest] / abs(left.T[slowest]).max(axis=1, keepdims=True)
    waves = [
        draw(range(p), row - n)
        for n, row in enumerate(rows)
        for draw in (partial(line, width=1.2), partial(dots, size=2))
    ]
    curves = [line(epochs[1:], hits[1:, seen].mean(axis=1), label="seen pairs")]
    readout = t("Epoch {n}: accuracy {share:.0%}", n=epochs[-1], share=hits[-1, seen].mean())
    if not seen.all():
        hidden = hits[:, ~seen].mean(axis=1)
        curves.append(line(epochs[1:], hidden[1:], color=ORANGE, label="hidden pairs"))
        readout += t(" on the seen pairs, {share:.0%} on the hidden ones", share=hidden[-1])
    table = heatmap(guesses.reshape(p, p).T, scale=CYCLIC, limits=(0, p))
    time = Axis("Epoch", (2, 1.5 * max(1000, epochs[-1])), log=True)
    height, chart = Axis("Weight", (-3.5, 0.5), ticks=[]), partial(Panel, height=280)
    return View(
        chart(*waves, title="A few neurons", x="$a$", y=height),
        chart(table, title="Answers to $a + b$", x="$a$", y="$b$"),
        chart(*curves, title="Accuracy, %", x=time, y=PERCENT),
        readout=readout,
        seconds=0.15,
    )


@widget(
    theta=Slider(r"Rotation $\theta$", 0, 360, default=60, unit="°"),
    phi=Slider("Direction of $v$", 0, 360, default=20, unit="°"),
)
def rotation(theta: int, phi: int) -> View:
    cos, sin = np.cos(np.radians(theta)), np.sin(np.radians(theta))
    matrix = np.array([[cos, -sin], [sin, cos]])
    v = np.array([np.cos(np.radians(phi)), np.sin(np.radians(phi))])
    before, after = complex(*v), complex(*matrix @ v)
    plane = [
        circle(),
        line([-1.25 * before, 1.25 * before], color=BLUE, width=1, dashed=True),
        arrows(0, before, color=BLUE, width=3, label="$v$"),
        arrows(0, after, color=RED, label=r"$R(\theta)v$"),
        handle(after, color=RED, names=["R(θ)v"], sets=lambda z: {"theta": _degrees(z / before)}),
        handle(before, color=BLUE, names=["v"], sets=lambda z: {"phi": _degrees(z)}),
    ]
    roots = np.linalg.eigvals(matrix)
    spectrum = [circle(), rule(y=0), dots(roots, size=6, color=ORANGE, label=r"$\lambda$")]
    parallel = np.isclose(np.linalg.det([v, matrix @ v]), 0)
    verdict = t("v is an eigenvector") if parallel else t("v is not an eigenvector")
    return View(
        Panel(*plane, title="The plane", x=_unit("$x$"), y=_unit("$y$"), square=True),
        Panel(*spectrum, title="Eigenvalues", x=_unit(RE), y=_unit(IM), square=True),
        readout=t("λ = {x:.3f} ± {y:.3f}i\n", x=cos, y=abs(sin)) + verdict,
    )


def _degrees(z: complex) -> int:
    return round(np.angle(z, deg=True)) % 360


@widget(
    p=Choice("Order $p$", PRIMES, default=7),
    m=Slider("Frequency $m$", 0, lambda p: p - 1, default=2),
    k=Slider("Element $k$", 0, lambda p: p - 1, default=3),
)
def characters(p: int, m: int, k: int) -> View:
    chi = np.exp(2j * np.pi * m * np.arange(p) / p)
    points = p if m else 1
    marks = [
        circle(),
        dots(chi[:points], color=BLUE, names=[f"k = {n}" for n in range(points)], sets="k"),
        dots(chi[k], color=RED, size=6),
        arrows(chi[:k], chi[1 : k + 1], color=BLUE, opacity=0.6, gap=7),
        text(1.16 * chi[k], labels=[k], color=RED, size=16),
    ]
    value = t("χ({k}) = exp(2πi·{m}·{k}/{p}) = {z:.3f}", p=p, m=m, k=k, z=chi[k])
    return View(Panel(*marks, x=_unit(RE), y=_unit(IM), square=True), readout=value)


@widget(
    p=Choice("Order $p$", PRIMES, default=17),
    m=Slider("Frequency $m$", 0, lambda p: p - 1, default=1),
    h=Slider("Shift $h$", 0, lambda p: p - 1, default=3),
)
def shift(p: int, m: int, h: int) -> View:
    k = np.arange(p)
    cos, sin = np.cos(2 * np.pi * m * k / p), np.sin(2 * np.pi * m * k / p)
    shifted = np.roll(cos, h)
    (x, y), _, dimension, _ = np.linalg.lstsq(np.c_[cos, sin], shifted, rcond=1e-9)
    graph = [bars(k, shifted, color=RED, opacity=0.7), line(k, cos, color=BLUE, dashed=True)]
    plane = [
        circle() if dimension == 2 else rule(y=0),
        arrows(0, 1, color=BLUE, width=3),
        arrows(0, x + 1j * y, color=RED),
    ]
    across, up = _unit(r"$\cos_m$"), _unit(r"$\sin_m$")
    space = t("Dimension of the subspace: {d}", d=dimension)
    return View(
        Panel(*graph, title="The shifted cosine", x="Element $k$", y=_unit("Value"), height=328),
        Panel(*plane, title="Its coordinates", x=across, y=up, square=True),
        readout=t("Coordinates: ({x:.3f}, {y:.3f})\n", x=x, y=y) + space,
    )


@widget(n=Slider("Steps $N$", 1, 500, default=30), redraw=Button("Draw again"))
def random_walk(n: int, redraw: int) -> View:
    steps = np.exp(2j * np.pi * np.random.default_rng(redraw).random(n))
    walk, count = np.cumsum(steps), np.arange(1, n + 1)
    paths = [
        arrows(0, n, color=BLUE, label="equal phases"),
        line(np.r_[0, walk], color=RED, width=1.3, label="random phases"),
        dots(walk[-1], color=RED),
    ]
    means = [
        line([1, 500], [1, 1], color=BLUE, label="$1$"),
        line([1, 500], [1, 500**-0.5], color=GREY, dashed=True, label=r"$1/\sqrt{N}$"),
        line(count, abs(walk) / count, color=RED, width=1.3),
        dots(n, abs(walk[-1]) / n, color=RED),
    ]
    x = Axis("Steps $N$", (1, 500), ticks=[1, 10, 100], log=True)
    y = Axis("|sum| / $N$", (0.002, 1.5), ticks=[0.01, 0.1, 1], log=True)
    return View(
        Panel(*paths, title="The sum of $N$ unit vectors", x=RE, y=IM, square=True),
        Panel(*means, title="Its length per step", x=x, y=y, height=328),
        readout=t("N = {n}, √N = {r:.2f}, |sum| = {s:.2f}", n=n, r=n**0.5, s=abs(walk[-1])),
    )


@widget(
    p=Choice("Order $p$", PRIMES, default=31),
    frequencies=Slider("Frequencies $M$", 1, lambda p: p // 2, default=4),
    a=Slider("$a$", 0, lambda p: p - 1, default=8),
    b=Slider("$b$", 0, lambda p: p - 1, default=11),
)
def ideal_logits(p: int, frequencies: int, a: int, b: int) -> View:
    q, m, answer = np.arange(p), np.arange(1, frequencies + 1), (a + b) % p
    logits = np.cos(2 * np.pi * np.outer(m, a + b - q) / p).mean(axis=0)
    lead = logits[answer] - np.delete(logits, answer).max()
    chart = bars(q, logits, color=np.where(q == answer, GREEN, GREY))
    return View(
        Panel(chart, x="Answer $q$", y=Axis("Logit", (-1.05, 1.05))),
        readout=t("Peak at q = {q}, ahead of the rest by {lead:.3f}", q=logits.argmax(), lead=lead),
    )


@widget(
    neurons=Slider("Neurons $N$", 1, 280, default=50),
    a=Slider("$a$", 0, 70, default=12),
    b=Slider("$b$", 0, 70, default=40),
    phase_rule=Toggle(r"Phase rule $\xi = \varphi + \psi$", default=True),
)
def construction(neurons: int, a: int, b: int, phase_rule: bool) -> View:
    p = 71
    table = construct(p, neurons, phase_rule=phase_rule).logits()  # [a, b, q]
    q, guesses = np.arange(p), table.argmax(axis=2)
    wrong, answer = guesses != np.add.outer(q, q) % p, (a + b) % p
    logits = table[a, b] * 2 / neurons  # in units of the coherent term's peak
    reach = max(1.5, 1.05 * abs(logits).max())
    chart = bars(q, logits, color=np.where(q == answer, GREEN, GREY))
    answers = heatmap(guesses.T, scale=CYCLIC, limits=(0, p), sets=("a", "b"), marked=(a, b))
    verdict = t("For {a} + {b} the network answers {q}", a=a, b=b, q=guesses[a, b])
    if wrong[a, b]:
        verdict += t(", not {q}", q=answer)
    score = t("\nAccuracy {share:.1%}; wrong pairs: {n}", share=1 - wrong.mean(), n=wrong.sum())
    return View(
        Panel(chart, title="Logits", x="Answer $q$", y=Axis("Logit", (-reach, reach)), height=328),
        Panel(answers, title="The network's answers", x="$a$", y="$b$", square=True),
        readout=verdict + score,
    )


@widget(neuron=NEURON, coordinates=Toggle("Coordinates $a + b$ and $a - b$"))
def neuron(neuron: int, coordinates: bool, z71: Record, neurons: Record) -> View:
    left, right = z71.network.left[:, neuron], z71.network.right[:, neuron]
    p = len(left)
    k, (a, b) = np.arange(p), np.indices((p, p))
    x, y = ((a + b) % p, (a - b) % p) if coordinates else (a, b)
    activation = np.zeros((p, p))
    activation[y, x] = (left[a] + right[b]) ** 2
    across, up = (r"$(a + b) \bmod p$", r"$(a - b) \bmod p$") if coordinates else ("$a$", "$b$")
    waves = [
        line(k, left, color=BLUE, label="for $a$"),
        line(k, right, color=ORANGE, label="for $b$"),
    ]
    image = heatmap(activation, scale=SEQUENTIAL, limits=(0, activation.max()))
    m, share = neurons.frequency[neuron], neurons.purity[neuron]
    return View(
        Panel(*waves, title="Input weights", x="Residue", y=Axis("Weight", (-1, 1)), height=328),
        Panel(image, title="Activation", x=across, y=up, square=True),
        readout=t("Top frequency m = {m}, purity {share:.1%}", m=m, share=share),
    )


@widget(a=Slider("$a$", 0, 70, default=40), b=Slider("$b$", 0, 70, default=55))
def softmax(a: int, b: int, z71: Record) -> View:
    logits = z71.network.logits(a, b)
    chances = network.softmax(logits)
    q, (second, first) = np.arange(len(logits)), np.argsort(logits)[-2:]
    colors = np.where(q == (a + b) % len(q), GREEN, GREY)
    x, y = "Answer $q$", Axis("Probability", (0, 1.05))
    return View(
        Panel(bars(q, logits, color=colors), title="Logits", x=x, y=Axis("Logit", (-12, 22))),
        Panel(bars(q, chances, color=colors), title="After softmax", x=x, y=y),
        readout=t("Prediction: {q}, with probability {x:.6f}\n", q=first, x=chances[first])
        + t("Runner-up: {q}, with probability {x:.6f}", q=second, x=chances[second]),
    )


@widget(
    epoch=Steps("Epoch", lambda film: film.frames, play=True),
    neuron=NEURON,
)
def training(epoch: int, neuron: int, z71: Record, film: Record, neurons: Record) -> View:
    frame, m, history = film.frames[epoch], neurons.frequency[neuron], z71.history
    weights = frame.left[:, [neuron]] / 127  # stored as bytes, the largest at ±127
    p, power = len(weights), fourier.power(weights)
    wave = dots(m * np.arange(p) % p, weights[:, 0], size=2.5)
    spectrum = bars(np.arange(len(power)), power[:, 0] / power.sum())
    names = [t("Neuron {n}", n=n) for n in range(z71.hidden)]
    phases = [
        dots(*frame.phases, size=2, color=GREY, names=names, sets="neuron"),
        dots(*frame.phases[:, neuron], size=5),
    ]
    loss = np.interp(epoch, history.epoch, history.loss)
    curve = [
        line(history.epoch[1:], history.loss[1:], color=GREY),
        dots(max(epoch, 1), loss, size=5),
    ]
    phi_psi = Axis(r"$\varphi + \psi$", (-3.3, 3.3), ticks=ANGLES)
    xi = Axis(r"$\xi$", (-3.3, 3.3), ticks=ANGLES)
    weight = _unit("Relative weight")
    share, cost = Axis("Share of power", (0, 1)), Axis("Cross-entropy", log=True)
    chart = partial(Panel, height=200)
    return View(
        chart(wave, title="The neuron's weights for $a$", x=r"$ma \bmod p$", y=weight),
        chart(spectrum, title="Their spectrum", x="Frequency $m$", y=share),
        chart(*phases, title="Phases of all neurons", x=phi_psi, y=xi),
        chart(*curve, title="Loss", x=Axis("Epoch", log=True), y=cost),
        readout=t("Accuracy {accuracy:.1%}, median purity {purity:.1%}\n", **frame)
        + t("Median phase error {phase_error:.3f} rad", **frame),
    )


@widget(neuron=NEURON)
def race(neuron: int, races: Record, neurons: Record) -> View:
    start = races.start[:, :, [neuron]]
    p = start.shape[1]
    times, waves = flow.follow(flow.to_waves(start)[..., 0])  # a column for each frequency
    bet = 1 + times[-1].argmin()
    epochs = times * p / races.rate
    power = p / 2 * (abs(waves[:, :2]) ** 2).sum(axis=1)
    panels = [_race("The flow", epochs.T, power.T, bet, bet, end=700)]
    for title, run in ("SGD", races.sgd), ("AdamW", races.adamw):
        power = 10 ** (run.log_power[neuron] / 32)
        panels.append(_race(title, run.epochs, power, bet, run.winner[neuron], run.epochs[-1]))
    winners = {"sgd": races.sgd.winner[neuron], "adamw": races.adamw.winner[neuron]}
    template = "The flow picks m = {bet}; SGD finds {sgd}, and AdamW {adamw}"
    return View(*panels, readout=t(template, bet=bet, **winners))


def _race(title: str, epochs: Floats, power: Floats, bet: int, winner: int, end: int) -> Panel:
    """A row of `power` is a frequency. The grey ones are drawn as one line with breaks."""
    x, y = (np.c_[rows, [np.nan] * len(power)] for rows in np.broadcast_arrays(epochs, power))
    leaders = [
        line(x[m - 1], y[m - 1], color=color, width=2.4, label=f"$m = {m}$")
        for m, color in ({winner: RED} | {bet: BLUE}).items()
    ]
    across, up = Axis("Epoch", (0, end)), Axis("Power", (0.001, 20), [0.01, 0.1, 1, 10], log=True)
    field = line(x, y, color=GREY, width=1, opacity=0.6)
    return Panel(field, *leaders, title=title, x=across, y=up)


@widget(
    p=Choice("Modulus $p$", lambda narrowing: narrowing.primes, default=71),
    width=Steps("Neurons", lambda narrowing: narrowing.widths, default=12),
)
def widths(p: int, width: int, narrowing: Record) -> View:
    primes, sizes, accuracy = narrowing.primes, narrowing.widths, narrowing.accuracy
    row, column = primes.index(p), sizes.index(width)
    rows, columns = np.indices(accuracy.shape[:2])
    grid = heatmap(
        100 * accuracy.mean(axis=2),
        scale=Scale(SEQUENTIAL.stops[:3]),  # pale enough to write on
        limits=(0, 100),
        names=[[f"p = {prime}, N = {size}" for size in sizes] for prime in primes],
        sets={"p": np.take(primes, rows), "width": np.take(sizes, columns)},
        marked=(column, row),
    )
    counts = text(columns, rows, labels=(accuracy == 1).sum(axis=2).flat)
    curves, used = [], []
    for seed, color in enumerate((BLUE, ORANGE, GREEN)):
        history = narrowing.curves[row, column, seed]
        curves.append(line(narrowing.epochs[1:], history[1:], color=color))
        tuned = narrowing.coverage[row, column, seed]  # how many neurons each frequency has
        m = np.flatnonzero(tuned)
        used.append(dots(m, seed + 1, size=3.5 * np.sqrt(tuned[m].astype(float)), color=color))
    across = Axis("Neurons", ticks={n: str(size) for n, size in enumerate(sizes)})
    up = Axis("$p$", ticks={n: str(prime) for n, prime in enumerate(primes)})
    spectrum = Axis("Frequency $m$", (0, p // 2 + 1))
    return View(
        Panel(grid, counts, title="Mean accuracy, %", x=across, y=up),
        Panel(*curves, title="Accuracy, %", x=Axis("Epoch", (1, 2000), log=True), y=PERCENT),
        Panel(*used, title="Frequencies in use", x=spectrum, y=Axis("Seed", (0.5, 3.5))),
        readout=t("Accuracy: {shares}", shares=_percentages(accuracy[row, column]))
        + t("\nMedian purity: {shares}", shares=_percentages(narrowing.purity[row, column])),
    )


def _percentages(shares: Floats) -> str:
    return " · ".join(t("{share:.0%}", share=share) for share in shares)
