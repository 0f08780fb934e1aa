"""examples/, as `new --examples` copies it: trained in full, checked against torch, and played."""

import re
import runpy

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from generator import load
from tests.driving import Figure, generator
from tests.test_gallery import keys, swipe, within

pytestmark = pytest.mark.slow

# Strokes through points of the canvas, in tenths of its side from the top left corner.
HANDWRITING = {
    0: ["51 32 25 38 59 78 85 72 51"],
    1: ["51 59"],
    2: ["33 41 61 73 65 29 89"],
    3: ["31 61 73 45 76 78 59 38"],
    4: ["41 26 86", "63 69"],
    5: ["71 31 34 64 76 78 59 38"],
    6: ["61 42 35 38 59 78 76 55 36"],
    7: ["21 71 49", "35 75"],
    8: ["51 32 33 77 78 59 38 37 73 72 51"],
    9: ["72 51 32 34 55 74 72 78 59 38"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("examples")
    assert generator("new", root, "--examples").returncode == 0
    done = generator("build", root)
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
    return root


@pytest.fixture
def code(project, monkeypatch):
    """`code("digits/train.py")` is what that file defines."""

    def code(file):
        monkeypatch.syspath_prepend((project / "content" / file).parent)
        return runpy.run_path(project / "content" / file)

    return code


@pytest.fixture(scope="module")
def digits(project, visit):
    with visit(project / "build/offline/digits.en.html", has_touch=True) as page:
        yield page


@pytest.fixture(scope="module")
def addition(project, visit):
    with visit(project / "build/offline/addition.en.html", has_touch=True) as page:
        yield page


def shown(page, name):
    figure = Figure(page, name)
    figure.root.evaluate("figure => figure.scrollIntoView({ behavior: 'instant' })")
    return figure.settle()


def restored(model, weights):
    model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return model.requires_grad_(False)


def test_the_digits_are_read_in_numpy_as_in_torch(project, code):
    read, reader = code("digits/forward.py")["read"], code("digits/train.py")["Reader"]
    for run in load(project, "digits").runs.reader.seeds:
        expected = restored(reader(), run.weights)(torch.tensor(run.images)).softmax(1)
        chances = [read(run.weights, image) for image in run.images]
        np.testing.assert_allclose(chances, expected, atol=1e-4)


def test_the_transformer_answers_and_attends_in_numpy_as_in_torch(project, code):
    ask, transformer = code("addition/forward.py")["ask"], code("addition/model.py")["Transformer"]
    tokens = torch.tensor([[a, b, 23] for a in range(23) for b in range(23)])
    for cell in load(project, "addition").runs.sweep.cells:
        logits, expected = restored(transformer(23), cell.weights).double()(tokens)
        weights = {name: array.astype(float) for name, array in cell.weights.items()}
        chances, attention = ask(weights, *np.indices((23, 23)))
        np.testing.assert_allclose(ask(weights, 7, 20)[0], chances[7, 20], atol=1e-9)
        np.testing.assert_allclose(chances.reshape(logits.shape), logits.softmax(1), atol=1e-9)
        np.testing.assert_allclose(attention.reshape(expected.shape), expected, atol=1e-9)


def test_an_interrupted_transformer_ends_as_an_uninterrupted_one(code, tmp_path, monkeypatch):
    fit = code("addition/train.py")["fit"]

    def train(folder, stop_at=None):
        def progress(step, total, loss):
            if step == stop_at:
                raise KeyboardInterrupt
            steps.append(step)

        steps = []
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        return fit(0, 11, 0.6, 1, 0.02, 130, False, progress), steps

    with pytest.raises(KeyboardInterrupt):
        train("interrupted", stop_at=120)
    (resumed, steps), (whole, _) = train("interrupted"), train("whole")
    assert steps == list(range(101, 131))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def write_digit(figure, hand, strokes):
    figure.root.locator("[data-action=clear]").click()
    pad = figure.root.locator(".pad")
    for stroke in strokes:
        swipe(
            figure.page, hand, *(within(pad, int(x) / 10, int(y) / 10) for x, y in stroke.split())
        )
    return figure.settle().readout


@pytest.mark.parametrize("hand", ["mouse", "touch"])
def test_the_canvas_reads_plain_handwriting(digits, hand):
    figure = shown(digits, "draw")
    assert write_digit(figure, hand, []) == "Draw a digit."
    misread = [
        digit
        for digit, strokes in HANDWRITING.items()
        if not write_digit(figure, hand, strokes).startswith(f"It reads {digit},")
    ]
    assert len(misread) <= 2, misread


def test_the_canvas_reads_a_line_typed_with_the_keys(digits):
    figure = shown(digits, "draw")
    keys(figure.root.locator(".pad"), "Delete", "Space", *["ArrowDown"] * 14)
    assert figure.settle().readout.startswith("It reads 1,")


def test_a_cell_opens_its_mistakes(project, digits):
    run, figure = load(project, "digits").runs.reader, shown(digits, "confusion")
    guesses = run.chances.argmax(axis=1)
    mistakes = list(
        zip(run.labels[run.labels != guesses], guesses[run.labels != guesses], strict=True)
    )
    cells = figure.root.locator(".plot:visible image").first
    for hand, (label, guess) in (("mouse", min(mistakes)), ("touch", max(mistakes))):
        swipe(digits, hand, within(cells, (guess + 0.5) / 10, (label + 0.5) / 10))
        count = mistakes.count((label, guess))
        expect(figure.root.locator("output")).to_contain_text(
            f"{label} was read as {guess} in {count} "
        )
        expect(figure.root.locator("text:visible", has_text=f"{label} → {guess}")).to_have_count(
            count
        )
    count = ((run.labels == 7) & (guesses == 7)).sum()
    assert figure.set(label=7, guess=7) == f"7 was read as 7 in {count} images."


def test_the_bar_is_dragged(project, digits):
    run, figure = load(project, "digits").runs.reader, shown(digits, "doubt")
    x, y = within(figure.root.locator(".handle:visible"))
    swipe(digits, "mouse", (x, y), (x - 30, y), (x - 60, y))
    needed = int(figure.settle().control("needed").input_value())
    assert 50 < needed < 80
    assert figure.readout.startswith(f"{(run.chances.max(axis=1) < needed / 100).sum()} of 797 ")
    assert re.fullmatch(r"0 of 797 .* (\d+) of \1 mistakes get through.", figure.set(needed=0))


def test_a_sum_is_typed_or_chosen(project, addition):
    figure = shown(addition, "question")
    assert figure.readout.startswith("To this new sum")
    kinds = load(project, "addition").analysis.networks.kinds
    a, b = np.argwhere(kinds == 0)[-1]
    figure.control("typed").fill(f" {a}+{b} =")
    assert figure.settle().readout.startswith(f"To this seen sum it answers {(a + b) % 23},")
    for typed in ("", "23 + 1", "1 - 2", "1 + 2 + 3", "<b>1</b> + 2"):
        assert figure.set(typed=typed) == "Type two numbers from 0 to 22, as in 7 + 5."
    swipe(addition, "touch", within(figure.root.locator(".plot:visible circle").first))
    expect(figure.control("typed")).to_have_value("{} + {}".format(*np.argwhere(kinds == 0)[0]))


def test_a_cell_of_the_grid_opens_its_seeds(project, addition):
    sweep, figure = load(project, "addition").runs.sweep, shown(addition, "recipes")

    def ends(decay, fraction):
        runs = sweep.at(weight_decay=decay, train_fraction=fraction).seeds
        return pytest.approx([100 * run.accuracy.new for run in runs], abs=0.5)

    def said():
        return [float(share) for share in re.findall(r"([\d.]+)%", figure.settle().readout)]

    swipe(addition, "mouse", within(figure.root.locator(".plot:visible image").first, 0.85, 0.5))
    assert said() == ends(0.3, 0.8)
    figure.set(decay="max", fraction="min")
    assert said() == ends(1, 0.4)


def test_the_clock_follows_the_network_and_plays(addition):
    shown(addition, "question").set(network="plain")
    figure = shown(addition, "clock")
    expect(figure.control("network")).to_have_value("plain")
    figure.set(network="decayed", k=11)
    keys(figure.root.locator(".plot:visible").first, "Home", "Enter")
    assert figure.settle().readout.startswith("Frequency 1 holds")
    first = figure.set(step="min")
    figure.root.get_by_role("button", name="Play").click()
    expect(figure.control("step")).to_have_value(
        figure.control("step").get_attribute("max"), timeout=60_000
    )
    assert figure.settle().readout != first


def test_the_pages_are_accessible(digits, addition, violations):
    assert violations(digits) == violations(addition) == []
