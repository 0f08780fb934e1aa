"""Nothing is lost, and no process is left, however a build ends."""

import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.driving import COMMAND, ROOT, generator, snapshot, until, write
from tests.runs.projects import has_ended, start

PAGES = {f"content/{slug}/en.md": f"# {slug}\n$x$ old" for slug in "abc"}


def slow_project(root):
    """Seed 0 finishes at once. Seed 1 starts a child, and waits for the file `go`."""
    train = f"""
        import os, subprocess, time

        def fit(seed):
            if seed:
                subprocess.Popen(["sleep", "60"])
                os.mkdir("{root}.started")
                while not os.path.exists("{root}.go"):
                    time.sleep(0.02)
            return {{"x": seed}}
    """
    runs = "[r]\nfunction = 'train.py:fit'\nseeds = [0, 1]"
    write(root, {"content/a/train.py": train, "content/a/runs.toml": runs})


@pytest.mark.parametrize(
    ("victim", "stop", "status", "message"),
    [
        ("build", signal.SIGINT, 130, "Stopped"),
        ("build", signal.SIGKILL, -9, ""),
        ("worker", signal.SIGKILL, 1, "runs.toml:1: run a/r, seed 1: its worker process died"),
    ],
)
def test_stopped_during_training(victim, stop, status, message, build, tmp_path):
    build(PAGES)
    before = snapshot(tmp_path / "build")
    slow_project(tmp_path)
    process = start(tmp_path, "--jobs", "1")
    until(Path(f"{tmp_path}.started").exists)
    children = psutil.Process(process.pid).children(recursive=True)
    [sleeper] = [child for child in children if child.name() == "sleep"]
    os.kill(process.pid if victim == "build" else sleeper.ppid(), stop)
    _, log = process.communicate(timeout=30)
    assert process.returncode == status
    assert message in log
    assert "Traceback" not in log
    until(lambda: all(map(has_ended, children)))
    assert snapshot(tmp_path / "build") == before

    Path(f"{tmp_path}.started").rmdir()
    Path(f"{tmp_path}.go").touch()
    assert build().trained == 1


def test_two_builds_at_once_take_turns(tmp_path):
    slow_project(write(tmp_path, PAGES))
    first = start(tmp_path, "--jobs", "1")
    until(Path(f"{tmp_path}.started").exists)
    second = start(tmp_path, "--jobs", "1")
    assert "Waiting for another build" in second.stderr.readline()
    Path(f"{tmp_path}.go").touch()
    assert "runs trained: 2" in first.communicate()[0]
    assert "runs trained: 0, files written: 0" in second.communicate()[0]


STOP_AT = """
import os, sys
from generator.cli import main
event, count, stop = sys.argv.pop(), int(sys.argv.pop()), int(sys.argv.pop())
def hook(name, arguments):
    global count
    if name == event and any("/build/site/" in str(a) for a in arguments):
        count -= 1
        if count == 0:
            os.kill(os.getpid(), stop)
sys.addaudithook(hook)
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("stop", "count", "event"),
    [(9, 1, "os.rename"), (9, 5, "os.rename"), (2, 5, "os.rename"), (9, 1, "os.remove")],
)
def test_stopped_during_publishing(stop, count, event, build, tmp_path):
    build(PAGES)
    original = snapshot(tmp_path / "build")
    write(tmp_path, {name: text.replace("old", "new") for name, text in PAGES.items()})
    write(tmp_path, {"assets/extra.css": "p { color: teal }"})
    command = [sys.executable, "-c", STOP_AT, "build", tmp_path, str(stop), str(count), event]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode in (-9, 130)
    for page in (tmp_path / "build/site").rglob("index.html"):
        assert page.read_text().endswith("</html>")
        needed = re.findall(r'(?:href|src)="([./]*assets/[^"]+)"', page.read_text())
        assert needed
        assert all((page.parent / path).is_file() for path in needed)

    (tmp_path / "assets/extra.css").unlink()
    build(PAGES)
    assert snapshot(tmp_path / "build") == original


def test_a_full_disk_leaves_the_site_whole(build, tmp_path):
    build(PAGES)
    before = snapshot(tmp_path / "build")
    write(tmp_path, {"content/a/en.md": "# a\nnew"})
    done = subprocess.run(
        [*COMMAND, "build", tmp_path],
        cwd=ROOT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 1
    assert "File too large; the last site and finished runs are kept" in done.stderr
    assert snapshot(tmp_path / "build") == before


def test_a_loss_that_turns_to_nan_is_not_cached(tmp_path):
    runs = "\n[r]\ngroup = 'Z5'\nactivation = 'square'\noptimizer = 'sgd'\nlearning_rate = 1e9"
    write(tmp_path, {"content/a/en.md": "a", "content/a/runs.toml": runs.encode()})
    done = generator("build", tmp_path)
    assert done.returncode == 1
    assert re.search(r"runs.toml:2: run a/r: .*learning_rate", done.stderr)
    assert not list(tmp_path.glob("build/cache/runs/*/result"))
