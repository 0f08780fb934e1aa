"""`keep`, `status`, `load` and `--only`, from a sweep to a clone."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from generator import load
from generator.faults import BuildError
from generator.jobs import schedule
from tests.driving import generator, snapshot, write
from tests.runs.projects import article, edit, interrupt, keep, one_run, page, runs_of, status

FIXTURE = Path(__file__).with_name("kept-1")


def test_from_a_sweep_to_a_clone(build, tmp_path):
    body = """
        import helper
        if rate == 2 and not os.path.exists("checkpoint"):
            Path("checkpoint").touch()
            print("half way")
            time.sleep(600)
        rows = [int(Path(name).read_text()) for name in glob.glob("../../private/*.csv")]
        return {"x": rate * sum(rows) * helper.ONE + int(open(far).read()), "rows": rows}
    """
    far = write(tmp_path, {"far.txt": "100"}) / "far.txt"
    settings = (
        f"grid = {{ rate = [1, 2] }}\ninputs = ['../../private']\nfar = '{far}'\npublish = ['x']"
    )
    files = {"en.md": "{{ runs.r.array('x').ravel() }} {{ analysis.f.n }}!", "helper.py": "ONE = 1"}
    files |= {"analysis.py": "def f(r):\n    return {'n': len(r.cells[0].rows)}"}
    files |= {"/private/anna.csv": "7"}
    root = write(tmp_path / "here", one_run(body, settings, "rate, far", files))
    assert status(root)["a/r"]["state"] == "missing"
    interrupt(root, "half way", signal.SIGINT, "--jobs", "1")
    assert status(root)["a/r"]["trainings"] == {"interrupted": 1, "fresh": 1}
    assert "has not finished" in generator("keep", "a/r", root).stderr
    assert build(root=root).trained == 1
    assert "107, 114 1!" in page(root)

    listed = [line.split() for line in generator("keep", "a/r", root).stdout.splitlines()[1:3]]
    assert [(line[0], line[-1]) for line in listed] == [("x", "B"), ("rows", "unpublished")]
    kept = b"".join(path.read_bytes() for path in (root / "kept/a/r").iterdir())
    assert [text for text in (str(tmp_path), "far.txt", "anna") if text.encode() in kept] == []
    build(root=root)
    assert "A kept run, made with Python 3." in page(root)

    clone = shutil.copytree(
        root, tmp_path / "clone", ignore=shutil.ignore_patterns("build", "private")
    )
    far.rename(tmp_path / "away")
    assert build(root=clone).trained == 0
    assert snapshot(clone / "build") == snapshot(root / "build")
    assert status(clone)["a/r"]["state"] == "kept"
    (tmp_path / "away").rename(far)

    for path, old, new, change in [
        (clone / "content/a/helper.py", "1", "2", "helper.py changed"),
        (clone / "content/a/runs.toml", "[1, 2]", "[1, 3]", "grid changed"),
        (root / "private/anna.csv", "7", "8", "../../private/anna.csv changed"),
        (far, "100", "200", "far.txt changed"),
    ]:
        edit(path, old, new)
        with pytest.raises(
            BuildError, match=f"{change}. Revert.*delete kept/a/r.*keep a/r --force"
        ):
            build(root=root if "private" in change else clone)
        edit(path, new, old)
    with pytest.raises(BuildError, match=r"bob\.csv appeared"):
        build({"private/bob.csv": "1"}, root=root)

    edit(clone / "content/a/helper.py", "ONE = 1", "# Comments do not count.\nONE = 1")
    assert "vouches" not in (build(root=clone) and page(clone))
    edit(clone / "content/a/helper.py", "ONE = 1", "ONE = 2 - 1")
    assert status(clone)["a/r"]["why"] == "helper.py changed"
    assert generator("keep", "a/r", clone).returncode == 1
    assert generator("keep", "a/r", clone, "--force").returncode == 0
    assert build(root=clone).trained == 0
    assert "the author vouches" in page(clone)

    analysis = "def f(r):\n    return {'n': open('../../private/anna.csv').read()}"
    with pytest.raises(BuildError, match="return what is needed from the run"):
        build({"content/a/analysis.py": analysis}, root=clone)


@pytest.mark.parametrize("is_kept_first", [True, False])
def test_a_vouched_run_shows_the_settings_that_made_it(is_kept_first, build, tmp_path):
    settings = "size = 1\nname = 'secret'\nclip = inf\ngrid.rate = [1, 2]"
    prose = {"en.md": "Size {{ runs.r.size }}!"}
    build(one_run("return {}", settings, "size, name, clip, rate", prose))
    if is_kept_first:
        keep(tmp_path)
        shutil.rmtree(tmp_path / "build")
        edit(tmp_path / "content/a/runs.toml", "[1, 2]", "[1, 3]\nseeds = [7]")
    edit(tmp_path / "content/a/runs.toml", "size = 1", "size = 2")
    keep(tmp_path, force=True)
    assert build().trained == 0
    shown = ("Size 1!", "size=1", "clip=inf", "rate=[1, 2]", "seeds=0", "the author vouches")
    assert [text for text in shown if text not in page(tmp_path)] == []
    assert json.loads((tmp_path / "build/site/data/a/r.json").read_text())["size"] == 1
    assert "secret" not in (tmp_path / "kept/a/r/run.json").read_text()


def test_analyses_figures_and_tables_take_a_kept_run(build, tmp_path):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    figures = """
        import matplotlib.pyplot as plt
        from generator.widgets import Table

        def curve(own, net):
            plt.plot(own.array("total").ravel(), net.network.left.ravel().tolist() * 2)
            return plt.gcf()

        def totals(own):
            return Table(["x"], [[1000 + own.cells[1].total]])
    """
    blocks = ("figure | curve", "table | totals")
    files = {
        "en.md": "{{ analysis.f.x }}!" + "".join(f"\n\n/// {block}\n///" for block in blocks),
        "analysis.py": "def f(own):\n    return {'x': own.array('total').sum()}",
        "figures.py": figures,
    }
    assert build(article(files)).trained == 0
    shown = ("38!", "curve.en", "1,012")
    assert [text for text in shown if text not in page(tmp_path)] == []


def test_a_run_kept_in_format_1_opens_whole(build, tmp_path):
    """Never write this fixture again: it stands for what authors have committed."""
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    assert build(device="cuda", draft=True).trained == 0
    runs = runs_of(tmp_path)
    assert runs.own.array("total").tolist() == [[6, 7], [12, 13]]
    first = runs.own.cells[0]
    assert (first.masked.mean(), first.nested[1, 2], first.text) == (2, [1j, None], "żółć")
    assert (runs.net.epochs, runs.net.network.left.shape) == (0, (2, 1))
    assert runs.net.network.accuracy() == runs.net.accuracy
    assert "Python 3.13" in page(tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("own/1.result", "version https://git-lfs", "1.result is not the file that was kept"),
        ("own/2.result", None, "2.result is missing"),
        ("own/run.json", None, "damaged .No such file"),
        ("own/run.json", "<<<<<<< HEAD", "damaged .JSON is malformed"),
        ("own/run.json", '{"format": 99}', "a later generator kept this run"),
        ("renamed/run.json", "{}", "this kept run is in no runs.toml"),
    ],
)
def test_a_damaged_kept_run(file, content, message, build, tmp_path):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "kept/a" / file).unlink(missing_ok=True)
    with pytest.raises(BuildError, match=message):
        build({f"kept/a/{file}": content} if content else {})


def test_status_and_load_train_nothing_and_say_why(build, tmp_path):
    build(one_run("return {'x': size}", "size = 1", "size"))
    [fresh] = json.loads(generator("status", tmp_path, "--json").stdout)["runs"]
    assert (fresh["state"], fresh["seconds"] > 0, fresh["bytes"] > 0) == ("fresh", True, True)
    assert Path(fresh["folder"], "result").is_file()
    write(tmp_path, article({"en.md": "[@broken] $\\nope$"}))
    assert load(tmp_path, "a").runs.r.x == 1
    edit(tmp_path / "content/a/runs.toml", "size = 1", "size = 2")
    assert generator("status", tmp_path).stdout.split()[-2:] == ["size", "changed"]
    with pytest.raises(LookupError, match="size changed"):
        load(tmp_path, "a").runs.r  # noqa: B018


def test_after_a_long_run_the_log_suggests_keeping_it(build, monkeypatch, capfd):
    monkeypatch.setattr(schedule, "LONG_SECONDS", 0)
    build(one_run("return {}"))
    assert "python -m generator keep a/r" in capfd.readouterr().err


def test_only_one_article(build, tmp_path):
    write(tmp_path, article({"en.md": "# Bee"}, "b") | article({"en.md": "# Sea"}, "c"))
    build(one_run("return {'x': 1}", "publish = true", files={"pl.md": "a"}))
    before = snapshot(tmp_path / "build")
    (tmp_path / "content/a/pl.md").unlink()
    write(tmp_path, {"content/b/en.md": "[@broken]", "assets/more.css": "p { color: teal }"})
    write(tmp_path, {"content/c/train.py": "def fit(seed): 1 / 0"})
    write(tmp_path, {"content/c/runs.toml": "[r]\nfunction = 'train.py:fit'"})
    assert build({"content/a/en.md": "# New"}, only=("a",)).pages == 1
    after = snapshot(tmp_path / "build")
    others = [name for name in before if "/b" in name or "/c/" in name or "/assets/" in name]
    assert [name for name in others if after.get(name) != before[name]] == []
    assert "site/pl/a/index.html" not in after
    assert all(title in after["site/index.html"] for title in (b"New", b"Bee", b"Sea"))

    shutil.rmtree(tmp_path / "content/b"), shutil.rmtree(tmp_path / "content/c")
    build()
    build(out=tmp_path / "clean")
    assert snapshot(tmp_path / "build") == snapshot(tmp_path / "clean")
