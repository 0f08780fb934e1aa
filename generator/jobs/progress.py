"""What is being done and how far it is: as bars on a terminal, and as plain lines anywhere else."""

import sys
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from generator.jobs.job import Job

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_LINES = 15


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.1f} s"


class _Moment(NamedTuple):
    time: float
    share: float


@dataclass
class Row:
    """A job, or all the missing jobs of a grid."""

    title: str
    total: int = 0
    ended: int = 0
    failed: int = 0
    shares: dict[object, float] = field(default_factory=dict)  # of each job under way
    started: float = 0
    first: _Moment | None = None  # once imports are over, to tell the pace from
    detail: list[str] = field(default_factory=list)
    due: float = 0  # when the next plain line may be printed
    said: set[str] = field(default_factory=set)

    @property
    def share(self) -> float:
        return (self.ended + sum(self.shares.values())) / max(self.total, 1)

    def text(self) -> str:
        parts = [f"{self.ended} of {self.total} done"] if self.total > 1 else []
        parts += self.detail
        if self.first and self.share > self.first.share:
            pace = (time.monotonic() - self.first.time) / (self.share - self.first.share)
            parts.append(f"{duration(pace * max(1 - self.share, 0))} left")
        return f"{self.title}: {', '.join(parts) or 'working'}"


class Board:
    def __init__(self, is_plain: bool) -> None:
        self.is_plain = is_plain or not sys.stderr.isatty()
        self.rows: dict[str, Row] = {}
        self.lock = threading.RLock()

    def lines(self) -> list[tuple[str, float]]:
        with self.lock:
            return [(row.text(), row.share) for row in self.rows.values() if row.shares]

    @cached_property
    def _live(self) -> "Live":
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        def bars() -> Table:
            table = Table.grid(padding=(0, 1))
            for text, share in self.lines():
                bar = ProgressBar(1, share, width=20, pulse=not share)
                table.add_row(bar, Text(text, no_wrap=True))
            return table

        console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        live = Live(console=console, transient=True, get_renderable=bars)
        live.start()
        return live

    def say(self, text: str) -> None:
        if self.is_plain:
            sys.stderr.write(f"{text}\n")
            sys.stderr.flush()
        else:
            self._live.console.print(text)

    def _row(self, job: Job) -> Row:
        title = f"{job.kind} {job.name}" if job.varied else job.title
        return self.rows.setdefault(title, Row(title))

    def expect(self, jobs: list[Job]) -> None:
        """All that is missing now, under way or not."""
        with self.lock:
            self.rows = {title: row for title, row in self.rows.items() if row.shares}
            for row in self.rows.values():
                row.total = row.ended
            for job in jobs:
                self._row(job).total += 1

    def start(self, job: Job, notes: list[str]) -> "Tracker":
        """A grid says each note once, with the detail after its colon for the first cell alone."""
        with self.lock:
            row = self._row(job)
            row.started = row.started or time.monotonic()
            row.shares[job] = 0
            news = [note for note in notes if note.partition(": ")[0] not in row.said]
            row.said.update(note.partition(": ")[0] for note in news)
        if not self.is_plain:
            self._live.refresh()
        for note in news:
            self.say(f"{row.title}: {note}")
        return Tracker(self, row, job)

    def skip(self, job: Job) -> None:
        with self.lock:
            self._row(job).total -= 1

    def close(self) -> None:
        if "_live" in vars(self):  # only if it was started
            self._live.stop()
        self.is_plain = True


@dataclass
class Tracker:
    """The listener of one job."""

    board: Board
    row: Row
    job: Job
    due: float = 0  # when the next passing line may be printed

    def progress(self, step: float, total: float, measures: list[str]) -> None:
        row = self.row
        with self.board.lock:
            row.shares[self.job] = min(max(step / total, 0), 1) if total else 0
            row.first = row.first or _Moment(time.monotonic(), row.share)
            count = f"step {step:,.10g}" + (f" of {total:,.10g}" if total else "")
            row.detail = measures if row.total > 1 else [count, *measures]
        self._tell_if_due()

    def _tell_if_due(self) -> None:
        self.row.due = self.row.due or time.monotonic() + 1
        if self.board.is_plain and (now := time.monotonic()) > self.row.due:
            self.row.due = now + SECONDS_BETWEEN_LINES
            self.board.say(self.row.text())

    def printed(self, line: str, is_passing: bool) -> None:
        if is_passing:
            if time.monotonic() < self.due:
                return
            self.due = time.monotonic() + SECONDS_BETWEEN_LINES
        self.board.say(f"{self.job.title}: {line}")

    def end(self, failure: str = "") -> None:
        row = self.row
        with self.board.lock:
            del row.shares[self.job]
            row.ended += 1
            if failure:
                row.failed += 1
            row.first = row.first or _Moment(time.monotonic(), row.share)
            is_last = row.ended >= row.total
        if failure:
            self.board.say(f"{self.job.title}: {failure}")
        if not is_last:
            self._tell_if_due()
        elif row.failed < row.ended:
            count = f"{row.ended - row.failed} of {row.ended} " if row.total > 1 else ""
            took = duration(time.monotonic() - row.started)
            self.board.say(f"{row.title}: {count}done in {took}")
