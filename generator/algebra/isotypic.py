"""How weights and logits divide among a group's irreducible representations."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from generator.algebra.characters import character_table
from generator.algebra.groups import group
from generator.algebra.network import Floats, Network


@dataclass(frozen=True, eq=False)
class Irreps:
    """Weights are real, so a complex irreducible and its conjugate count as one, named first."""

    names: list[str]
    dimensions: list[int]  # of either member of a pair
    characters: Floats  # (irreps, order): χ, or χ + conj χ for a pair

    @property
    def noise(self) -> Floats:
        """The expected shares of white noise: d²/|G|, twice that for a pair."""
        return self.characters[:, 0] * self.dimensions / self.characters.shape[1]


@cache
def irreps(name: str) -> Irreps:
    table = character_table(name)
    overlaps = (table.values * table.sizes) @ table.values.T  # |G| where two rows are conjugate
    partners = overlaps.real.argmax(axis=1)
    kept = np.flatnonzero(partners >= np.arange(len(partners)))
    members = np.where(partners[kept] == kept, 1, 2)
    values = table.values[kept].real * members[:, None]
    names = [table.names[row] for row in kept]
    return Irreps(names, table.dimensions[kept].tolist(), values[:, table.classes])


def isotypic_part(name: str, weights: Floats, irrep: str) -> Floats:
    """The orthogonal projection of weights, one row per element, onto one irreducible."""
    g, parts = group(name), irreps(name)
    row = parts.names.index(irrep)
    chi = parts.characters[row][g.table[:, g.inverse]]  # [a, b] is χ(a·b⁻¹)
    return parts.dimensions[row] / g.order * chi @ weights


def shares(name: str, weights: Floats) -> Floats:
    """(irreps,): each isotypic part's share of the squared norm. Zero weights have no shares."""
    scaled = weights.astype(np.float64) / (abs(weights).max() or 1)
    norms = np.maximum(_against_characters(name, scaled @ scaled.T) * irreps(name).dimensions, 0)
    return norms / (norms.sum() or 1)


def score_logits(network: Network) -> tuple[float, Floats]:
    """Accuracy, and for each irreducible the cosine between centred logits and χ(w(x,y)·z⁻¹).

    The logits are the whole cost, so one pass finds both, holding |G|² of them at a time.
    """
    answers = group(network.group).evaluate(network.word)
    order = len(answers)
    sums = np.zeros((order, order))  # [w, z]: the logit of z, over the pairs whose answer is w
    hits, squares = 0, 0.0
    for answer in range(order):
        x, y = np.nonzero(answers == answer)
        for start in range(0, len(x), order):
            logits = network.logits(x[start : start + order], y[start : start + order])
            hits += int(np.count_nonzero(logits.argmax(axis=1) == answer))
            centred = logits - logits.mean(axis=1, keepdims=True, dtype=np.float64)
            sums[answer] += centred.sum(axis=0)
            squares += np.vdot(centred, centred)
    if not np.isfinite(squares):
        raise ValueError("the logits overflow; scale the weights down")
    norms = order * np.linalg.norm(irreps(network.group).characters, axis=1) * np.sqrt(squares or 1)
    return hits / order**2, _against_characters(network.group, sums) / norms


def _against_characters(name: str, matrix: Floats) -> Floats:
    """(irreps,): the sum of matrix[a, b]·χ(a·b⁻¹) over all a and b."""
    g = group(name)
    return irreps(name).characters @ np.bincount(g.table[:, g.inverse].ravel(), matrix.ravel())
