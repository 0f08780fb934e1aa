"""The identities that the article on S5 states, and its measures on cases with known answers."""

import importlib.util
import itertools
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.algebra.groups import group
from generator.algebra.isotypic import irreps, shares
from generator.algebra.network import Network
from generator.algebra.subgroups import cosets, generated, subgroups
from generator.training.model import Weights, backward
from generator.training.pairs import blocks
from generator.widgets import Record

ARTICLE = Path(__file__).parents[2] / "content" / "permutations"
S5 = group("S5")
ALL = np.arange(120)

elements = st.integers(0, 119)
quick = settings(derandomize=True, deadline=None, max_examples=10)


def load(name):
    spec = importlib.util.spec_from_file_location(f"permutations_{name}", ARTICLE / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ARTICLE)
        spec.loader.exec_module(module)
    return module


s5, analysis = load("s5"), load("analysis")


def between(g, k):
    """The map z → g·z·k."""
    return S5.table[S5.table[g], k]


def relabellings(g, h, k):
    inverse = S5.inverse
    return {
        "x*y": (between(g, inverse[h]), between(h, inverse[k]), between(g, inverse[k])),
        "x*y*x": (between(g, k), between(inverse[k], inverse[g]), between(g, k)),
        "x*y*x^-1": (between(g, inverse[h]), between(h, inverse[h]), between(g, inverse[g])),
    }


def network(left, right, out):
    return Network("S5", "x*y", "relu", left, right, out)


@quick
@given(elements, elements, elements)
def test_each_relabelling_preserves_its_table(g, h, k):
    for word, (x, y, z) in relabellings(g, h, k).items():
        table = S5.evaluate(word)
        assert (table[np.ix_(x, y)] == z[table]).all()


def test_relabelled_weights_have_the_relabelled_gradient():
    x, y, z = relabellings(17, 64, 101)["x*y"]
    torch.manual_seed(0)
    w = Weights(*map(torch.randn, [(240, 4), (120, 4), (4,), (120, 1)]))
    table = blocks(torch.tensor(S5.table), torch.ones(120, 120, dtype=torch.bool), hidden=4)

    def relabel(w):
        return Weights(w.first[np.r_[x, 120 + y]], w.out[z], w.hidden_bias, w.out_bias[z])

    def gradient(w):
        d = Weights(*map(torch.zeros_like, w))
        backward(w, d, table, "relu")
        return d

    torch.testing.assert_close(gradient(relabel(w)), relabel(gradient(w)), atol=1e-5, rtol=1e-4)


def test_the_table_of_types():
    assert s5.TYPE_NAMES == ["1⁵", "2·1³", "2²·1", "3·1²", "3·2", "4·1", "5"]
    assert np.bincount(s5.TYPES).tolist() == [1, 10, 15, 20, 20, 30, 24]
    assert np.unique(s5.TYPES[s5.PARITY == 1]).tolist() == [1, 4, 5]
    assert (generated(S5, S5.table[ALL, ALL]) == np.flatnonzero(s5.PARITY == 0)).all()


def test_the_shifted_partitions_all_differ():
    assert len({(types[:, None] == types).tobytes() for types in s5.SHIFTED_TYPES}) == 120


@pytest.mark.parametrize(("name", "orders"), [("S5", [1, 60, 120]), ("A5", [1, 60])])
def test_normal_subgroups(name, orders):
    g = group(name)
    conjugates = g.evaluate("x*y*x^-1")
    assert [len(h) for h in subgroups(g) if np.isin(conjugates[:, h], h).all()] == orders


def test_a_symmetry_of_conjugation_exchanges_two_types():
    exchange = np.where(s5.TYPES == 4, S5.power(ALL, 4), ALL)  # the fourth power strips the swap
    exchange[exchange[s5.TYPES == 4]] = ALL[s5.TYPES == 4]
    table = S5.evaluate("x*y*x^-1")
    assert (table[:, exchange] == exchange[table]).all()
    assert (s5.TYPES[exchange[s5.TYPES == 3]] == 4).all()


def test_the_inverse_of_y_answers_26_questions_in_120():
    assert ((S5.evaluate("x*y*x") == S5.inverse).sum(axis=0) == 26).all()


def test_an_involution_cannot_tell_an_element_from_its_inverse():
    shifted = s5.SHIFTED_TYPES[S5.inverse == ALL]
    assert (shifted == shifted[:, S5.inverse]).all()


def test_the_formula_for_shares():
    w, parts = np.random.default_rng(0).normal(size=(120, 3)), irreps("S5")
    sums = (parts.characters[:, S5.evaluate("x^-1*y")] * (w @ w.T)).sum(axis=(1, 2))
    np.testing.assert_allclose(shares("S5", w), sums * parts.dimensions / (120 * (w**2).sum()))


def test_both_halves_multiply_as_a5_does():
    a5 = group("A5").table
    for half in analysis.HALVES.values():
        assert (S5.table[np.ix_(half, analysis.HALVES["even"])] == half[a5]).all()


def test_chance_is_the_share_of_pairs_of_one_parity_that_have_one_type():
    pairs = [p for p in itertools.combinations(ALL, 2) if s5.PARITY[p[0]] == s5.PARITY[p[1]]]
    expected = np.mean([s5.TYPES[a] == s5.TYPES[b] for a, b in pairs])
    assert analysis.chance()["types"] == pytest.approx(expected)


@quick
@given(elements)
def test_types_sorted_round_any_origin_would_be_found(origin):
    out = np.random.default_rng(0).normal(0, 0.05, (120, 30))
    out[S5.table[origin], s5.TYPES] += 1
    scores = analysis._measure(network(out, out, out))["scores"]
    assert scores.argmax() == origin
    assert scores[origin] == pytest.approx(119 / 120)


def test_a_neuron_gets_the_largest_subgroup_that_explains_it():
    random = np.random.default_rng(0)
    planted = [next(h for h in subgroups(S5) if len(h) == order) for order in (8, 20, 24, 60)]
    noise = random.normal(size=(120, 5))
    left = 0.01 * noise
    for neuron, subgroup in enumerate(planted):
        for coset in cosets(S5, subgroup, "Hg"):
            left[coset, neuron] += random.normal()
    run = Record(network=network(left, noise, noise), checkpoints={0: network(*[noise] * 3)})
    found = analysis.neurons(run)
    assert [n["cosets"][0].tolist() for n in found["each"][:4]] == [h.tolist() for h in planted]
    assert (found["left"]["Hg"], found["right"]) == (4, {"gH": 0, "Hg": 0})
