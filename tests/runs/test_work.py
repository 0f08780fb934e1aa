"""Work lasts, results are stored whole, and jobs do not disturb each other."""

import os
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from generator import load
from generator.faults import BuildError
from generator.jobs import pool
from generator.record import unpack
from generator.runs.packing import pack
from tests.driving import COMMAND, ROOT, generator, snapshot, until, write
from tests.runs.projects import (
    article,
    edit,
    interrupt,
    keep,
    one_run,
    page,
    runs_of,
    start,
    trained,
)

# Stops twice on its way, for good on the first attempt at each. Only the first reads the data.
RESUMING = """
    done = int(Path("step").read_text()) if os.path.exists("step") else 0
    if not done:
        Path("sum").write_bytes(subprocess.check_output(["cat", "data.txt"]))
    for step in range(done + 1, 4):
        Path("step").write_text(str(step))
        print("at step", step)
        if step < 3:
            sum(range(10**12))
    return {"from": done, "sum": int(Path("sum").read_text())}
"""


def test_an_ordinary_script_resumes_and_depends_on_all_its_attempts(build, tmp_path):
    """It is stopped inside a long call to C, as when its terminal closes."""
    write(tmp_path, one_run(RESUMING, files={"data.txt": "7"}))
    assert "run a/r: at step 1\n" in interrupt(tmp_path, "at step 1", signal.SIGKILL)
    assert re.search(r"a/r +interrupted", generator("status", tmp_path).stdout)
    write(tmp_path, article({"notes.txt": "new"}))
    assert "going on in its working folder" in interrupt(tmp_path, "at step 2", signal.SIGHUP)
    assert build().trained == 1
    assert (runs_of(tmp_path).r["from"], runs_of(tmp_path).r.sum) == (2, 7)
    [work] = tmp_path.glob("build/cache/runs/*/work/content/a")
    assert sorted(path.name for path in work.iterdir()) == ["step", "sum"]

    write(tmp_path, article({"data.txt": "8"}))
    log = interrupt(tmp_path, "at step 1", signal.SIGINT)
    assert "training, as data.txt changed" in log
    assert str(work.parents[1]) in log
    assert (work / "step").read_text() == "3"


def test_an_outdated_folder_is_taken_up_only_when_asked(build, tmp_path):
    body = """
        was_there = os.path.exists("checkpoint")
        Path("checkpoint").write_text(open("data.txt").read() if not was_there else "")
        return {"resumed": was_there, "x": tpyo}
    """
    with pytest.raises(BuildError, match="NameError"):
        build(one_run(body, files={"data.txt": "1"}))
    edit(tmp_path / "content/a/train.py", "tpyo", "1")
    assert generator("build", tmp_path, "--resume", "a/q").stderr.startswith('unknown run "a/q"')
    assert "although train.py changed" in generator("build", tmp_path, "--resume", "a/r").stderr
    assert runs_of(tmp_path).r.resumed
    assert build().trained == 0
    assert "from an earlier attempt" in page(tmp_path)
    keep(tmp_path)
    build()
    assert "A kept run" in page(tmp_path) and "from an earlier attempt" in page(tmp_path)
    shutil.rmtree(tmp_path / "kept")
    assert build(article({"data.txt": "2"})).trained == 1
    assert not runs_of(tmp_path).r.resumed
    assert "from an earlier attempt" not in page(tmp_path)


def test_the_offer_to_resume_can_be_followed_once_a_new_attempt_has_begun(tmp_path):
    write(tmp_path, one_run(RESUMING, files={"data.txt": "7"}))
    interrupt(tmp_path, "at step 1")
    interrupt(tmp_path, "at step 2")
    edit(tmp_path / "content/a/train.py", "at step", "now at step")
    assert "go on there with --resume a/r" in interrupt(tmp_path, "at step 1")
    assert generator("build", tmp_path, "--resume", "a/r").returncode == 0


def test_the_reason_is_the_difference_from_the_nearest_earlier_run(build, capfd):
    build(one_run("import helper\nreturn {}", "size = 1", "size", {"helper.py": ""}))
    build(one_run("import helper\nreturn {}", "size = 2", "size"))
    build(one_run("import helper\nreturn {}", "size = 1", "size", {"helper.py": "x = 1"}))
    assert trained(capfd.readouterr().err) == {"r": "helper.py changed"}


@pytest.mark.slow
def test_the_built_in_trainer_resumes_to_the_same_bytes(tmp_path):
    runs = (
        "[r]\ngroup = 'S4'\nepochs = 5000\ndropout = 0.1\ncheckpoints = [3, 5000]\npublish = true"
    )
    broken, whole = (
        write(tmp_path / name, article({"en.md": "A", "runs.toml": runs})) for name in "ab"
    )
    unbroken, process = start(whole), start(broken)
    until(lambda: list(broken.glob("build/cache/runs/*/work/bookmark.pt")))
    process.kill()
    process.communicate()
    assert "going on in its working folder" in generator("build", broken).stderr
    unbroken.communicate()
    assert snapshot(broken / "build") == snapshot(whole / "build")


def test_no_value_discards_a_run(build, tmp_path):
    body = """
        import dataclasses, datetime, pandas, torch
        loop = []
        loop.append(loop)
        log = open("log.txt", "w")
        log.write("never closed")
        globals()["log"] = log
        return {
            "path": Path.cwd() / "model.pt",
            "set": {10, 9},
            "date": day,
            "device": torch.device("cpu"),
            "half": torch.tensor([1.5], dtype=torch.bfloat16, requires_grad=True),
            "frame": pandas.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=["p", "q"]),
            "series": pandas.Series([1.0, 2.0]),
            "module": torch.nn.Linear(2, 3),
            "masked": np.ma.masked_invalid([1, 3, np.nan]),
            "data": {"shape": [28, 28], "items": 1, "detach": 2, (1, (2, 3)): 4},
            "config": dataclasses.make_dataclass("C", ["rate"])(0.5),
            "odd": [1, lambda: 0, loop],
            "lock": __import__("threading").Lock(),
        }
    """
    prose = "{{ runs.r.masked.mean() }} {{ runs.r.masked | mean }} {{ runs.r.data.shape }}!"
    files = one_run(body, "day = 2027-01-02\npublish = true", "day", {"en.md": prose})
    warnings = [warning.message for warning in build(files).warnings]
    run = runs_of(tmp_path).r
    assert (run.path, run.set, run.date, run.device) == ("model.pt", [9, 10], "2027-01-02", "cpu")
    assert (run.half.tolist(), run.series.tolist(), run.config.rate) == ([1.5], [1, 2], 0.5)
    assert (run.frame["index"], run.frame.a.tolist()) == (["p", "q"], [1, 2])
    assert (run.module.weight.shape, run.data[1, (2, 3)]) == ((3, 2), 4)
    assert (run.odd, "lock" in run) == ([1, None, [None]], False)
    assert "run r: result.lock is of type lock, so it was left out" in warnings
    assert len(warnings) == 3
    assert "2 2 28, 28!" in page(tmp_path)
    assert '"masked":[1.0,3.0,null]' in (tmp_path / "build/site/data/a/r.json").read_text()
    assert next(tmp_path.glob("build/cache/runs/*/work/content/a/log.txt")).read_text()


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=5) | st.integers(), inner, max_size=3)
    ),
)
DTYPES = arrays.scalar_dtypes() | arrays.unicode_string_dtypes()


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    PLAIN, st.lists(arrays.arrays(DTYPES, arrays.array_shapes(min_side=0, max_side=3)), max_size=3)
)
def test_what_is_packed_comes_back(plain, some):
    some += [array.T for array in some]
    found = unpack(pack({"plain": plain, "values": some, 7: {(1, 2): 1j}}))
    assert (found.plain, found[7]) == (plain, {(1, 2): 1j})
    for ours, theirs in zip(found.values, some, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_unseeded_code_repeats_and_library_state_goes_nowhere(build, tmp_path):
    analysis = """
        import colorsys, random
        import numpy as np

        def _draw():
            colorsys.count = getattr(colorsys, "count", 0) + 1
            draws = [np.random.default_rng().random() for _ in "ab"] + [random.Random().random()]
            assert len(set(draws)) == 3
            return {"x": draws, "count": colorsys.count}

        def f(): return _draw()
        def g(f): return _draw()
    """
    files = article(
        {"analysis.py": analysis, "en.md": "{{ analysis.f.x }}; {{ analysis.g.count }}!"}
    )
    build(files, root=tmp_path / "one", jobs=1)
    build(files, root=tmp_path / "two", jobs=2)
    assert snapshot(tmp_path / "one/build") == snapshot(tmp_path / "two/build")
    assert "; 1!" in page(tmp_path / "one")


@pytest.mark.slow
def test_the_authors_own_functions_work_in_other_processes(build, tmp_path):
    train = """
        import joblib, torch

        class Squares(torch.utils.data.Dataset):
            def __len__(self): return 2
            def __getitem__(self, n): return square(n + 2)

        def square(n): return n * n

        def fit(seed):
            torch.multiprocessing.set_start_method("spawn")
            loaded = [int(n) for n in torch.utils.data.DataLoader(Squares(), num_workers=1)]
            pooled = joblib.Parallel(2)(joblib.delayed(square)(n) for n in (4, 5))
            return {"x": loaded + pooled, "threads": torch.get_num_threads()}
    """
    runs = "[r]\nfunction = 'train.py:fit'\nthreads = 2"
    build(article({"en.md": "A", "train.py": train, "runs.toml": runs}), jobs=1)
    assert (runs_of(tmp_path).r.x, runs_of(tmp_path).r.threads) == ([4, 9, 16, 25], 2)
    assert build(article({"notes.txt": ""})).trained == 0


def test_progress_gives_the_measures_and_the_time_left(build, capfd):
    body = """
        for step in range(1, 16):
            progress(step, 15, loss=np.float32(0.25))
            time.sleep(0.1)
        print("no end of line", end="")
        return {}
    """
    build(one_run(body, parameters="progress"))
    log = capfd.readouterr().err
    assert re.search(r"run a/r: step \d+ of 15, loss 0.25, [\d.]+ s left", log)
    assert "run a/r: no end of line\nrun a/r: done" in log


def test_a_job_that_cannot_start_stops_no_other(build, tmp_path, monkeypatch):
    run = pool.Pool.run

    def failing(self, job, *more):
        if job.cell == "seed 0":
            raise FileNotFoundError(2, "No such file or directory", "moved.csv")
        return run(self, job, *more)

    with monkeypatch.context() as patch, pytest.raises(BuildError, match="seed 0: moved"):
        patch.setattr(pool.Pool, "run", failing)
        build(one_run("return {}", "seeds = [0, 1, 2]"))
    assert build().trained == 1


def test_an_exception_shows_all_the_authors_frames_and_a_debugger_opens_there(tmp_path):
    helper = "import json\ndef load(text):\n    return json.loads(text)"
    body = "import helper\nreturn helper.load('{')"
    write(tmp_path, one_run(body, files={"helper.py": helper}))
    last = generator("build", tmp_path).stderr.splitlines()[-2:]
    assert last[0].startswith(f"{tmp_path}/content/a/helper.py:3: JSONDecodeError")
    assert last[1] == f"  called from {tmp_path}/content/a/train.py:6, in fit"

    edit(tmp_path / "content/a/train.py", "import helper", "import helper; breakpoint()")
    assert "build with --pdb" in generator("build", tmp_path).stderr
    typed = "p seed + 41\nc\nup\nup\nup\np text * 3\nq\n"
    command = [*COMMAND, "build", tmp_path, "--pdb"]
    done = subprocess.run(command, cwd=ROOT, input=typed, capture_output=True, text=True)
    assert ("(Pdb) 41" in done.stdout, "'{{{'" in done.stdout, done.returncode) == (True, True, 1)


def test_a_large_result_is_mapped_and_never_published(build, tmp_path):
    analysis = """
        def peek(r):
            resident = int(open("/proc/self/statm").read().split()[1]) * 4096
            return {"x": r.large[-1], "is_mapped": resident < r.large.nbytes}
    """
    files = {"analysis.py": analysis, "en.md": "{{ analysis.peek.x }}!"}
    build(one_run("return {'small': 1, 'large': np.ones(20_000_000)}", files=files))
    assert "1!" in page(tmp_path)
    assert load(tmp_path, "a").analysis.peek.is_mapped
    edit(tmp_path / "content/a/runs.toml", "[r]", "[r]\npublish = true")
    with pytest.raises(BuildError, match='160 MB, over the limit of 50; "large" alone'):
        build()


def test_an_upgrade_deletes_no_trained_run(build, tmp_path):
    old = write(tmp_path, {f"build/cache/runs/{'a' * 24}": "a run of version 0.1.0"})
    os.utime(old := old / "build/cache/runs" / ("a" * 24), (0, 0))
    build(one_run("return {}"))
    assert old.exists()
