"""Every measured number of the article, and what its figures show, in the order of the text."""

from collections.abc import Callable
from dataclasses import replace

import flow
import numpy as np
from numpy.typing import ArrayLike

from generator.algebra import fourier
from generator.algebra.groups import Integers
from generator.algebra.network import Complexes, Floats, Network, softmax
from generator.algebra.waves import SIGNAL, character, construct
from generator.figures.projections import pca
from generator.widgets import Record


def constructed() -> dict[str, object]:
    """The accuracy of the construction, averaged over draws of its phases."""

    def accuracy(hidden: int, rule: bool = True) -> float:
        return float(np.mean([construct(71, hidden, seed, rule).accuracy() for seed in range(20)]))

    with_rule = {f"n{hidden}": accuracy(hidden) for hidden in (35, 71, 142)}
    return {**with_rule, "no_rule": accuracy(142, rule=False)}


def stages(z71: Record) -> dict[str, object]:
    epochs = {"start": 0, "early": 20, "middle": 100, "end": max(z71.checkpoints)}
    return {name: {"epoch": e, **_measures(z71.checkpoints[e])} for name, e in epochs.items()}


def _measures(network: Network) -> dict[str, float]:
    return {
        "accuracy": network.accuracy(),
        "purity": float(np.median(fourier.purity(network))),
        "agreement": fourier.agreement(network),
        "phase_error": float(np.median(abs(fourier.top_waves(network).phase_error()))),
        "frequencies": int(np.count_nonzero(fourier.coverage(network))),
    }


def neurons(z71: Record) -> dict[str, object]:
    frequency, purity = fourier.top_waves(z71.network).frequency, fourier.purity(z71.network)
    slow = np.argsort(frequency, kind="stable")[:8]  # few enough periods to follow by eye
    example = slow[purity[slow].argmax()]
    shares = fourier.input_power(z71.network).sum(axis=1)
    return {
        "frequency": frequency,
        "purity": purity,
        "fast_purity": np.median(purity[frequency > np.median(frequency)]),
        "example": example,
        "shares": shares / shares.sum(),
    }


def confidence(z71: Record) -> dict[str, object]:
    p = len(z71.network.out)
    a, b = np.indices((p, p))
    chances = softmax(z71.network.logits(a, b))
    return {"least": chances[a, b, (a + b) % p].min()}


def components(z71: Record) -> dict[str, object]:
    """PCA of both layers: over all neurons, and over those of the most popular frequency."""
    network, frequency = z71.network, fourier.top_waves(z71.network).frequency
    m = np.bincount(frequency).argmax()

    def project(*matrices: Floats) -> dict[str, object]:
        points = np.vstack(matrices)
        whole = pca(points)
        loops = [pca(matrix[:, frequency == m]) for matrix in matrices]
        return {
            "whole": np.split(whole, len(matrices)),
            "loops": loops,
            "explained": whole.var(axis=0).sum() / points.var(axis=0).sum(),
            "periodic": min(fourier.power(loop)[m].sum() / np.sum(loop**2) for loop in loops),
        }

    first, second = project(network.left, network.right), project(network.out)
    return {"frequency": m, "first": first, "second": second}


def walks(z71: Record) -> dict[str, object]:
    """The nine terms as walks, beside those of the same neurons with phases drawn at random."""
    waves = fourier.top_waves(z71.network)
    lengths = waves.walks()
    turns = np.random.default_rng(0).random((500, 2, len(waves.frequency)))
    redrawn = [
        replace(waves, left=waves.left * u, right=waves.right * v, out=waves.out * u * v).walks()
        for u, v in np.exp(2j * np.pi * turns)
    ]
    untrained = fourier.top_waves(z71.checkpoints[0]).walks()
    halves = [term for term in lengths if term != SIGNAL and abs(term[0] * term[1]) == 1]
    return {
        "terms": np.array(list(lengths)),
        "trained": np.array(list(lengths.values())),
        "untrained": np.array(list(untrained.values())),
        "band": np.quantile([list(draw.values()) for draw in redrawn], [0.025, 0.975], axis=0),
        "signal": lengths[SIGNAL],
        "halves": np.mean([lengths[term] for term in halves]),
        "quarters": np.mean([lengths[term] for term in lengths if 2 in term]),
        "lone": lengths[0, 0, 1],
        "longest_stray": max(lengths[term] for term in lengths if term != SIGNAL),
        "resultant": max(abs(np.mean(wave / abs(wave))) for wave in (waves.left, waves.right)),
    }


def interventions(z71: Record) -> dict[str, object]:
    def accuracies(network: Network) -> dict[str, object]:
        scrambled = [fourier.scramble_phases(network, seed).accuracy() for seed in range(10)]
        return {
            "kept": fourier.keep_top(network).accuracy(),
            "removed": fourier.remove_top(network).accuracy(),
            "scrambled": np.mean(scrambled),
        }

    return {"trained": accuracies(z71.network), "untrained": accuracies(z71.checkpoints[0])}


def remainder(z71: Record, sgd: Record) -> dict[str, object]:
    """What the weights hold besides each neuron's top frequency."""
    rest, start = fourier.remove_top(z71.network), z71.checkpoints[0]
    pairs = [np.ravel([network.left, network.right]) for network in (rest, start)]
    return {
        "adam": _harmonics(z71.network),
        "sgd": _harmonics(sgd.network),
        "memory": np.corrcoef(pairs)[0, 1],
        "sgd_kept": fourier.keep_top(sgd.network).accuracy(),
    }


def _harmonics(network: Network) -> dict[str, object]:
    """Neurons laid over one another: by multiples of their own frequency, and by phase."""
    waves, spectrum = fourier.top_waves(network), fourier.input_power(network)
    p, own = waves.order, spectrum.sum(axis=0)
    multiples = np.outer(np.arange(len(spectrum)), waves.frequency) % p
    aligned = np.take_along_axis(spectrum, np.minimum(multiples, p - multiples), axis=0)
    phase = np.angle(character(p, waves.frequency) * waves.left)
    edges = np.linspace(-np.pi, np.pi, 37)
    # In each bin, the least-squares y in weight = y × amplitude.
    size = np.broadcast_to(abs(waves.left), phase.shape)
    products, _ = np.histogram(phase, edges, weights=network.left * size)
    squares, _ = np.histogram(phase, edges, weights=size * size)
    return {
        "shares": aligned.sum(axis=1) / own.sum(),
        "phase": (edges[1:] + edges[:-1]) / 2,
        "profile": products / squares,
        "top_quarter": np.sort(own)[-len(own) // 4 :].sum() / own.sum(),
    }


def film(z71: Record) -> dict[str, object]:
    """What the training widget shows of each checkpoint, packed small for the page."""
    return {"frames": {epoch: _frame(network) for epoch, network in z71.checkpoints.items()}}


def _frame(network: Network) -> dict[str, object]:
    waves = fourier.top_waves(network)
    return {
        "left": np.rint(127 * network.left / abs(network.left).max(axis=0)).astype(np.int8),
        "phases": np.angle([waves.left * waves.right, waves.out]).astype(np.float16),
        **_measures(network),
    }


def conserved(sgd: Record, adamw: Record) -> dict[str, object]:
    """How many times |Z| and Im Z have grown at a neuron's final frequency: each seed's median."""

    def growth(run: Record, epoch: int) -> dict[str, object]:
        z = np.array([[_product(seed, e) for seed in run.seeds] for e in (0, epoch)])
        return {
            "epoch": epoch,
            "modulus": np.median(abs(z[1] / z[0]), axis=1),
            "imaginary": np.median(abs(z[1].imag / z[0].imag), axis=1),
        }

    return {"sgd": growth(sgd, 300), "early": growth(adamw, 30), "late": growth(adamw, 100)}


def _product(seed: Record, epoch: int) -> Complexes:
    """Z = A·B·conj C of each neuron, at the frequency that it ends with."""
    final = fourier.top_waves(seed.network).frequency
    waves = flow.to_waves(_weights(seed.checkpoints[epoch]))
    a, b, c = waves[:, final - 1, np.arange(len(final))]
    return a * b * c.conj()


def _weights(network: Network) -> Floats:
    return np.array([network.left, network.right, network.out])


def forecasts(sgd: Record, adamw: Record) -> dict[str, object]:
    """For each seed, the share of neurons whose frequency is foretold from the initial weights."""

    def foretell(start: Floats) -> dict[str, Integers]:
        waves = flow.to_waves(start)
        times, _ = flow.follow(waves)
        climbed = flow.to_waves(flow.climb_with_adam(start, adamw.learning_rate, epochs=100))
        return {
            "power": 1 + np.linalg.norm(waves, axis=0).argmax(axis=0),
            "flow": 1 + times[-1].argmin(axis=0),
            "adam": 1 + np.linalg.norm(climbed, axis=0).argmax(axis=0),
        }

    def starts(run: Record) -> list[Floats]:
        return [_weights(seed.checkpoints[0]) for seed in run.seeds]

    guesses = [foretell(start) for start in starts(sgd)]

    def hits(run: Record) -> dict[str, object]:
        final = [fourier.top_waves(seed.network).frequency for seed in run.seeds]
        return {way: np.equal([g[way] for g in guesses], final).mean(axis=1) for way in guesses[0]}

    return {
        "same_starts": np.array_equal(starts(sgd), starts(adamw)),
        "accuracy": min(seed.accuracy for seed in [*sgd.seeds, *adamw.seeds]),
        "sgd": hits(sgd),
        "adamw": hits(adamw),
    }


def races(z71: Record, sgd: Record) -> dict[str, object]:
    """The initial weights, and every frequency's power in training, packed small for the page."""

    def trained(run: Record, last: int) -> dict[str, object]:
        epochs = [epoch for epoch in run.checkpoints if epoch <= last]
        power = np.array([fourier.input_power(run.checkpoints[e])[1:] for e in epochs]).T
        return {
            "epochs": np.array(epochs),
            "log_power": np.rint(32 * np.log10(power)).clip(-128, 127).astype(np.int8),
            "winner": fourier.top_waves(run.network).frequency,
        }

    return {
        "start": _weights(sgd.checkpoints[0]).astype(np.float16),
        "rate": sgd.learning_rate,
        "sgd": trained(sgd, 700),
        "adamw": trained(z71, 200),
    }


def narrowing(narrow: Record) -> dict[str, object]:
    """The grid of narrow networks. Arrays are [p, width, seed]."""
    accuracy, widths = narrow.array("accuracy"), narrow.grid["hidden"]
    primes = [int(group.removeprefix("Z")) for group in narrow.grid["group"]]
    seeds = [seed for cell in narrow.cells for seed in cell.seeds]

    def each(measure: Callable[[Record], ArrayLike]) -> Floats:
        found = np.array([measure(seed) for seed in seeds])
        return found.reshape(accuracy.shape + found.shape[1:])

    def coverage(seed: Record) -> Integers:
        counts = fourier.coverage(seed.network)
        return np.pad(counts, (0, max(primes) // 2 + 1 - len(counts))).astype(np.uint8)

    learnt, used = accuracy == 1, each(coverage)
    purity = each(lambda seed: np.median(fourier.purity(seed.network)))
    first = learnt.all(axis=2).argmax(axis=1)  # the least width at which every seed succeeds
    narrowest = narrow.at(group="Z71", hidden=widths[first[-1]]).seeds
    return {
        "primes": primes,
        "widths": widths,
        "rate": seeds[0].learning_rate,
        "epochs": seeds[0].history.epoch,
        "curves": each(lambda seed: seed.history.accuracy).astype(np.float16),
        "accuracy": accuracy,
        "coverage": used,
        "purity": purity,
        "least": {p: widths[n] for p, n in zip(primes, first, strict=True)},
        "least_purity": purity[learnt].min(initial=1),
        "frequencies": np.count_nonzero(used[-1, first[-1]], axis=1),
        "kept": np.array([fourier.keep_top(seed.network).accuracy() for seed in narrowest]),
    }
