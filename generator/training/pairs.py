"""The pairs (x, y) of a table, in blocks that stay in a processor's cache or that fill a GPU."""

import torch
from torch import Tensor

from generator.training.cost import BLOCK_FLOATS, block_pairs


class Block:
    """Each pair's input is a row of 2n zeros, with ones at x and at n + y."""

    def __init__(self, answers: Tensor, x: Tensor, y: Tensor) -> None:
        n, self.size = len(answers), len(x)
        rows, columns = torch.arange(self.size, device=x.device).repeat(2), torch.cat([x, n + y])
        self.inputs = Ones(rows, columns, height=self.size)  # (size, 2n)
        self.inputs_transposed = Ones(columns, rows, height=2 * n)
        self.answers = answers[x, y].view(1, self.size)
        self.minus_ones = torch.full((1, self.size), -1.0, device=x.device)


class Ones:
    """A matrix of zeros, with a one at each (rows[i], columns[i]). A product only adds up rows."""

    def __init__(self, rows: Tensor, columns: Tensor, height: int) -> None:
        rows, order = rows.sort(stable=True)
        self.columns = columns[order].int()
        every_row = torch.arange(height + 1, device=rows.device)
        self.starts = torch.searchsorted(rows, every_row, out_int32=True)

    def __matmul__(self, matrix: Tensor) -> Tensor:
        return torch.embedding_bag(matrix, self.columns, self.starts, include_last_offset=True)[0]


def blocks(answers: Tensor, chosen: Tensor, hidden: int) -> list[Block]:
    """Both `answers` and the mask `chosen` are (n, n)."""
    floats = BLOCK_FLOATS if answers.is_cpu else 200 * BLOCK_FLOATS
    parts = chosen.nonzero().split(block_pairs(len(answers), hidden, floats))
    return [Block(answers, *part.T) for part in parts if len(part)]
