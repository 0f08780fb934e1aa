"""Training one network, from its seed to its record."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from generator.algebra.groups import group
from generator.algebra.network import Network
from generator.training.bookmark import Bookmark
from generator.training.kernels import Dropout, one_fast_thread
from generator.training.measures import measure
from generator.training.model import Weights, backward
from generator.training.optimizer import Optimizer
from generator.training.pairs import blocks
from generator.training.recipe import Recipe

POINTS_PER_AXIS = 41


@dataclass
class State:
    """All that changes as a run goes on."""

    optimizer: Optimizer
    dropout: Dropout | None
    next_epoch: int = 0
    history: dict[int, dict[str, float]] = field(default_factory=dict)
    checkpoints: dict[int, Network] = field(default_factory=dict)


@one_fast_thread()
def train(
    recipe: Recipe,
    seed: int,
    device: str = "cpu",
    report: Callable[[int], None] = lambda _: None,
    bookmark: Path | None = None,
) -> dict[str, Any]:
    """The measures, history, network and checkpoints of one seed. `report` hears of each epoch.

    The state is saved at `bookmark` now and then, and training goes on from what it finds there.
    """
    _check_device(device)
    weights_seed, split_seed, dropout_seed = np.random.SeedSequence(seed).spawn(3)
    answers = torch.tensor(group(recipe.group).evaluate(recipe.word), device=device)  # (n, n)
    seen = split(len(answers), recipe.train_fraction, split_seed).to(device)  # (n, n)
    training, held_out = (blocks(answers, pairs, recipe.hidden) for pairs in (seen, ~seen))

    disk = Bookmark[State](bookmark)
    state = disk.load() or State(
        Optimizer(_initial(recipe, len(answers), weights_seed, device), recipe),
        Dropout(recipe.dropout, dropout_seed) if recipe.dropout else None,
    )
    w, gradient = Weights(*state.optimizer.weights), Weights(*state.optimizer.gradients)

    checkpoints = set(recipe.checkpoints)
    measured = checkpoints | _curve_epochs(recipe.epochs)
    for epoch in range(state.next_epoch, recipe.epochs + 1):
        if epoch > 0:
            backward(w, gradient, training, recipe.activation, state.dropout)
            state.optimizer.step()
            report(epoch)
        if epoch in measured:
            state.history[epoch] = measure(w, training, held_out, recipe.activation)
            _check_finite(state.history[epoch]["loss"], epoch)
        if epoch in checkpoints:
            state.checkpoints[epoch] = _network(w, recipe)
        state.next_epoch = epoch + 1
        disk.save_if_due(state)
    return {
        **state.history[recipe.epochs],
        **({"held_out": ~seen.cpu().numpy()} if held_out else {}),
        "history": _columns(state.history),
        "network": _network(w, recipe),
        "checkpoints": state.checkpoints,
    }


def split(n: int, fraction: float, seed: np.random.SeedSequence) -> Tensor:
    """Which pairs to train on. Below 1, each side gets a pair if the table has two."""
    count = n * n if fraction == 1 else max(1, min(round(fraction * n * n), n * n - 1))
    return torch.tensor(np.random.default_rng(seed).permutation(n * n).reshape(n, n) < count)


def _initial(recipe: Recipe, n: int, seed: np.random.SeedSequence, device: str) -> list[Tensor]:
    """As nn.Linear starts: uniform within ±1/√inputs. In the order of `Weights`."""
    random, h = np.random.default_rng(seed), recipe.hidden

    def uniform(inputs: int, *shape: int) -> Tensor:
        values = (2 * random.random(shape, np.float32) - 1) / math.sqrt(inputs)
        return torch.tensor(values, device=device)

    left, right, out = uniform(2 * n, h, n).T, uniform(2 * n, h, n).T, uniform(h, n, h)
    biases = [uniform(2 * n, h), uniform(h, n, 1)] if recipe.bias else []
    return [torch.cat([left, right]), out, *biases]


def _curve_epochs(epochs: int) -> set[int]:
    """Epochs from 0 to the last, for a smooth curve on both a linear and a logarithmic axis."""
    steps = np.linspace(0, 1, POINTS_PER_AXIS).tolist()
    return {round(epoch) for step in steps for epoch in (epochs * step, epochs**step)}


def _columns(history: dict[int, dict[str, float]]) -> dict[str, np.ndarray]:
    rows = [{"epoch": epoch, **measures} for epoch, measures in history.items()]
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def _check_device(device: str) -> None:
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ValueError(
            f'torch {torch.__version__} finds no CUDA device; train on "cpu", '
            "or install a CUDA build of torch on a machine with a GPU"
        )


def _check_finite(loss: float, epoch: int) -> None:
    if not math.isfinite(loss):
        raise FloatingPointError(
            f"the loss became NaN or infinite by epoch {epoch}; lower learning_rate"
        )


def _network(w: Weights, recipe: Recipe) -> Network:
    biases = [bias.flatten() for bias in (w.hidden_bias, w.out_bias) if bias is not None]
    arrays = (tensor.cpu().numpy().copy() for tensor in [*w.first.chunk(2), w.out, *biases])
    return Network(recipe.group, recipe.word, recipe.activation, *arrays)
