"""What one seed of a run will take. Free of torch and NumPy, so that asking costs nothing."""

import math

from generator.algebra.notation import group_order
from generator.training.recipe import Recipe

BLOCK_FLOATS = 300_000  # smaller blocks spend their time in calls, and larger ones leave the cache
PROCESS_BYTES = 320 * 2**20  # Python with torch loaded, and freed blocks kept for reuse


def block_pairs(order: int, hidden: int, floats: int = BLOCK_FLOATS) -> int:
    """How many pairs have about `floats` activations and logits; at least a row of the table."""
    return 16 * math.ceil(max(order, floats / (order + hidden)) / 16)  # in whole vector registers


def peak_bytes(recipe: Recipe) -> int:
    n, h = group_order(recipe.group), recipe.hidden
    # The weights, their gradient, Adam's two moments, scratch space, and the saved networks.
    weights = (3 * n * h + h + n) * (7 + len(set(recipe.checkpoints)))
    # A block's layers and their gradients are still held while the next block's are made.
    layers = 6 * min(block_pairs(n, h), n * n) * (n + h)
    tables = 24 * n * n  # the group, the answers, the split and the blocks
    return PROCESS_BYTES + 4 * (weights + layers + tables)


def seconds(recipe: Recipe) -> float:
    """Roughly, on one core. The constants are those of a server with AVX-512."""
    n, h = group_order(recipe.group), recipe.hidden
    pairs = recipe.train_fraction * n * n
    products = 3 * 2 * pairs * n * h / 230e9
    elementwise = pairs * (n + h) * 1e-9
    return 1 + recipe.epochs * (6e-5 + products + elementwise)
