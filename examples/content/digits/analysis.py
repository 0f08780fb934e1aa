"""Each function names the runs and analyses that it needs. The prose reads `analysis.NAME.KEY`."""

import numpy as np

from generator.widgets import Record

SURE = 0.9


def exam(reader: Record) -> dict[str, object]:
    """The first seed's answers to the test. A widget names it, so all of it goes into the page."""
    labels, guesses = reader.labels, reader.chances.argmax(axis=1)
    counts = np.zeros((10, 10), int)
    np.add.at(counts, (labels, guesses), 1)
    mistakes = np.where(np.eye(10), 0, counts)
    label, guess = np.unravel_index(mistakes.argmax(), mistakes.shape)
    return {
        "images": reader.images,
        "labels": labels,
        "guesses": guesses,
        "confidence": reader.chances.max(axis=1),
        "counts": counts,
        "worst": {"label": label, "guess": guess, "count": counts[label, guess]},
    }


def errors(reader: Record) -> dict[str, object]:
    """An array here has one entry for each seed, so that a claim can speak of them all."""
    chances = np.array([run.chances for run in reader.seeds])  # (seeds, images, 10)
    wrong, unsure = chances.argmax(axis=2) != reader.labels, chances.max(axis=2) < SURE
    return {
        "sure": SURE,
        "accuracy": 1 - wrong.mean(axis=1),
        "count": wrong.sum(axis=1),
        "common": wrong.all(axis=0).sum(),
        "set_aside": unsure.mean(axis=1),
        "caught": (wrong & unsure).sum(axis=1) / wrong.sum(axis=1),
    }
