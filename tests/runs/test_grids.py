"""Sweeps, for both kinds of run."""

import json
import re

import numpy as np
import pytest

from generator.faults import BuildError
from generator.training.loop import train
from generator.training.recipe import Recipe
from tests.driving import Figure
from tests.runs.projects import article, edit, one_run, opened, page, runs_of


def test_a_grid_of_the_authors_function(build, tmp_path, capfd):
    prose = """
        ---
        claims: ["runs.r.array('x').shape[2] == 2", "runs.r.cells[0].c == 100"]
        ---
        {{ runs.r.at(a=20, b="y").x }} {{ runs.r.at(a=10, b="yy").seeds[1].x }} {{ runs.r.grid.a }}
        {{ runs.r.array("x")[:1, 0, :] | std }} {{ runs.r.array("x") | mean }} {{ analysis.f.top }}!
    """
    files = {"en.md": prose, "analysis.py": "def f(r):\n    return {'top': r.array('x').max()}"}
    grid = "grid = { a = [10, 20], b = ['y', 'yy'] }\nseeds = [0, 2]\nc = 100"
    body = "assert a != 30 or len(b) == 1, 'diverged'\nreturn {'x': a + len(b) + seed + c}"
    assert build(one_run(body, grid, "a, b, c", files)).trained == 8
    assert "121 114 10, 20\n1 117.5 124!" in page(tmp_path)
    assert re.findall(r"run a/r: (training|8 of 8 done in)", capfd.readouterr().err) == [
        "training",
        "8 of 8 done in",
    ]
    assert page(tmp_path).count("<dt translate") == 1
    assert "a=[10, 20]" in page(tmp_path)

    edit(tmp_path / "content/a/runs.toml", "[10, 20]", "[20, 30, 10]")
    with pytest.raises(BuildError) as caught:
        build()
    assert sorted(fault.message for fault in caught.value.faults) == [
        f"run a/r, a = 30, b = 'yy', seed {seed}: AssertionError: diverged" for seed in (0, 2)
    ]
    edit(tmp_path / "content/a/runs.toml", "'y', 'yy'", "'y'")
    assert build(article({"en.md": "Narrower"})).trained == 0
    assert runs_of(tmp_path).r.array("x").tolist() == [[[121, 123]], [[131, 133]], [[111, 113]]]
    with pytest.raises(ValueError, match=r"a = 5 is not in the grid; it has \[20, 30, 10\]"):
        runs_of(tmp_path).r.at(a=5)


@pytest.mark.slow
def test_a_grid_of_networks_ships_only_the_weights_that_are_asked_for(build, tmp_path, visit):
    widgets = """
        from generator.widgets import Choice, View, widget

        @widget(hidden=Choice("h", lambda r: r.grid.hidden))
        def cell(hidden, r):
            found = r.at(group="Z3", hidden=hidden)
            return View(readout=f"{found.loss:.4f} {r.array('accuracy').shape}")
    """
    runs = "[r]\nepochs = 5\nseeds = [0, 1]\ngrid = { group = ['Z2', 'Z3'], hidden = [2, 4] }\n"
    build(article({"runs.toml": runs, "widgets.py": widgets, "en.md": "/// widget | cell\n///"}))
    alone, found = train(Recipe("Z3", hidden=4, epochs=5), 0), runs_of(tmp_path).r
    weights = alone["network"].out
    np.testing.assert_array_equal(found.at(group="Z3", hidden=4).network.out, weights)
    with visit(tmp_path / "build/offline/a.en.html") as shown:
        assert Figure(shown, "cell").set(hidden="4") == f"{alone['loss']:.4f} (2, 2, 2)"
    cells = json.loads((tmp_path / "build/site/data/a/r.json").read_text())["cells"]
    assert (cells[3][0]["loss"], "network" in cells[3][0]) == (alone["loss"], False)

    def ships():
        [payload] = tmp_path.glob("build/site/assets/later-results.*")
        return any(weights.tobytes() in part for part in opened(payload.read_bytes()))

    assert not ships()
    assert build(article({"runs.toml": f"{runs}publish = ['network']"})).trained == 0
    assert not ships()
    edit(tmp_path / "content/a/widgets.py", "found.loss", "found.network.accuracy()")
    build()
    assert ships()
