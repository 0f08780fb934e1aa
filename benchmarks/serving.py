"""A `serve` to measure."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import GENERATOR, ROOT


class Server(NamedTuple):
    address: str
    seconds: float  # from the command to the end of its first build
    next_build: Callable[[], str]  # waits for it, and gives its line of the log


@contextmanager
def serving(root: Path, *options: str) -> Iterator[Server]:
    command = [*GENERATOR, "serve", str(root), "--port", "0", *options]
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            [address] = re.findall(r"http\S+", process.stdout.readline())
            process.stdout.readline()
            yield Server(address, time.perf_counter() - started, process.stdout.readline)
        finally:
            process.terminate()


def add_paragraph(file: Path) -> str:
    """Gives its text, which is new each time."""
    text = f"Edit{time.time_ns()}"
    with file.open("a", encoding="utf-8") as page:
        page.write(f"\n{text}\n")
    return text
