"""Learning from small weights, where a neuron only tries to raise the mean lead of the right logit.

Weights are (3, p, …): those for a, for b and for the answer. Waves are (3, (p − 1) / 2, …): their
complex amplitudes A, B and C at the frequencies 1, 2, …
"""

import numpy as np

from generator.algebra.fourier import amplitudes
from generator.algebra.network import Complexes, Floats
from generator.algebra.waves import character


def to_waves(weights: Floats) -> Complexes:
    return np.array([amplitudes(matrix)[1:] for matrix in weights])


def velocity(waves: Complexes) -> Complexes:
    a, b, c = waves
    return np.array([c * b.conj(), c * a.conj(), a * b])


def follow(waves: Complexes, steps: int = 33) -> tuple[Floats, Complexes]:
    """The times and the waves along the flow, by the classic Runge–Kutta method.

    Each frequency has a clock of its own, whose steps shrink as its waves grow. So they never
    overflow, and the last time is all but that of the blow-up.
    """
    times, path = [np.zeros(waves.shape[1:])], [waves]
    for _ in range(steps):
        step = 0.3 / np.linalg.norm(waves, axis=0)
        first = step * velocity(waves)
        second = step * velocity(waves + first / 2)
        third = step * velocity(waves + second / 2)
        waves = waves + (first + 2 * (second + third) + step * velocity(waves + third)) / 6
        times.append(times[-1] + step)
        path.append(waves)
    return np.array(times), np.array(path)


def lead_gradient(weights: Floats) -> Floats:
    p = weights.shape[1]
    return (character(p, np.arange(1, p // 2 + 1)) @ velocity(to_waves(weights))).real / p


def climb_with_adam(weights: Floats, rate: float, epochs: int) -> Floats:
    """The weights after Adam's steps up the mean lead, with no softmax and no other neurons."""
    mean, square = np.zeros((2, *weights.shape))
    for epoch in range(1, epochs + 1):
        gradient = lead_gradient(weights)
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        spread = np.sqrt(square / (1 - 0.999**epoch)) + 1e-8
        weights = weights + rate * mean / (1 - 0.9**epoch) / spread
    return weights
