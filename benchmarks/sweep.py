"""A whole build of many small networks, beside plain torch under joblib on the same cores."""

import json
import statistics
import sys
from dataclasses import asdict

from benchmarks.measuring import GENERATOR, compare, cost, scratch, write
from generator.training.recipe import Recipe

SEEDS = 100
SWEEPS = {
    "Z23, width 16": Recipe("Z23", hidden=16, activation="square", epochs=1500),
    "S4, width 32, dropout, held out": Recipe(
        "S4", hidden=32, bias=True, dropout=0.2, weight_decay=1, train_fraction=0.8, epochs=500
    ),
}


def ours(recipe: Recipe, seeds: int) -> float:
    settings = asdict(recipe) | {"seeds": list(range(seeds))}
    runs = "[sweep]\n" + "".join(f"{key} = {json.dumps(v)}\n" for key, v in settings.items())
    with scratch() as root:
        write(root, {"content/a/en.md": "a", "content/a/runs.toml": runs})
        return cost(*GENERATOR, "build", root).seconds


def plain(recipe: Recipe, seeds: int) -> float:
    """As a script, which also has to start. It measures and saves nothing."""
    script = f"""
from joblib import Parallel, delayed
from benchmarks.sweep import Recipe, plain_seed
Parallel(n_jobs=-1)(delayed(plain_seed)({recipe!r}, seed) for seed in range({seeds}))
"""
    return cost(sys.executable, "-c", script).seconds


def plain_seed(recipe: Recipe, seed: int) -> None:
    # Only in the workers, so that the peer does not wait for one import before another.
    import torch

    from benchmarks.plain import Plain, dataset, fit

    torch.set_num_threads(1)
    torch.manual_seed(seed)
    inputs, answers = dataset(recipe)
    seen = torch.randperm(len(answers))[: round(recipe.train_fraction * len(answers))]
    fit(Plain(recipe), recipe, inputs[seen], answers[seen])


def run() -> None:
    for name, recipe in SWEEPS.items():
        ours(recipe, 1)  # or whichever goes first would read torch from the disk for both
        turns = [(ours(recipe, SEEDS), plain(recipe, SEEDS)) for _ in range(3)]
        own, peer = map(statistics.median, zip(*turns, strict=True))
        compare(f"{SEEDS} seeds of {name}", own, plain=peer)
