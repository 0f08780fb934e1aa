"""Every command on grids, large results and large inputs, of the usual size and ten times it."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

from benchmarks.measuring import GENERATOR, compare, cost, median, scratch, show, write
from benchmarks.serving import add_paragraph, serving

PAGE = "content/a/en.md"


def _function_run(root: Path, settings: str, value: str) -> None:
    train = f"import glob\nimport numpy as np\ndef fit(seed):\n    return {{'x': {value}}}"
    runs = f"[r]\nfunction = 'train.py:fit'\n{settings}"
    page = "{{ runs.r.x[0] }}\n"
    write(root, {PAGE: page, "content/a/runs.toml": runs, "content/a/train.py": train})


def grid(root: Path, cells: int) -> None:
    runs = f"[r]\ngroup = 'Z3'\nepochs = 1\nhidden = 2\ngrid.weight_decay = {[*range(cells)]}"
    write(root, {PAGE: "{{ runs.r.array('loss') | mean }}\n", "content/a/runs.toml": runs})


def seeds(root: Path, count: int) -> None:
    _function_run(root, f"seeds = {[*range(count)]}", "[seed]")


def result(root: Path, megabytes: int) -> None:
    _function_run(root, "", f"np.ones({megabytes * 125_000})")


def large_input(root: Path, megabytes: int) -> None:
    with (root / "data.bin").open("wb") as file:
        file.writelines([os.urandom(10**6)] * megabytes)
    settings = f"inputs = ['../../data.bin']\nseeds = {[*range(megabytes // 20)]}"
    _function_run(root, settings, "[np.memmap('../../data.bin', mode='r')[seed]]")


def small_files(root: Path, count: int) -> None:
    write(root / "data", {f"{n % 10}/{n}.txt": str(n) for n in range(count)})
    read_all = "[sum(int(open(name).read()) for name in glob.glob('../../data/*/*.txt'))]"
    _function_run(root, "inputs = ['../../data']\nseeds = [0, 1, 2, 3]", read_all)


SHAPES: list[tuple[str, Callable[[Path, int], None], int]] = [
    ("A grid of {:,} tiny networks", grid, 1_000),
    ("{:,} seeds of an empty function", seeds, 50),
    ("A result of {:,} MB", result, 500),
    ("An input of {:,} MB, and a seed for each 20 MB", large_input, 400),
    ("An input of {:,} small files, all read by 4 seeds", small_files, 5_000),
]


def _save_to_page(root: Path, address: str) -> float:
    """As an open page does it: waits for news of a build, and then fetches itself."""

    def get(path: str) -> str:
        with urlopen(address + path) as response:
            return response.read().decode()

    news = json.loads(get(".builds"))["news"]
    started, text = time.perf_counter(), add_paragraph(root / PAGE)
    while text not in get("en/a/"):
        news = json.loads(get(f".builds?{news}"))["news"]
    return time.perf_counter() - started


def _time_commands(root: Path) -> None:
    build = (*GENERATOR, "build", root)
    load = f"import generator; generator.load({str(root)!r}, 'a').runs.r"
    show("  first build", cost(*build))
    show("  nothing to do", min(cost(*build) for _ in range(2)))
    add_paragraph(root / PAGE)
    show("  a prose edit", cost(*build))
    show("  status", cost(*GENERATOR, "status", root))
    show("  load", cost(sys.executable, "-c", load))
    with serving(root) as server:
        compare("  serve: to start", server.seconds)
        compare("  serve: save to page", median(lambda: _save_to_page(root, server.address), 3))
    show("  keep", cost(*GENERATOR, "keep", "a/r", root))


def run() -> None:
    for title, make, usual in SHAPES:
        for size in (usual, 10 * usual):
            with scratch() as root:
                make(root, size)
                show(title.format(size), "")
                _time_commands(root)
