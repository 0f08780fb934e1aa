"""The network: its forward and backward passes.

A one-hot input only selects weights, so the product with `block.inputs` is a sum of two rows.

Shapes: n elements, h neurons, and p pairs in a block.
"""

from typing import NamedTuple

from torch import Tensor

from generator.training.kernels import Dropout, product, softmax
from generator.training.pairs import Block


class Weights(NamedTuple):
    first: Tensor  # (2n, h): a row for each x, then one for each y
    out: Tensor  # (n, h)
    hidden_bias: Tensor | None = None  # (h,)
    out_bias: Tensor | None = None  # (n, 1)


def fold(w: Weights, gain: float = 1) -> Weights:
    """The same network, with its hidden bias and a gain on its neurons moved into the matrices."""
    # A pair selects two rows, so each takes half of the bias.
    first = w.first if w.hidden_bias is None else w.first.add(w.hidden_bias, alpha=0.5)
    return Weights(first, w.out if gain == 1 else w.out * gain, None, w.out_bias)


def forward(
    w: Weights, block: Block, activation: str, dropout: Dropout | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """The layers of a folded network."""
    inner = block.inputs @ w.first  # (p, h)
    if dropout:
        dropout.apply(inner)  # may come first, as both activations keep 0 at 0
    hidden = inner * inner if activation == "square" else inner.relu_()  # (p, h)
    logits = product(w.out, hidden.t())  # (n, p)
    if w.out_bias is not None:
        logits.add_(w.out_bias)
    return inner, hidden, logits


def backward(
    w: Weights, d: Weights, blocks: list[Block], activation: str, dropout: Dropout | None = None
) -> None:
    """Fills `d`, which holds zeros, with the gradient of the mean cross-entropy at `w`."""
    gain = 1 / (1 - dropout.rate) if dropout else 1  # kept neurons make up for the dropped ones
    factor = 2 if activation == "square" else 1
    share = 1 / sum(block.size for block in blocks)
    w = fold(w, gain)
    for block in blocks:
        inner, hidden, logits = forward(w, block, activation, dropout)

        # softmax − one-hot
        d_logits = softmax(logits).scatter_add_(0, block.answers, block.minus_ones)  # (n, p)
        d.out.add_(product(d_logits, hidden), alpha=share * gain)
        if d.out_bias is not None:
            d.out_bias.add_(d_logits.sum(1, keepdim=True), alpha=share)

        slope = inner if activation == "square" else hidden.sign_()  # 0 where dropped
        d_inner = product(d_logits.t(), w.out).mul_(slope)  # (p, h)
        d.first.add_(block.inputs_transposed @ d_inner, alpha=share * factor)
    if d.hidden_bias is not None:
        d.hidden_bias.add_(d.first.sum(0), alpha=0.5)
