"""The article's still figures, in the order of their appearance."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure

from generator.algebra import fourier
from generator.algebra.network import Floats
from generator.figures.style import on_phone, panels
from generator.widgets import BLUE, GREY, INK, ORANGE, Record, t

ANGLES = [-np.pi, 0, np.pi], [r"$-\pi$", "0", r"$\pi$"]


def embeddings(components: Record) -> Figure:
    return _components(components.first, components.frequency, "ab")


def unembeddings(components: Record) -> Figure:
    return _components(components.second, components.frequency, "q")


def _components(layer: Record, m: int, letters: str) -> Figure:
    figure, [cloud, *rings] = panels(1 + len(letters), aspect=0.95, wide=len(letters) > 1)
    p = len(layer.whole[0])
    for i, (letter, ring) in enumerate(zip(letters, rings, strict=True)):
        for axes, points, factor in ((cloud, layer.whole[i], 1), (ring, layer.loops[i], m)):
            x, y = points.T
            residues = factor * np.arange(p) % p
            drawn = axes.scatter(x, y, 20, residues, marker="oD"[i], cmap="cyclic", vmax=p, lw=0)
            axes.set(xlabel=t("First component"), ylabel=t("Second component"))
            axes.set_aspect("equal", adjustable="datalim")
            axes.locator_params(integer=True)
        ring.set_title(t("${letter}$: neurons of frequency $m = {m}$", letter=letter, m=m))
    cloud.set_title(t("${letters}$: all neurons", letters=", ".join(letters)))
    _key(figure, drawn, t("Residue")).set_ticks([0, p // 2, p - 1])
    return figure


def _key(figure: Figure, drawn: ScalarMappable, label: str) -> Colorbar:
    """One colour key for all the panels."""
    side = "bottom" if on_phone() else "right"
    return figure.colorbar(drawn, ax=figure.axes, label=label, location=side, aspect=30, pad=0.02)


def weights(z71: Record, neurons: Record) -> Figure:
    figure, [raw, ordered] = panels(2, aspect=1.15 if on_phone() else 0.95, wide=True)
    layer = np.vstack([z71.network.left, z71.network.right]).T  # (hidden, 2p)
    p, reach = len(z71.network.left), abs(layer).max()
    half = p // 2
    by_frequency = np.argsort(neurons.frequency, kind="stable")
    for axes, rows in ((raw, layer), (ordered, layer[by_frequency])):
        image = axes.imshow(rows, cmap="diverging", vmin=-reach, vmax=reach, interpolation="none")
        axes.axvline(p - 0.5, color=INK)
        axes.set_xticks([0, half, p, p + half], ["$a = 0$", str(half), "$b = 0$", str(half)])
        axes.set_xlabel(t("Input"))
    raw.set(title=t("In the network's order"), ylabel=t("Neuron"))
    ordered.set(title=t("Sorted by frequency"), ylabel=t("Neuron (sorted)"))
    _key(figure, image, t("Weight"))
    return figure


def spectrum(z71: Record, neurons: Record) -> Figure:
    figure, [total, each] = panels(2, aspect=0.85)
    power = fourier.input_power(z71.network)  # (frequency, hidden)
    total.bar(np.arange(len(power)), power.sum(axis=1), color=BLUE)
    total.set(title=t("Summed over neurons"), xlabel=t("Frequency $m$"), ylabel=t("Power"))
    shares = (power / power.sum(axis=0)).T[np.argsort(neurons.frequency, kind="stable")]
    image = each.imshow(shares, vmin=0, vmax=1, aspect="auto", interpolation="none")
    each.set(title=t("Neuron by neuron"), xlabel=t("Frequency $m$"))
    each.set_ylabel(t("Neuron (sorted)"))
    figure.colorbar(image, label=t("Share of power"), aspect=30)
    return figure


def phases(z71: Record) -> Figure:
    figure, [before, after] = panels(2, aspect=1)
    for axes, network, color in ((before, z71.checkpoints[0], GREY), (after, z71.network, BLUE)):
        waves = fourier.top_waves(network)
        axes.axline((0, 0), slope=1, color=GREY, lw=0.8, ls="--", zorder=0)
        _torus(axes, np.angle(waves.left * waves.right), np.angle(waves.out), color)
        axes.set(xlabel=r"$\varphi + \psi$", ylabel=r"$\xi$")
    before.set_title(t("Before training"))
    after.set_title(t("After training"))
    return figure


def _torus(axes: Axes, x: Floats, y: Floats, color: str) -> None:
    axes.scatter(x, y, s=13, color=color, lw=0)
    axes.set(xlim=(-3.3, 3.3), ylim=(-3.3, 3.3), aspect="equal")
    axes.set_xticks(*ANGLES)
    axes.set_yticks(*ANGLES)
    axes.yaxis.label.set_rotation(0)


def spread(z71: Record, walks: Record) -> Figure:
    figure, [torus, terms] = panels(2, aspect=1)
    waves = fourier.top_waves(z71.network)
    _torus(torus, np.angle(waves.left), np.angle(waves.right), BLUE)
    torus.set(title=t("Input phases"), xlabel=r"$\varphi$", ylabel=r"$\psi$")
    rows, (low, high) = np.arange(len(walks.terms)), walks.band
    terms.axvline(1, color=GREY, lw=0.8, ls="--")
    redrawn = t(r"random $\varphi$ and $\psi$")
    terms.barh(rows, high - low, height=0.6, left=low, color=ORANGE, alpha=0.35, label=redrawn)
    terms.scatter(walks.untrained, rows, s=22, ec=GREY, fc="none", label=t("before training"))
    terms.scatter(walks.trained, rows, s=26, color=BLUE, zorder=3, label=t("after training"))
    terms.set_yticks(rows, [_term_name(*term) for term in walks.terms])
    terms.set(title=t("The nine terms"), xlabel=t("Ratio $L$"), ylabel=t("Term"))
    terms.set_xlim(0, 1.08 * walks.trained.max())
    terms.invert_yaxis()
    terms.legend(loc="lower right", handlelength=1, handletextpad=0.5, borderaxespad=0)
    return figure


def _term_name(*multiples: int) -> str:
    signs = {1: " + ", -1: " - ", 2: " + 2"}
    name = "".join(signs[n] + letter for n, letter in zip(multiples, "abq", strict=True) if n)
    return f"${name.removeprefix(' + ')}$"


def harmonics(remainder: Record) -> Figure:
    figure, [shape, shares] = panels(2, aspect=0.85)
    phase, multiples = remainder.adam.phase, np.arange(2, 12)
    shape.plot(phase, np.cos(phase), color=INK, lw=1, ls="--", zorder=3, label=r"$\cos$")
    runs = ("AdamW", remainder.adam, BLUE, -0.2), ("SGD", remainder.sgd, ORANGE, 0.2)
    for name, run, color, offset in runs:
        shape.plot(phase, run.profile, color=color, lw=2, label=name)
        shares.bar(multiples + offset, 100 * run.shares[multiples], 0.4, color=color, label=name)
    shape.set(title=t("The mean shape of a wave"), xlabel=t("Phase"))
    shape.set_ylabel(t("Weight / amplitude"))
    shape.set_xticks(*ANGLES)
    shape.legend(loc="lower center")
    shares.set_xticks(multiples)
    shares.set(title=t("Harmonics"), xlabel=t("Multiple of the top frequency"))
    shares.set_ylabel(t("Share of power, %"))
    shares.legend()
    return figure
