"""Every measured number of the article, and the points of every picture.

A permutation's vector is its row of the output layer. A picture is an array of complex numbers.
"""

import itertools
from typing import Any

import numpy as np
from s5 import NAMES, PARITY, S5, SHIFTED_TYPES, TYPE_NAMES, TYPES

from generator.algebra.groups import Integers
from generator.algebra.isotypic import irreps, shares
from generator.algebra.network import Complexes, Floats, Network
from generator.algebra.subgroups import Side, coset_concentration, cosets, generated, subgroups
from generator.figures.projections import pca, tsne, umap
from generator.widgets import Record

Result = dict[Any, Any]
Picture = Complexes

PICTURED_EPOCHS = (0, 30, 100, 300, 1000)
NOISE_SAMPLES = 50
SMALLEST_SUBGROUP = 6
ON_COSETS = 0.9  # the share of a neuron's variance that cosets must explain

# The odd half is the even half times a transposition, so both are numbered as A5 is.
HALVES = {"even": np.flatnonzero(PARITY == 0), "odd": S5.table[1, PARITY == 0]}


# In the full space.


def chance() -> Result:
    """How often a random neighbour of the same parity has the same type."""
    others = np.bincount(TYPES)[TYPES] - 1
    return {"types": others.mean() / (S5.order / 2 - 1)}


def measures(xy: Record, xyx: Record, conjugation: Record, cosets: Record) -> Result:
    runs = {"xy": xy, "xyx": xyx, "conjugation": conjugation, "cosets": cosets}
    return {
        name: {epoch: _measure(network) for epoch, network in run.checkpoints.items()}
        for name, run in runs.items()
    }


def seeds(xy: Record) -> Result:
    """The test of shifted labellings, and similarity by the type of z⁻¹·z′, for each seed."""
    layers = [seed.network.out for seed in xy.seeds]
    scores = np.array([_scores(rows) for rows in layers])  # (seeds, origins)
    correlations = [np.corrcoef(rows - rows.mean(axis=0)) for rows in layers]
    similarity = [[c[kind == SHIFTED_TYPES].mean() for c in correlations] for kind in range(7)]
    return {
        "accuracy": min(seed.accuracy for seed in xy.seeds),
        "split": min(map(_split, layers)),
        "ranks": 1 + (scores > scores[:, :1]).sum(axis=1),
        "lowest": scores.min(),
        "highest": scores.max(),
        "similarity": np.array(similarity),  # (types, seeds)
    }


def plateau(xyx: Record) -> Result:
    """Early on, the network answers y⁻¹ whatever x is."""
    guesses = xyx.checkpoints[100].logits(*np.indices(S5.table.shape)).argmax(axis=2)
    return {"inverse": np.mean(guesses == S5.inverse)}


def fives(conjugation: Record) -> Result:
    """How well the best cut of the 5-cycles in two matches their conjugacy classes in A5."""
    cycles = np.flatnonzero(TYPE_NAMES.index("5") == TYPES)
    first_class = np.isin(cycles, S5.evaluate("x*y*x^-1")[PARITY == 0, cycles[0]])
    sides, _ = _two_means(conjugation.network.out[cycles])
    return {"matched": max(np.sum(sides == first_class), np.sum(sides != first_class))}


def _measure(network: Network) -> Result:
    scores, nearest = _scores(network.out), _nearest(network.out)
    return {
        "accuracy": network.accuracy(),
        "scores": scores,
        "types": scores[0],
        "best_shift": scores[1:].max(),
        "best_involution": scores[S5.inverse == np.arange(S5.order)][1:].max(),
        "parity": np.mean(PARITY[nearest] == PARITY),
        "inverses": np.mean(nearest == S5.inverse),
        "split": _split(network.out),
        "shares": dict(zip(irreps("S5").names, shares("S5", network.out), strict=True)),
    }


def _split(rows: Floats) -> float:
    """How well the sign of the first principal component matches parity."""
    match = np.mean((pca(rows)[:, 0] > 0) == PARITY)
    return max(match, 1 - match)


def _scores(rows: Floats) -> Floats:
    """For each origin, the share of elements whose nearest neighbour has their shifted type."""
    return np.mean(SHIFTED_TYPES[:, _nearest(rows)] == SHIFTED_TYPES, axis=1)


def _nearest(rows: Floats) -> Integers:
    distances = np.linalg.norm(rows[:, None] - rows, axis=2)
    np.fill_diagonal(distances, np.inf)
    return distances.argmin(axis=1)


# Pictures.


def pictures(xy: Record, xyx: Record, conjugation: Record) -> Result:
    drawn: dict[bytes, Result] = {}  # the runs share their start, and a draft repeats its end

    def draw(rows: Floats) -> Result:
        key = rows.tobytes()
        if key not in drawn:
            drawn[key] = {**_project(rows), "umap": _turn(_flatten(umap(rows)))}
        return drawn[key]

    runs = {"xy": xy, "xyx": xyx, "conjugation": conjugation}
    return {
        name: {epoch: draw(run.checkpoints[epoch].out) for epoch in PICTURED_EPOCHS}
        for name, run in runs.items()
    }


def long(xy: Record, xy_long: Record) -> Result:
    """It comes last in the build, so it does without UMAP and the wait for its compiler."""
    later = {epoch: xy_long.checkpoints[epoch] for epoch in (3000, 10000)}
    frames = {e: _measure(n) | {"pictures": _project(n.out)} for e, n in later.items()}
    return {
        "continues_xy": np.allclose(xy_long.checkpoints[1000].out, xy.network.out),
        "frames": frames,
        "separated": _line(frames[10000]["pictures"]["tsne"], PARITY)["separated"],
    }


def atlas(measures: Record, pictures: Record, long: Record) -> Result:
    """atlas[run][epoch] has the measures and the pictures of one moment."""
    frames = {
        run: {e: {**measures[run][e], "pictures": pictures[run][e]} for e in PICTURED_EPOCHS}
        for run in pictures
    }
    return frames | {"xy_long": frames["xy"] | long.frames}


def lines(pictures: Record) -> Result:
    """The parity line in t-SNE, and whether neighbours in each final picture share a type."""

    def examine(final: Record) -> Result:
        methods = ("tsne", "tsne15", "tsne3", "umap")
        types = {method: _scores(_columns(final[method]))[0] for method in methods}
        return {**_line(final.tsne, PARITY), "types": types}

    return {run: examine(pictures[run][1000]) for run in pictures}


def graph(gcn: Record) -> Result:
    picture = tsne(gcn.embedding, perplexity=8)  # at 30, such tight clusters shrink to dots
    return {"picture": _turn(_flatten(picture)), "types": _scores(gcn.embedding)[0]}


def _project(rows: Floats) -> Result:
    found = {
        "pca": _flatten(pca(rows)),
        "tsne": _turn(_tsne(rows)),
        "tsne15": _turn(_tsne(pca(rows, 15))),
        "tsne3": _turn(_tsne(pca(rows, 3))),
    }
    for name, half in HALVES.items():
        found[name] = np.full(S5.order, complex(np.nan, np.nan))
        found[name][half] = _tsne(pca(rows[half], 3))
    return found


def _tsne(rows: Floats) -> Picture:
    """The perplexity is the usual 30 for the whole group, and in proportion for a half."""
    return _flatten(tsne(rows, perplexity=len(rows) / 4, steps=500))


def _flatten(plane: Floats) -> Picture:
    """Centred, and scaled to fit the unit circle."""
    points = (plane - plane.mean(axis=0)) @ [1, 1j]
    return points / abs(points).max()


def _turn(points: Picture) -> Picture:
    """The axes of t-SNE and UMAP mean nothing, so put the odd permutations on the right."""
    return points * np.exp(-1j * np.angle(points[PARITY == 1].mean()))


def _columns(points: Picture) -> Floats:
    return np.column_stack([points.real, points.imag])


def _line(points: Picture, sides: Integers) -> Result:
    """The straight line that separates two sides with the widest margin."""
    from sklearn.svm import SVC

    model = SVC(kernel="linear", C=1000).fit(_columns(points), sides)
    normal = complex(*model.coef_[0])
    return {
        "through": -float(model.intercept_[0]) / normal.conjugate(),
        "along": 1j * normal / abs(normal),
        "separated": model.score(_columns(points), sides),
    }


# The second line.


def halves(xy: Record) -> Result:
    """The best cut of the even and of the odd permutations in two, for each seed."""
    from sklearn.metrics import adjusted_rand_score as rand

    layers = [seed.network.out for seed in xy.seeds]
    whole = _cut(layers[0])
    cuts = {name: [_cut(rows[half]) for rows in layers] for name, half in HALVES.items()}
    every = [(HALVES[name], cut) for name in cuts for cut in cuts[name]]
    pairs = [pair for name in cuts for pair in itertools.combinations(cuts[name], 2)]
    return {
        "shown": {name: cuts[name][0] | {"elements": HALVES[name]} for name in cuts},
        "silhouettes": np.array([cut["silhouette"] for _, cut in every]),
        "full_space": max(cut["full_space"] for _, cut in every),
        "with_types": np.mean([rand(cut["sides"], TYPES[half]) for half, cut in every]),
        "between_seeds": np.mean([rand(a["sides"], b["sides"]) for a, b in pairs]),
        **_purity([cut for _, cut in every]),
        "whole": whole | {"parity": rand(whole["sides"], PARITY)},
    }


def noise() -> Result:
    """The same cut through Gaussian noise in the shape of one half."""
    samples = np.random.default_rng(0).normal(size=(NOISE_SAMPLES, 60, 256))
    cuts = [_cut(rows) for rows in samples]
    return {
        "shown": cuts[0],
        "silhouettes": np.array([cut["silhouette"] for cut in cuts]),
        "full_space": max(cut["full_space"] for cut in cuts),
        **_purity(cuts),
    }


def _cut(rows: Floats) -> Result:
    points = _tsne(pca(rows, 3))
    sides, silhouette = _two_means(_columns(points))
    found = {"points": points, "sides": sides, "silhouette": silhouette}
    return found | _line(points, sides) | {"full_space": _two_means(rows)[1]}


def _two_means(rows: Floats) -> tuple[Integers, float]:
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    sides = KMeans(2, n_init=10, random_state=0).fit_predict(rows)
    return sides, silhouette_score(rows, sides)


def _purity(cuts: list[Result]) -> Result:
    """The mean share of a cut's leading irreducible of A5, and how often the standard one leads."""
    sides = np.array([cut["sides"] - cut["sides"].mean() for cut in cuts])
    found = np.array([shares("A5", column) for column in sides[:, :, None]])
    leaders = np.take(irreps("A5").names, found.argmax(axis=1))
    return {"purity": found.max(axis=1).mean(), "standard": np.sum(leaders == "4a")}


# Cosets.


def neurons(cosets: Record) -> Result:
    """How many neurons follow the cosets of a subgroup, and each one's own subgroup."""
    everything = subgroups(S5)
    tried = [h for h in everything if SMALLEST_SUBGROUP <= len(h) < S5.order]
    trained, untrained = cosets.network, cosets.checkpoints[0]
    sides: tuple[Side, Side] = ("gH", "Hg")

    def concentration(weights: Floats, side: Side) -> Floats:  # (subgroups, neurons)
        return np.array([coset_concentration(S5, weights, h, side) for h in tried])

    def count(weights: Floats) -> Result:
        return {s: np.sum(concentration(weights, s).max(axis=0) > ON_COSETS) for s in sides}

    explained = concentration(trained.left, "Hg")
    # The largest subgroup that passes; between equals, or if none passes, the one that fits best.
    orders = np.array([len(h) for h in tried])
    merit = explained + np.where(explained > ON_COSETS, orders[:, None], 0)
    chosen = merit.argmax(axis=0)
    described = {k: _describe(tried[k]) for k in set(chosen)}
    each = [described[k] | {"explained": explained[k, n]} for n, k in enumerate(chosen)]
    # The example is the cleanest of the neurons with a handful of steps, if there are any.
    appeal = [(len(neuron["cosets"]) in (5, 6), neuron["explained"]) for neuron in each]
    return {
        "subgroups": len(everything),
        "left": count(trained.left),
        "right": count(trained.right),
        "untrained_best": max(concentration(untrained.left, side).max() for side in sides),
        "weights": trained.left.T,
        "each": each,
        "example": appeal.index(max(appeal)),
    }


def _describe(subgroup: Integers) -> Result:
    """Its cosets Hg, and a pair of generators, which every subgroup of S5 has."""
    pairs = map(np.array, itertools.combinations(subgroup[1:], 2))
    pair = next(pair for pair in pairs if len(generated(S5, pair)) == len(subgroup))
    return {"cosets": cosets(S5, subgroup, "Hg").astype(np.uint8), "generators": NAMES[pair]}
