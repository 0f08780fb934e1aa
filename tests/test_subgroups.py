import itertools

import numpy as np
import pytest

from generator.algebra.groups import group
from generator.algebra.subgroups import coset_concentration, cosets, generated, subgroups


@pytest.mark.parametrize("name", ["Z1", "Z12", "S3", "Q8", "D6", "A4", "Z2xZ2xZ2"])
def test_subgroups_are_the_subsets_closed_under_products(name):
    g = group(name)
    subsets = (s for k in range(g.order) for s in itertools.combinations(range(g.order), k + 1))
    closed = [s for s in subsets if set(g.table[np.ix_(s, s)].flat) <= set(s)]
    assert [tuple(h) for h in subgroups(g)] == closed


@pytest.mark.parametrize(("name", "count"), [("S4", 30), ("A5", 59), ("S5", 156), ("S6", 1455)])
def test_known_numbers_of_subgroups(name, count):
    assert len(subgroups(group(name))) == count


def test_too_many_subgroups_are_refused():
    with pytest.raises(ValueError, match="more subgroups than the limit of 5,000"):
        subgroups(group("x".join(["Z2"] * 7)))


@pytest.mark.parametrize(("left", "right"), [("left", "right"), ("gH", "Hg")])
def test_cosets_of_a_stabiliser_fix_an_image_or_a_preimage(left, right):
    g = group("S4")
    stabiliser = np.flatnonzero(g.permutations[:, 0] == 0)
    image, preimage = g.permutations[:, 0], g.permutations.argmin(axis=1)
    assert image[cosets(g, stabiliser, left)].tolist() == [[i] * 6 for i in range(4)]
    assert preimage[cosets(g, stabiliser, right)].tolist() == [[i] * 6 for i in range(4)]


def test_an_unknown_side_is_refused():
    with pytest.raises(ValueError, match='unknown side "Left"'):
        cosets(group("S3"), np.array([0, 1]), "Left")


@pytest.mark.parametrize("side", ["gH", "Hg"])
def test_concentration_is_the_r_squared_of_a_regression_on_cosets(side):
    g = group("S4")
    subgroup = generated(g, np.array([3]))
    weights = np.random.default_rng(0).normal(2, 1, (24, 5))
    quotients = g.evaluate("x^-1*y" if side == "gH" else "x*y^-1")
    same_coset = np.isin(quotients, subgroup).astype(float)
    residuals = weights - same_coset @ np.linalg.lstsq(same_coset, weights)[0]
    expected = 1 - residuals.var(axis=0) / weights.var(axis=0)
    np.testing.assert_allclose(coset_concentration(g, weights, subgroup, side), expected)


def test_constant_weights_have_no_concentration():
    g = group("S4")
    assert not coset_concentration(g, np.full((24, 2), 0.1), np.array([0, 1]), "gH").any()
