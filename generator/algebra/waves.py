"""Square networks on Zn whose every neuron is one wave, as in Gromov's construction."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from generator.algebra.groups import Integers
from generator.algebra.network import Complexes, Floats, Network

# (i, j, l) stands for a wave in i·a + j·b + l·q, where a and b are the inputs and q the output.
Term = tuple[int, int, int]
SIGNAL: Term = (1, 1, -1)


def character(order: int, m: ArrayLike) -> Complexes:
    """χ_m(k) = exp(2πi·mk / order), as (order,), or (order, len(m)) for many frequencies."""
    elements = np.arange(order)
    roots = np.exp(2j * np.pi * elements / order)
    return roots[np.multiply.outer(elements, m) % order]


@dataclass(frozen=True, eq=False)
class Waves:
    """An amplitude c·exp(iφ) at frequency m stands for the weights c·cos(2πmk / order + φ)."""

    order: int
    frequency: Integers  # (hidden,)
    left: Complexes  # (hidden,)
    right: Complexes  # (hidden,)
    out: Complexes  # (hidden,)

    def network(self) -> Network:
        chi = character(self.order, self.frequency)
        left, right, out = ((chi * wave).real for wave in (self.left, self.right, self.out))
        return Network(f"Z{self.order}", "x*y", "square", left, right, out)

    def phase_error(self) -> Floats:
        """ξ − (φ + ψ) of each neuron, from −π to π."""
        return np.angle(self.out * np.conj(self.left * self.right))

    def terms(self) -> dict[Term, Complexes]:
        """The amplitudes of the nine waves that each neuron adds to the logits."""
        a, b, q = self.left, self.right, self.out
        # The square of the two input waves: four waves in i·a + j·b, and a constant.
        square = {(1, 1): a * b, (1, -1): a * b.conj(), (2, 0): a * a / 2, (0, 2): b * b / 2}
        constant = (abs(a) ** 2 + abs(b) ** 2) / 2
        terms: dict[Term, Complexes] = {}
        for (i, j), amplitude in square.items():
            terms[i, j, -1] = amplitude * q.conj() / 2
            terms[i, j, 1] = amplitude * q / 2
        terms[0, 0, 1] = constant * q
        return terms

    def walks(self) -> dict[Term, float]:
        """How far each term's amplitudes carry, added up within frequencies, in squared length.

        The unit is a random walk with the same steps: independent uniform phases give 1 on
        average, phases that cancel give 0, and n equal steps in one direction give n.
        """
        return {
            term: float(np.sum(abs(self._by_frequency(steps)) ** 2) / np.sum(abs(steps) ** 2))
            for term, steps in self.terms().items()
        }

    def logits(self) -> Floats:
        """[a, b, q]. Summing by terms spares the order³ × hidden products of a forward pass."""
        n = self.order
        row, column = np.indices((n, n))
        planes: dict[tuple[int, int], Floats] = {}  # [i·a + j·b, q]
        for (i, j, sign), steps in self.terms().items():
            wave = np.fft.ifft(self._by_frequency(steps), norm="forward").real
            planes[i, j] = planes.get((i, j), 0) + wave[(row + sign * column) % n]
        logits = np.zeros((n, n, n))
        for (i, j), plane in planes.items():
            logits += plane[(i * row + j * column) % n]
        return logits

    def accuracy(self) -> float:
        a, b = np.indices((self.order, self.order))
        return float(np.mean(self.logits().argmax(axis=2) == (a + b) % self.order))

    def _by_frequency(self, steps: Complexes) -> Complexes:
        sums = np.zeros(self.order, complex)
        np.add.at(sums, self.frequency, steps)
        return sums


def construct(order: int, hidden: int, seed: int = 0, phase_rule: bool = True) -> Waves:
    """Unit waves with random input phases, the frequencies 1 … order // 2 dealt in turn.

    With one seed, a wider network only adds neurons to a narrower one.
    """
    frequency = 1 + np.arange(hidden) % (order // 2)
    turns = np.random.default_rng(seed).random((hidden, 3))
    real = 2 * frequency == order  # its character is ±1, so the only phases are 0 and π
    turns[real] = np.round(turns[real]) / 2
    left, right, out = np.exp(2j * np.pi * turns.T)
    return Waves(order, frequency, left, right, left * right if phase_rule else out)
