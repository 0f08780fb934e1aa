"""The lemma of Part III against the trainer's own gradient, and the flow against quadrature."""

import itertools
import runpy
import sys

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.integrate import quad

from generator.algebra import network
from generator.record import Record
from generator.training.model import Weights, backward
from generator.training.pairs import blocks
from tests.driving import ROOT

ARTICLE = ROOT / "content/cyclic-groups"
flow = Record(runpy.run_path(ARTICLE / "flow.py"))


def sums(p):
    return np.add.outer(range(p), range(p)) % p


def trainers_gradient(weights, seen):
    """Of the loss, by weights of shape (3, p, hidden)."""
    left, right, out = torch.tensor(weights, dtype=torch.float32)
    p, hidden = out.shape
    w, d = Weights(torch.cat([left, right]), out), torch.zeros(3, p, hidden)
    pairs = blocks(torch.tensor(sums(p)), torch.tensor(seen, dtype=torch.bool), hidden)
    backward(w, Weights(d[:2].view(2 * p, hidden), d[2]), pairs, "square")
    return d.numpy()


def mean_lead(weights):
    left, right, out = weights
    logits = (left[:, None] + right) ** 2 @ out.T
    a, b = np.indices((len(out), len(out)))
    return logits[a, b, sums(len(out))].mean() - logits.mean()


def product(waves):
    a, b, c = waves
    return a * b * c.conj()


def random_waves(count):
    return np.random.default_rng(0).normal(size=(3, count, 2)) @ [1, 1j]


@pytest.mark.parametrize("p", [3, 13, 71])
def test_the_mean_lead_is_half_the_sum_of_the_real_parts(p):
    weights = np.random.default_rng(p).normal(size=(3, p, 4))
    assert mean_lead(weights) == pytest.approx(product(flow.to_waves(weights)).real.sum() / 2)


@pytest.mark.parametrize("p", [3, 13, 71])
def test_a_step_of_the_trainer_from_small_weights_is_a_step_of_the_flow(p):
    weights = 0.01 * np.random.default_rng(p).normal(size=(3, p, 4))
    step = -trainers_gradient(weights, np.ones((p, p)))
    expected = flow.velocity(flow.to_waves(weights)) / p
    assert_allclose(flow.to_waves(step), expected, atol=0.01 * abs(expected).max())
    assert_allclose(flow.lead_gradient(weights), step, atol=0.01 * abs(step).max())


def test_the_flow_keeps_the_imaginary_part_and_raises_the_real_one():
    z = product(flow.follow(random_waves(200), steps=10)[1].swapaxes(0, 1))
    assert (abs(z.imag - z[0].imag) < 0.0003 * abs(z).max(axis=0)).all()
    assert (np.diff(z.real, axis=0) > 0).all()


def test_the_flow_blows_up_when_the_integral_says():
    """Each squared amplitude gains the same s, so dX/dt is a function of X = Re Z alone."""
    waves = random_waves(20)
    for start, last in zip(waves.T, flow.follow(waves)[0][-1], strict=True):
        z, cubic = product(start), np.poly(-(abs(start) ** 2))

        def slowness(x, y=z.imag, cubic=cubic):
            s = np.roots(cubic - [0, 0, 0, x**2 + y**2]).real.max()
            return 1 / np.polyval(np.polyder(cubic), s)

        assert last == pytest.approx(quad(slowness, z.real, np.inf)[0], rel=0.01)
        assert last < quad(lambda x, y=z.imag: (x**2 + y**2) ** (-2 / 3) / 3, z.real, np.inf)[0]


def test_climbing_is_torchs_adam_on_the_mean_lead():
    start = 0.1 * np.random.default_rng(0).normal(size=(3, 7, 5))
    weights = torch.tensor(start, requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.01, maximize=True)
    for _ in range(20):
        optimizer.zero_grad()
        mean_lead(weights).backward()
        optimizer.step()
    assert_allclose(flow.climb_with_adam(start, 0.01, 20), weights.detach(), atol=1e-9)


@pytest.mark.parametrize("p, width, hide", [(11, 4, 0), (31, 48, 50)])
def test_the_playground_follows_the_trainers_gradient(p, width, hide, monkeypatch):
    monkeypatch.setitem(sys.modules, "flow", flow)
    film = runpy.run_path(ARTICLE / "widgets.py")["playground"](p, width, hide)
    softmax, stepped_from = network.softmax, []

    def noting_the_weights(logits):
        stepped_from.append(film.gi_frame.f_locals["weights"].copy())
        return softmax(logits)

    monkeypatch.setattr(network, "softmax", noting_the_weights)
    for _ in itertools.islice(film, 1, 30, 10):
        loop = Record(film.gi_frame.f_locals)
        expected = trainers_gradient(stepped_from[-1], loop.seen.reshape(p, p))
        assert_allclose(loop.gradient, expected, atol=1e-4 * abs(expected).max())
        assert loop.seen.mean() == pytest.approx(1 - hide / 100, abs=1 / p**2)
