"""Finite groups as multiplication tables. Elements are numbers, and 0 is the identity."""

import itertools
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from generator.algebra.notation import Word, parse_group, parse_word

Integers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    table: Integers  # table[x, y] is x·y
    permutations: Integers | None = None  # (order, n), one-line notation from 0, for Sn, An and Dn

    @property
    def order(self) -> int:
        return len(self.table)

    @cached_property
    def inverse(self) -> Integers:
        return self.table.argmin(axis=1)  # where each row holds the identity

    def power(self, elements: Integers, exponent: int) -> Integers:
        result = np.zeros_like(elements)
        for bit in f"{exponent % self.order:b}":  # square and multiply
            result = self.table[result, result]
            if bit == "1":
                result = self.table[result, elements]
        return result

    def evaluate(self, word: str) -> Integers:
        """The table of a word in x and y: evaluate("x*y*x")[x, y] is x·y·x."""
        x, y = np.meshgrid(np.arange(self.order), np.arange(self.order), indexing="ij")

        def value(word: Word) -> Integers:
            if isinstance(word, str):
                return x if word == "x" else y
            first, second = word
            if isinstance(second, int):
                return self.power(value(first), second)
            return self.table[value(first), value(second)]

        return value(parse_word(word))


@cache
def group(name: str) -> Group:
    """Zn, Dn (of order 2n), Sn, An, Q8, or a product such as "Z2xS3"."""
    families = {"Z": _cyclic, "D": _dihedral, "S": _symmetric, "A": _alternating, "Q": _quaternion}
    return reduce(_product, (families[family](n) for family, n in parse_group(name)))


def _cyclic(n: int) -> Group:
    residues = np.arange(n)
    return Group(f"Z{n}", (residues[:, None] + residues) % n)


def _dihedral(n: int) -> Group:
    maps = [tuple((k + s * i) % n for i in range(n)) for k in range(n) for s in (1, -1)]
    return _of_permutations(f"D{n}", sorted(maps), base=2)


def _symmetric(n: int) -> Group:
    return _of_permutations(f"S{n}", list(itertools.permutations(range(n))), base=n)


def _alternating(n: int) -> Group:
    even = [images for images in itertools.permutations(range(n)) if _inversions(images) % 2 == 0]
    return _of_permutations(f"A{n}", even, base=n)


def _inversions(images: tuple[int, ...]) -> int:
    return sum(a > b for a, b in itertools.combinations(images, 2))


def _of_permutations(name: str, ordered: list[tuple[int, ...]], base: int) -> Group:
    """(x·y)(i) = x(y(i)). The images of the first `base` points tell the elements apart."""
    images = np.array(ordered)
    # Those images are the digits of a number, and the numbers are sorted as the elements are.
    digits, place_values = images[:, :base], images.shape[1] ** np.arange(base)[::-1]
    table = np.searchsorted(digits @ place_values, images[:, digits] @ place_values)
    return Group(name, table, images)


def _quaternion(n: int) -> Group:
    i, j = np.array([[1j, 0], [0, -1j]]), np.array([[0, 1], [-1, 0]])
    units = np.array([sign * unit for unit in (np.eye(2), i, j, i @ j) for sign in (1, -1)])
    products = units[:, None] @ units[None]
    matches = (products[:, :, None] == units).all(axis=(3, 4))  # [x, y, z]: is x·y = z?
    return Group(f"Q{n}", matches.argmax(axis=2))


def _product(a: Group, b: Group) -> Group:
    """The pair (i, j) is the element i·|b| + j."""
    table = a.table[:, None, :, None] * b.order + b.table[None, :, None, :]
    return Group(f"{a.name}x{b.name}", table.reshape(a.order * b.order, -1))
