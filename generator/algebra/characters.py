"""Conjugacy classes and irreducible characters, computed from the multiplication table."""

import itertools
import math
import string
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from generator.algebra.groups import Group, Integers, group
from generator.algebra.network import Complexes
from generator.algebra.notation import parse_group
from generator.algebra.permutations import Partition, partitions


@dataclass(frozen=True, eq=False)
class CharacterTable:
    names: list[str]  # of the irreducibles; the trivial one is first
    values: Complexes  # (irreducibles, classes)
    classes: Integers  # (order,), the column of each element

    @property
    def dimensions(self) -> Integers:
        return np.rint(self.values[:, 0].real).astype(np.intp)

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.classes)

    @property
    def representatives(self) -> Integers:
        return np.unique(self.classes, return_index=True)[1]


def conjugacy_classes(g: Group) -> Integers:
    """The class of each element. Classes are numbered in the order of their first elements."""
    conjugates = g.table[g.table, g.inverse[:, None]]  # [x, y] is x·y·x⁻¹
    return np.unique(conjugates.min(axis=0), return_inverse=True)[1]


@cache
def character_table(name: str) -> CharacterTable:
    """Irreducibles are named by frequency in Zn, by partition in Sn, and elsewhere "3a", "3b"."""
    return reduce(_product, (_factor(family, n) for family, n in parse_group(name)))


def _factor(family: str, n: int) -> CharacterTable:
    g = group(f"{family}{n}")
    classes = conjugacy_classes(g)
    values = _irreducibles(g, classes)
    if family == "Z":
        rows = _by_frequency(values)
    elif family == "S":
        rows = _by_partition(values, n)
    else:
        rows = _by_dimension(values)
    return CharacterTable(list(rows), values[list(rows.values())], classes)


def _product(a: CharacterTable, b: CharacterTable) -> CharacterTable:
    return CharacterTable(
        [f"{first} x {second}" for first in a.names for second in b.names],
        np.kron(a.values, b.values).astype(np.complex128),
        (a.classes[:, None] * len(b.names) + b.classes).ravel(),
    )


def _irreducibles(g: Group, classes: Integers) -> Complexes:
    """Burnside's method: characters are the eigenvectors of convolution with a class function.

    A random function has distinct eigenvalues, and f(x⁻¹) = conj f(x) makes the matrix Hermitian.
    """
    _, first, sizes = np.unique(classes, return_index=True, return_counts=True)
    on_classes = np.random.default_rng(0).normal(size=(len(sizes), 2)) @ [1, 1j]
    f = on_classes[classes]
    f += f[g.inverse].conj()
    # [i, j] is the sum of f(x·y⁻¹) over all y of class j, for the first x of class i.
    quotients = g.table[first][:, g.inverse]
    convolution = np.zeros((len(sizes), len(sizes)), complex)
    np.add.at(convolution.T, classes, f[quotients].T)
    root = np.sqrt(sizes / g.order)  # the scale in which characters are orthonormal
    vectors = np.linalg.eigh(root[:, None] * convolution / root).eigenvectors.T / root
    values = vectors * abs(vectors[:, :1]) / vectors[:, :1]  # χ(e) is positive
    return _snap(values.real) + 1j * _snap(values.imag)


def _snap(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Whole numbers become exact, and adding zero drops the sign of −0."""
    whole = np.rint(values) + 0.0
    return np.where(abs(values - whole) < 1e-8, whole, values)


def _by_frequency(values: Complexes) -> dict[str, int]:
    """χ_m(1) = exp(2πi·m / n)"""
    n = len(values)
    frequencies = np.rint(np.angle(values[:, 1 % n]) * n / (2 * np.pi)) % n
    return {str(m): int(row) for m, row in enumerate(frequencies.argsort())}


def _by_partition(values: Complexes, n: int) -> dict[str, int]:
    """Up to S6, the largest allowed, the values at e and at a transposition tell rows apart."""
    dimensions, swaps = values[:, 0].real, values[:, 1 % len(values)].real
    contents = np.rint(math.comb(n, 2) * swaps / dimensions)
    rows = {key: row for row, key in enumerate(zip(dimensions, contents, strict=True))}
    return {f"({','.join(map(str, shape))})": rows[_invariants(shape)] for shape in partitions(n)}


def _invariants(shape: Partition) -> tuple[int, int]:
    """The dimension, by the hook formula, and the scalar by which all transpositions' sum acts."""
    cells = [(i, j) for i, length in enumerate(shape) for j in range(length)]
    hooks = [shape[i] - j + sum(length > j for length in shape[i + 1 :]) for i, j in cells]
    return math.factorial(len(cells)) // math.prod(hooks), sum(j - i for i, j in cells)


def _by_dimension(values: Complexes) -> dict[str, int]:
    """Within a dimension, the larger values come first, so the trivial character is "1a"."""
    keys = np.hstack([values[:, :1].real, -values.real, -values.imag]).round(6)
    ordered = np.lexsort(keys.T[::-1]).tolist()
    letters = [a + b for a in ["", *string.ascii_lowercase] for b in string.ascii_lowercase]
    return {
        f"{dimension:.0f}{letter}": row
        for dimension, rows in itertools.groupby(ordered, lambda row: keys[row, 0])
        for letter, row in zip(letters, rows, strict=False)
    }
