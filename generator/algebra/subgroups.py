"""Subgroups, as sorted arrays of elements, and how closely weights follow their cosets."""

from collections import deque
from typing import Literal

import numpy as np

from generator.algebra.groups import Group, Integers
from generator.algebra.network import Floats

MAX_SUBGROUPS = 5000  # S6 has 1,455; the ninth power of Z2 has millions

Side = Literal["left", "gH", "right", "Hg"]


def generated(g: Group, elements: Integers) -> Integers:
    """The least subgroup that holds the elements."""
    members = np.array(sorted({0, *elements}), np.intp)
    while 2 * len(members) <= g.order:
        products = np.flatnonzero(np.bincount(g.table[members[:, None], members].ravel()))
        if len(products) == len(members):
            return members
        members = products
    return np.arange(g.order)  # by Lagrange's theorem, no proper subgroup is that large


def subgroups(g: Group, limit: int = MAX_SUBGROUPS) -> list[Integers]:
    """All of them, the smallest first. Each is a smaller one extended by one element."""
    found: set[tuple[int, ...]] = {(0,)}
    queue = deque([np.array([0])])  # one of each family of conjugates is enough to extend
    while queue:
        subgroup = queue.popleft()
        for element in _double_coset_leaders(g, subgroup):
            larger = generated(g, np.append(subgroup, element))
            if tuple(larger.tolist()) in found:
                continue
            queue.append(larger)
            conjugates = np.sort(g.table[g.table[:, larger], g.inverse[:, None]])
            found.update(map(tuple, conjugates.tolist()))
            if len(found) > limit:
                raise ValueError(f"{g.name} has more subgroups than the limit of {limit:,}")
    return [np.array(members) for members in sorted(found, key=lambda h: (len(h), h))]


def _double_coset_leaders(g: Group, subgroup: Integers) -> Integers:
    """The least element of each HxH but H itself: all of a double coset extend H alike."""
    least_of_left_coset = g.table[:, subgroup].min(axis=1)  # [x] is the least of xH
    return np.unique(least_of_left_coset[g.table[subgroup]].min(axis=0))[1:]


def cosets(g: Group, subgroup: Integers, side: Side) -> Integers:
    """(index, |H|): one coset in each row, the subgroup first."""
    if side in ("left", "gH"):
        members = g.table[:, subgroup]
    elif side in ("right", "Hg"):
        members = g.table[subgroup].T
    else:
        raise ValueError(f'unknown side "{side}"; write "left" for gH, or "right" for Hg')
    return members[np.unique(members.min(axis=1))]


def coset_concentration(g: Group, weights: Floats, subgroup: Integers, side: Side) -> Floats:
    """The share of each column's variance that its means over cosets explain; 0 if it has none."""
    exact = weights.astype(np.float64)
    between = exact[cosets(g, subgroup, side)].mean(axis=1).var(axis=0)
    varies = np.ptp(exact, axis=0) > 0
    return np.divide(between, exact.var(axis=0), out=np.zeros_like(between), where=varies)
