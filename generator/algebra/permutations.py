"""Permutations in one-line notation: `images[i]` is where i goes, counting from 0."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

Partition = tuple[int, ...]
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def cycles(images: ArrayLike) -> list[list[int]]:
    """Every cycle, fixed points included, each from its least point."""
    unseen = dict(enumerate(np.asarray(images).tolist()))
    found = []
    while unseen:
        point, cycle = min(unseen), []
        while point in unseen:
            cycle.append(point)
            point = unseen.pop(point)
        found.append(cycle)
    return found


def cycle_notation(images: ArrayLike) -> str:
    """As in textbooks, counting from 1: "(1 3 2)(4 5)", or "e" for the identity."""
    moved = [cycle for cycle in cycles(images) if len(cycle) > 1]
    written = [" ".join(str(point + 1) for point in cycle) for cycle in moved]
    return "".join(f"({cycle})" for cycle in written) or "e"


def cycle_type(images: ArrayLike) -> Partition:
    return tuple(sorted(map(len, cycles(images)), reverse=True))


def parity(images: ArrayLike) -> int:
    """0 if even, 1 if odd: a cycle of length k is a product of k − 1 transpositions."""
    return sum(length - 1 for length in cycle_type(images)) % 2


def type_notation(lengths: Partition) -> str:
    """Repeats become exponents: (2, 2, 1) is "2²·1"."""
    return "·".join(
        str(length) if count == 1 else str(length) + str(count).translate(SUPERSCRIPTS)
        for length, count in Counter(lengths).items()
    )


def partitions(n: int, largest: int | None = None) -> Iterator[Partition]:
    """The cycle types of Sn, from (n,) down to (1, …, 1)."""
    if n == 0:
        yield ()
    for first in range(min(n, largest or n), 0, -1):
        yield from ((first, *rest) for rest in partitions(n - first, first))
