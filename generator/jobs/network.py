"""The job that trains one seed of a network."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.training.loop import train
from generator.training.recipe import Recipe


def train_network(
    recipe: Recipe, seed: int, device: str, progress: Callable[[int, int], None], folder: str
) -> dict[str, Any]:
    """A draft stops before some of its checkpoints. Its last network stands in for those."""
    reached = tuple(epoch for epoch in recipe.checkpoints if epoch <= recipe.epochs)
    result = train(
        replace(recipe, checkpoints=reached),
        seed,
        device,
        report=lambda epoch: progress(epoch, recipe.epochs),
        bookmark=Path(folder, "bookmark.pt"),
    )
    saved, last = result["checkpoints"], result["network"]
    return result | {"checkpoints": {epoch: saved.get(epoch, last) for epoch in recipe.checkpoints}}
