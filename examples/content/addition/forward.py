"""The transformer of model.py again, in NumPy, because there is no torch in a browser."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

HEADS = 4

Array = NDArray[Any]


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def ask(weights: Mapping[str, Array], a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    """For one sum or an array of them: `chances[…, answer]` and `attention[…, place, head]`.

    `weights` is the torch model's `state_dict()`.
    """

    def layer(name: str, x: Array) -> Array:
        return x @ weights[f"{name}.weight"].T

    def heads(x: Array) -> Array:
        return x.reshape(*x.shape[:2], HEADS, -1)

    equals = len(weights["out.weight"])  # the token after the numbers
    tokens = np.stack(np.broadcast_arrays(a, b, equals), axis=-1)
    x = weights["token"][tokens.reshape(-1, 3)] + weights["place"]
    query, key = heads(layer("query", x[:, -1:])), heads(layer("key", x))
    attention = softmax((query * key).sum(axis=-1) / key.shape[-1] ** 0.5)
    gathered = (attention[..., None] * heads(layer("value", x))).sum(axis=1)
    x = x[:, -1] + layer("mix", gathered.reshape(len(x), -1))
    x = x + layer("down", layer("up", x).clip(0))
    chances = softmax(layer("out", x))
    return chances.reshape(*tokens.shape[:-1], -1), attention.reshape(*tokens.shape, HEADS)
