"""How well a network knows its table: all of it, the pairs that it trains on, and the others."""

import torch

from generator.training.model import Weights, fold, forward
from generator.training.pairs import Block


def measure(
    w: Weights, seen: list[Block], held_out: list[Block], activation: str
) -> dict[str, float]:
    w = fold(w)
    train = [_score(w, block, activation) for block in seen]
    test = [_score(w, block, activation) for block in held_out]
    measures = {}
    for prefix, scores in {"": train + test, "train_": train, "test_": test}.items():
        if scores:
            pairs, hits, loss = map(sum, zip(*scores, strict=True))
            measures[prefix + "accuracy"] = hits / pairs
            measures[prefix + "loss"] = loss / pairs
    return measures


def _score(w: Weights, block: Block, activation: str) -> tuple[int, int, float]:
    """The number of pairs, the number of right answers, and the sum of the losses."""
    *_, logits = forward(w, block, activation)  # (n, pairs)
    hits = (logits.max(dim=0).indices == block.answers).count_nonzero()
    loss = -logits.log_softmax(dim=0).gather(0, block.answers).sum(dtype=torch.float64)
    return block.size, int(hits), float(loss)
