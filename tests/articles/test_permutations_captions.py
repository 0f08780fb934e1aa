"""Doing what each caption of the English page says, and seeing what it promises."""

import re

import numpy as np
import pytest
from pytest import approx

from generator.widgets import BLUE, CATEGORIES, GREEN, GREY, INK, RED
from tests.articles.reading import Chart, numbers, play

pytestmark = pytest.mark.slow  # CI runs these on the full build, whose networks keep the promises

RING = 1j * np.exp(-2j * np.pi * np.arange(-1, 5) / 5)  # from 1 to 5


@pytest.fixture(scope="module")
def page(articles, visit):
    with visit(articles / "site/en/permutations/index.html") as page:
        yield page


def choose(figure, control, name):
    figure.control(control).select_option(label=name)
    return figure.settle().readout


def separation(chart):
    """The share of points that have a nearest neighbour of their own colour."""
    points = np.r_[chart.dots(BLUE), chart.dots(RED, hollow=True)]
    nearest = abs(points[:, None] - points).argsort(axis=1)[:, 1]
    return np.mean((nearest < 60) == (np.arange(120) < 60))


def test_multiply_splices_and_cuts_as_its_arrows_are_redrawn(figure):
    multiply = figure("multiply")
    x, y = (Chart(multiply, i, (-1.7, 1.7), (-1.1, 1.52)) for i in (0, 1))
    assert multiply.readout.endswith("type 5, even")
    assert "y = e:" in y.drag(RING[3], RING[4], RING[3])
    assert y.drag(RING[1], RING[2]).endswith(
        "y = (1 2): type 2·1³, odd\nxy = (1 3)(4 5): type 2²·1, even"
    )
    assert x.drag(RING[3], 0, RING[4]).startswith("x = (1 2 3 4 5):")


def test_predict_prefers_the_losers_with_the_parity_of_y(figure, trained):
    predict = figure("predict")
    assert Chart(predict).boxes(GREEN)[0, 1].imag > Chart(predict).boxes(GREY)[:, 1].imag.max()
    predict.set(run="xyx")
    for y, odd in ("(3 4)", True), ("(1 2 3)", False):
        guess, answer = re.findall(r"(?:says|is) (.+):", choose(predict, "y", y))
        tops = Chart(predict, 0, (-1, 120), (0, 1)).boxes(GREY)[:, 1]
        halves = [tops[(tops.real > 59.6) == side].imag.mean() for side in (odd, not odd)]
        assert halves[0] > halves[1] + 0.1
        # This network does not know all of its table.
        assert (Chart(predict).boxes(GREEN)[0, 1].imag > tops.imag.max()) == (guess == answer)


def test_projection_starts_before_training(figure):
    assert figure("projection").control("epoch").get_attribute("aria-valuetext") == "0"


def test_projection_divides_as_it_plays_but_never_by_type(figure, trained):
    projection = figure("projection")
    projection.set(colouring="parity")
    cloud = Chart(projection)
    assert separation(cloud) < 0.7
    play(projection)
    assert separation(cloud) > 0.9
    projection.set(run="xy_long", epoch="max")
    assert separation(cloud) < 0.8
    projection.set(run="xy", colouring="type")
    for method in ("pca", "tsne", "tsne15", "tsne3", "even", "odd", "umap"):
        projection.set(method=method)
        groups = [cloud.dots(colour) for colour in CATEGORIES[1:]]
        points, kinds = np.concatenate(groups), np.repeat(range(6), list(map(len, groups)))
        nearest = abs(points[:, None] - points).argsort(axis=1)[:, 1]
        assert np.mean(kinds[nearest] == kinds) < 0.65


def test_a_point_of_the_projection_tells_its_name(figure):
    projection = figure("projection")
    cloud = Chart(projection)
    cloud.hover(cloud.dots(INK)[0])
    assert projection.root.locator(".tip").text_content() == "e"


def test_a_click_appoints_the_identity_and_moves_no_point(figure):
    symmetry = figure("symmetry")
    cloud = Chart(symmetry)
    before = np.concatenate([cloud.dots(colour) for colour in CATEGORIES])
    chosen, readout = cloud.dots(BLUE)[0], symmetry.readout
    assert cloud.click(chosen) != readout
    assert cloud.dots(INK)[0] == approx(chosen, abs=0.01)
    after = np.concatenate([cloud.dots(colour) for colour in CATEGORIES])
    assert abs(before[:, None] - after).min(axis=1).max() < 0.01


def test_only_conjugation_sets_the_identity_apart(figure, trained):
    symmetry = figure("symmetry")
    ranking = Chart(symmetry, 1, y=(0, 1.05))
    assert ranking.dots(GREY).imag.max() < 0.8
    symmetry.set(run="conjugation")
    true, *others = ranking.dots(GREY).imag
    assert true > 0.95 and true > max(others)


def test_s5_has_a_row_of_signs_and_a5_the_golden_ratio(figure):
    table = figure("character_table")

    def rows(group):
        table.set(group=group)
        return [
            set(numbers(" ".join(row.locator("td").all_inner_texts())))
            for row in table.root.locator("tbody tr").all()
        ]

    assert {1, -1} in rows("S5") and {1, -1} not in rows("A5")
    assert any(1.62 in row for row in rows("A5"))


def test_the_sign_seizes_the_layer_and_then_makes_room(figure, trained):
    irreps = figure("irreps")
    irreps.set(run="xyx")
    shares = [numbers(text)[1] for text in play(irreps)]
    assert shares[0] < 2 and max(shares) > 30 and shares[-1] < max(shares) / 2


def test_larger_subgroups_have_fewer_steps(figure, trained):
    cosets = figure("cosets")
    assert numbers(cosets.readout)[-1] > 90
    for neuron in range(8):
        *_, order, count, explained = numbers(cosets.set(neuron=neuron))
        grouped = Chart(cosets, 1)
        points = np.r_[grouped.dots(BLUE), grouped.dots(INK)]
        steps = points[points.real.argsort()].imag.reshape(int(count), int(order))
        assert 100 * steps.mean(axis=1).var() / steps.var() == approx(explained, abs=1)
