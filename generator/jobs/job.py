"""A unit of cached work."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from generator.faults import Place
from generator.project.runs import Run
from generator.reads.inventory import Inventory
from generator.reads.journal import Read
from generator.runs.store import RUNS


@dataclass(frozen=True, eq=False)
class Job:
    """A worker calls `task` with `arguments`, and with what `execute._call` offers."""

    kind: str  # "run", "analysis", "figure", …
    name: str  # "slug/name"
    place: Place
    key: str  # "shelf/hash" of what is known beforehand, but for the results that it needs
    task: str  # "module:function"
    arguments: dict[str, Any]
    seconds: float  # a guess, to start the longest first
    cell: str = ""  # which of a run's cells and seeds it is, in words
    varied: tuple[str, ...] = ()  # the settings of its grid, whose jobs are shown as one
    settings: dict[str, str] = field(default_factory=dict)  # the key, spelt out
    needs: dict[str, "JobGroup"] = field(default_factory=dict)
    inventory: Inventory | None = None  # for the author's code, whose reads are traced
    reads: tuple[Read, ...] = ()  # what it is known to read, without the values
    imports: tuple[str, ...] = ()  # what its source may import, which a cluster must have too
    preload: tuple[str, ...] = ()  # modules that a worker may import once for many jobs
    threads: int = 1
    memory: int = 0
    uses_gpu: bool = False
    is_draft: bool = False  # cut short

    @property
    def is_run(self) -> bool:
        return self.key.startswith(RUNS)

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [f"{self.kind} {self.name}", self.cell]))


@dataclass(frozen=True, eq=False)
class JobGroup:
    """An analysis, or a run with one job for each seed of each cell."""

    run: Run | None
    jobs: tuple[Job, ...]


def inventories(jobs: Iterable[Job]) -> list[Inventory]:
    """Each once."""
    return list(dict.fromkeys(job.inventory for job in jobs if job.inventory))
