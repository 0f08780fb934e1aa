"""Runs on other machines and on GPUs."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
import torch

from generator.cache import Cache
from generator.faults import BuildError
from generator.hashes import Hashes
from generator.jobs import machine, remote
from generator.reads.scanner import Scanner
from tests.driving import generator, snapshot, until, write
from tests.runs.projects import article, edit, keep, one_run, runs_of, start, status, wait_for

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(port, folder, workers, **environment):
    """As the manual starts it: each worker has its nanny. Gives the address and the processes."""
    address, started = f"tcp://127.0.0.1:{port}", []
    commands = [["scheduler", "--port", str(port), *LOCAL]]
    commands += [["worker", address, "--nthreads", "1", *LOCAL]] * workers
    try:
        for number, command in enumerate(commands):
            env = os.environ | {"XDG_CACHE_HOME": str(folder / f"disk{number}")} | environment
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            started.append(psutil.Popen([*DASK, *command], cwd=folder, env=env, **quiet))
        yield address, started
    finally:
        for process in filter(psutil.Process.is_running, started):
            for each in (*process.children(recursive=True), process):
                each.kill()
            process.wait()


@pytest.mark.slow
def test_a_sweep_survives_a_killed_worker_and_ends_on_ctrl_c(tmp_path, unused_port):
    signals = tmp_path / "signals"
    signals.mkdir()
    body = """
        assert "MALLOC_TRIM_THRESHOLD_" not in os.environ
        signals = Path(os.environ.get("GENERATOR_TEST_SIGNALS", "."))
        with open(signals / "go", "a") as go:
            (signals / str(os.getpid())).touch()
            while signals.name and not os.fstat(go.fileno()).st_size:
                progress(1, 2, loss=0.5)
                time.sleep(0.05)
        return {"x": seed + size + int(open("../number.txt").read()) + os.path.getsize("../large")}
    """
    settings = "inputs = ['../number.txt', '../large']\nseeds = [0, 1]\ngrid.size = [10, 20]\n"
    settings += "[net]\ngroup = 'S3'\nepochs = 30\ndropout = 0.1\nseeds = [0, 1]"
    data = {"../number.txt": "100", "../large": bytes(2_000_000)}
    data["en.md"] = "{{ runs.r.array('x').sum() }} {{ runs.net.loss }}"
    files = one_run(body, settings, "size, progress", data)
    root = write(tmp_path / "remote", files)

    def running():
        started = (int(path.name) for path in signals.glob("[0-9]*"))
        return [psutil.Process(pid) for pid in started if psutil.pid_exists(pid)]

    with cluster(unused_port, tmp_path, 2, GENERATOR_TEST_SIGNALS=str(signals)) as (address, _):
        build = start(root, "--scheduler", address)
        wait_for(build, "run a/r: 0 of 4 done, loss 0.5")
        until(lambda: len(running()) == 2)
        build.send_signal(signal.SIGINT)
        assert "Traceback" not in build.communicate(timeout=30)[1]
        until(lambda: not running())

        build = start(root, "--scheduler", address)
        until(lambda: len(running()) == 2)
        (root / "content").rename(root / "hidden")  # no run may look for its files there
        victim = running()[0]
        victim.parent().parent().kill()
        until(lambda: not victim.is_running())
        write(signals, {"go": "now"})
        until(lambda: len(list(root.glob("build/cache/runs/*/result"))) == 6 or build.poll())
        assert build.wait(60) == 0, build.stderr.read()
    (root / "hidden").rename(root / "content")
    assert len(list(tmp_path.glob("disk1/generator/cluster/cache/originals/*"))) == 3
    assert "runs trained: 0" in generator("build", root).stdout
    assert generator("build", write(tmp_path / "local", files)).returncode == 0
    assert snapshot(root / "build") == snapshot(tmp_path / "local/build")
    assert b"8,000,462" in snapshot(root / "build")["site/en/a/index.html"]
    keep(root)
    assert "runs trained: 0" in generator("build", root).stdout
    assert status(root)["a/r"]["state"] == "kept"


@pytest.mark.slow
def test_a_worker_with_an_older_helper_and_a_scheduler_that_dies(tmp_path, unused_port):
    write(tmp_path, {"ours/helper.py": "x = 2", "theirs/helper.py": "x = 1"})
    # The right helper makes 200 MB, which take longer to come than one wait for them lasts.
    body = "import helper\nreturn {'x': np.ones(25_000_000 if helper.x == 2 else 1)}"
    root = write(tmp_path / "p", one_run(body))
    ours, theirs = ({"PYTHONPATH": str(tmp_path / name)} for name in ("ours", "theirs"))
    with cluster(unused_port, tmp_path, 1, **theirs) as (address, started):

        def build():
            return generator("build", root, "--scheduler", address, env=ours)

        refusal = "read other things than this machine has (the module helper changed)"
        assert refusal in build().stderr
        write(tmp_path, {"theirs/helper.py": "x = 2"})
        assert "runs trained: 1" in build().stdout

        edit(root / "content/a/train.py", "import helper", "print('asleep'); time.sleep(600)")
        process = start(root, "--scheduler", address)
        wait_for(process, "run a/r: asleep")
        started[0].kill()
        log = process.communicate(timeout=60)[1]
        assert (process.returncode, "is gone" in log, "Traceback" in log) == (1, True, False), log


def test_large_inputs_are_not_sent_and_must_be_the_same_there(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "MAX_SENT_BYTES", 2**20)
    write(tmp_path, {"content/a/train.py": "", "large": bytes(2**21)})
    hashes = Hashes(Cache(tmp_path / "build/cache"))
    scanner = Scanner(tmp_path, tmp_path / "content/a", [], tmp_path / "build", hashes)
    inventory = scanner.inventory(["../../large"])
    entries = remote._inventory_here(inventory, hashes, "w").entries
    assert (entries["../../large"].source, entries["train.py"].source) == (f"{tmp_path}/large", "")
    write(tmp_path, {"large": b"1" * 2**21})
    with pytest.raises(BuildError, match="are not sent, and the worker w lacks"):
        remote._inventory_here(inventory, hashes, "w")


def test_builds_of_one_release_are_alike():
    assert remote._release("torch 2.13.0+cpu #1a") == remote._release("torch 2.13.0 #2b")
    assert remote._release("torch 2.13.0 #1a") != remote._release("torch 2.13.1 #1a")
    assert remote._release("mine 1 #any1a") != remote._release("mine 1 #any2b")


def test_each_gpu_takes_one_run_at_a_time(build, tmp_path, monkeypatch):
    """No GPU is used: the runs only say which one they were given."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    machine.gpus.cache_clear()
    body = """
        began = time.time()
        time.sleep(0.2)
        return {"gpu": os.environ["CUDA_VISIBLE_DEVICES"], "span": (began, time.time())}
    """
    build(one_run(body, "seeds = [0, 1, 2, 3]", "device"), device="cuda", jobs=8)
    machine.gpus.cache_clear()
    seeds = runs_of(tmp_path).r.seeds
    assert {seed.gpu for seed in seeds} == {"3", "5"}
    for gpu in "35":
        times = [t for span in sorted(s.span for s in seeds if s.gpu == gpu) for t in span]
        assert times == sorted(times)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_is_refused_where_there_is_none(tmp_path):
    write(tmp_path, article({"en.md": "A", "runs.toml": "[r]\ngroup = 'Z3'"}))
    done = generator("build", tmp_path, "--device", "cuda")
    assert done.returncode == 1
    assert "runs.toml:1: run a/r:" in done.stderr
    assert "CUDA" in done.stderr
