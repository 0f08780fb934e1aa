"""Each function names the runs and analyses that it needs. The prose reads `analysis.NAME.KEY`."""

import numpy as np
from forward import Array, ask
from sums import KINDS

from generator.widgets import Record


def _pair(sweep: Record) -> dict[str, Record]:
    """The two cells that the article compares. Each is its first seed, and has `.seeds`."""
    return {
        "decayed": sweep.at(weight_decay=1, train_fraction=0.8),
        "plain": sweep.at(weight_decay=0, train_fraction=0.8),
    }


def _ask_all(run: Record) -> tuple[Array, Array]:
    return ask(run.weights, *np.indices(run.kinds.shape))


def _waves(embeddings: Array) -> Array:
    """(…, number, width) to (…, frequency, width), for frequencies from 1."""
    return np.fft.rfft(embeddings, axis=-2)[..., 1:, :]


def _shares(embeddings: Array) -> Array:
    """How the variance of the numbers' vectors is divided among the frequencies."""
    power = (abs(_waves(embeddings)) ** 2).sum(axis=-1)
    return power / power.sum(axis=-1, keepdims=True)


def networks(sweep: Record) -> dict[str, object]:
    """A widget names this, so two networks go into the page, and not the whole grid's."""
    pair = _pair(sweep)
    kinds = pair["plain"].kinds  # one seed, so one split
    a, b = np.argwhere(np.tril(kinds == KINDS.index("new"), -1))[-1]  # a new sum with a > b
    weights = {name: run.weights for name, run in pair.items()}
    answers = {name: _ask_all(run)[0].argmax(axis=-1) for name, run in pair.items()}
    return {"weights": weights, "answers": answers, "kinds": kinds, "example": f"{a} + {b}"}


def clocks(sweep: Record) -> dict[str, object]:
    """The numbers' vectors through training, on the plane where each frequency lies at the end."""

    def clock(run: Record) -> dict[str, Array]:
        vectors = np.array(run.embeddings[::2])  # (time, number, width)
        vectors -= vectors.mean(axis=1, keepdims=True)
        vectors /= np.linalg.norm(vectors, axis=2).mean(axis=1)[:, None, None]
        waves = _waves(vectors[-1])
        u, _, v = np.linalg.svd(np.stack([waves.real, -waves.imag], axis=1), full_matrices=False)
        x, y = np.einsum("faw,tnw->atfn", u @ v, vectors)  # u @ v: two orthogonal axes of length 1
        return {"shares": _shares(vectors), "points": x + 1j * y}

    pair = _pair(sweep)
    return {"steps": pair["plain"].curves.step[::2]} | {name: clock(pair[name]) for name in pair}


def measures(sweep: Record) -> dict[str, object]:
    """Each list has one entry for each seed, so that a claim can speak of them all."""

    def measure(run: Record) -> dict[str, float]:
        chances, attention = _ask_all(run)
        right = chances.argmax(axis=-1) == np.indices(run.kinds.shape).sum(axis=0) % run.modulus
        on_a, on_b = attention[:, :, 0], attention[:, :, 1]
        fitted = np.argmax(np.array(run.curves.seen) > 0.95)
        return {
            **run.accuracy,
            "held_back": right[run.kinds != KINDS.index("seen")].mean(),
            "count": (run.kinds == KINDS.index("new")).sum(),
            "on_numbers": (on_a + on_b).mean(),
            "by_place": abs(on_a - on_b.swapaxes(0, 1)).mean(),  # as a number changes its place
            "late_gain": run.accuracy.new - run.curves.new[fitted],
            "top_at_start": _shares(run.embeddings[0]).max(),
            "top_three": np.sort(_shares(run.embeddings[-1]))[-3:].sum(),
        }

    def by_seed(cell: Record) -> dict[str, list[float]]:
        rows = [measure(run) for run in cell.seeds]
        return {key: [row[key] for row in rows] for key in rows[0]}

    return {name: by_seed(cell) for name, cell in _pair(sweep).items()}


def spread(sweep: Record) -> dict[str, object]:
    accuracy = sweep.array("accuracy.new")  # (weight_decay, train_fraction, seed)
    return {"widest": np.ptp(accuracy, axis=-1).max()}
