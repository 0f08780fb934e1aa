"""Notices when a project's sources or inputs are saved."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

from generator.files import SOURCES
from generator.hashes import Stamp, stamp
from generator.reads.disk import files_under

LEAST_SECONDS = 0.3  # between two looks that nothing has prompted
SHARE_OF_TIME = 0.05  # that such looks may take


class Watcher:
    """The system's events only prompt a look at the sources' stamps.

    Looking now and then finds the rest: new folders, inputs, and saves on a Windows drive in WSL.
    """

    def __init__(self, root: Path, saved: Callable[[], None]) -> None:
        self.folders, self.saved = [str(root / name) for name in (*SOURCES, "kept")], saved
        self.stamps = _look(self.folders)
        self._inputs: tuple[list[str], int] = [], 0
        self._prompt, self._ended = threading.Event(), threading.Event()
        tasks = self._listen, self._poll_sources, self._poll_inputs
        self._threads = [threading.Thread(target=task, daemon=True) for task in tasks]
        for thread in self._threads:
            thread.start()

    def also_watch(self, inputs: Iterable[str], since: int) -> None:
        """`since` is when the build began to look at them, in nanoseconds."""
        self._inputs = list(inputs), since

    def _listen(self) -> None:
        with suppress(OSError, RuntimeError):  # too many files for the system: the looks remain
            for _ in watchfiles.watch(
                *(folder for folder in self.folders if Path(folder).is_dir()),
                stop_event=self._ended,
                step=15,
                force_polling=False,
                ignore_permission_denied=True,
            ):
                self._prompt.set()

    def _poll_sources(self) -> None:
        while not self._ended.is_set():
            started, before = time.monotonic(), self.stamps
            self.stamps = _look(self.folders)
            if self.stamps != before:
                self.saved()
            self._prompt.wait(_pause_after(started))
            self._prompt.clear()

    def _poll_inputs(self) -> None:
        """Apart from the sources, so that no save waits for a look at thousands of inputs."""
        before: dict[str, dict[str, Stamp]] = {}
        while not self._ended.is_set():
            started = time.monotonic()
            inputs, since = self._inputs
            now = {path: _look([path]) for path in inputs}
            has_changed = any(now[path] != before[path] for path in now.keys() & before.keys())
            if has_changed or any(_any_since(now[p], since) for p in now.keys() - before.keys()):
                self.saved()
            before = now
            self._ended.wait(_pause_after(started))

    def close(self) -> None:
        self._ended.set()
        self._prompt.set()
        for thread in self._threads:
            thread.join()


def _look(paths: Iterable[str]) -> dict[str, Stamp]:
    stamps = {}
    for path in paths:
        for file in files_under(path):
            with suppress(OSError):  # gone meanwhile
                stamps[file] = stamp(file)
    return stamps


def _any_since(stamps: dict[str, Stamp], moment: int) -> bool:
    return any(max(modified, changed) > moment for _, modified, changed, _ in stamps.values())


def _pause_after(started: float) -> float:
    return max(LEAST_SECONDS, (time.monotonic() - started) / SHARE_OF_TIME)
