"""Never stale, and no needless work."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from generator.faults import BuildError
from tests.driving import snapshot, write
from tests.runs.projects import edit, page

PROJECT = {
    "content/a/en.md": "Sum {{ runs.r.total }}, twice {{ analysis.twice.total }}. ![](cat.svg)",
    "content/a/cat.svg": "<svg/>",
    "content/a/runs.toml": "[r]\nfunction = 'train.py:fit'\ninputs = ['../common.csv']",
    "content/a/train.py": """
        from lib.numbers import read

        def fit(seed, extra=0):
            return {"total": seed + extra + read("near.csv") + read("../common.csv")}
    """,
    "content/a/lib/numbers.py": "def read(name):\n    return int(open(name).read())\n",
    "content/a/near.csv": "1\n",
    "content/common.csv": "10\n",
    "content/a/analysis.py": """
        def _factor():
            return 2

        def twice(r):
            return {"total": _factor() * r.total}

        def other():
            return {"x": 1}
    """,
}


def test_an_edit_to_anything_that_a_run_uses_trains_it_again(build, tmp_path):
    assert build(PROJECT).trained == 1
    assert "Sum 11, twice 22" in page(tmp_path)
    for file, old, new, total in [
        ("a/near.csv", "1", "2", 12),
        ("common.csv", "10", "20", 22),
        ("a/lib/numbers.py", "return", "return 100 +", 222),
        ("a/runs.toml", "[r]", "[r]\nseeds = [3]", 225),
        ("a/runs.toml", "[r]", "[r]\nextra = 5", 230),
    ]:
        edit(tmp_path / "content" / file, old, new)
        assert build().trained == 1
        assert f"Sum {total}, twice {2 * total}" in page(tmp_path)


def test_nothing_else_does(build, tmp_path):
    build(PROJECT, root=tmp_path / "here")
    root = shutil.move(tmp_path / "here", tmp_path / "there")
    for path in (root / "content").rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert build(root=root).written == 0
    edit(root / "content/a/en.md", "Sum", "Total")
    more = {"cat.svg": "<svg></svg>", "pl.md": "a", "labels.toml": "", "widgets.py": "", ".swp": ""}
    assert build({f"content/a/{name}": data for name, data in more.items()}, root=root).trained == 0


def test_an_analysis_is_cached_on_its_own(build, tmp_path, capfd):
    build(PROJECT)
    capfd.readouterr()
    edit(tmp_path / "content/a/analysis.py", "return 2", "\n    return 3")
    assert build().trained == 0
    assert "twice 33" in page(tmp_path)
    log = capfd.readouterr().err
    assert "a/twice" in log
    assert "a/other" not in log


def test_a_file_of_the_project_is_refused_by_its_absolute_path_too(build, tmp_path):
    outside = write(tmp_path / "project", {"data.csv": "1"}) / "data.csv"
    train = f"def fit(seed):\n    return {{'total': len(open({str(outside)!r}).read())}}"
    with pytest.raises(BuildError) as caught:
        build(PROJECT | {"content/a/train.py": train}, root=tmp_path / "project")
    [fault] = caught.value.faults
    assert fault.place == ("content/a/train.py", 2)
    assert "inputs" in fault.message


def test_damaged_entries_are_made_again(build, tmp_path):
    build(PROJECT)
    before = snapshot(tmp_path / "build")
    for entry in filter(Path.is_file, (tmp_path / "build/cache").rglob("*")):
        if entry.name == "summary.json" and "runs" in entry.parts:
            continue
        entry.write_bytes(entry.read_bytes()[:-3])
    shutil.rmtree(tmp_path / "build/site")
    assert build().trained == 1
    assert snapshot(tmp_path / "build") == before


def test_a_draft_never_passes_for_a_full_build(build, tmp_path):
    files = {
        "content/a/en.md": "---\nclaims: [runs.r.epochs == 150]\n---\n{{ runs.r.epochs }} epochs",
        "content/a/runs.toml": "[r]\ngroup = 'Z3'\nhidden = 4\nepochs = 150\ncheckpoints = [120]",
    }
    weights = tmp_path / "build/site/data/a/r.json"
    [warning] = build(files, draft=True).warnings
    assert "false claim" in warning.message
    assert "100 epochs" in page(tmp_path)
    assert json.loads(weights.read_text())["metrics"]["draft"]
    pages = [data for name, data in snapshot(tmp_path / "build").items() if name.endswith(".html")]
    assert all(b"<title>[Draft]" in each for each in pages)

    assert build().trained == 1
    assert "150 epochs" in page(tmp_path)
    assert "Draft" not in page(tmp_path)
    assert "draft" not in json.loads(weights.read_text())["metrics"]


def test_the_same_bytes_whatever_the_number_of_jobs(build, tmp_path):
    unseeded = "import random, numpy\n" + "".join(
        f"def f{n}(): return {{'x': random.random() + numpy.random.rand() + hash('a')}}\n"
        for n in range(3)
    )
    files = {
        "content/a/en.md": "{{ analysis.f0.x }} {{ analysis.f1.x }} {{ analysis.f2.x }}",
        "content/a/analysis.py": unseeded,
        "content/a/runs.toml": "[r]\ngroup = 'S3'\ndropout = 0.2\nepochs = 20\nseeds = [0, 1]",
    }
    build(files, root=tmp_path / "one", jobs=1)
    build(files, root=tmp_path / "two", jobs=2)
    assert snapshot(tmp_path / "one/build") == snapshot(tmp_path / "two/build")


def test_jobs_are_seeded_and_leave_nothing_for_the_next(build, tmp_path):
    analysis = """
        import functools
        import numpy as np

        @functools.singledispatch
        def _kind(value): return "other"

        @_kind.register
        def _(value: int): return "whole"

        def first():
            np.set_printoptions(precision=1)
            return {}

        def second(first, r):
            return {"text": f"{np.array([1 / 3])} {_kind(1)} {r.x:.6f}"}
    """
    train = "def fit(seed):\n    import torch\n    return {'x': torch.rand(())}"
    files = {"en.md": "{{ analysis.second.text }}", "analysis.py": analysis, "train.py": train}
    files["runs.toml"] = "[r]\nfunction = 'train.py:fit'\nseeds = [5]"
    build({f"content/a/{name}": data for name, data in files.items()}, jobs=1)
    expected = torch.rand((), generator=torch.Generator().manual_seed(5))
    assert f"[0.33333333] whole {expected:.6f}" in page(tmp_path)
