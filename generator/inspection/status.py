"""`status`: which runs are fresh, and why the others are not."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generator.faults import BuildError
from generator.inspection.look import look
from generator.inspection.text import size, table
from generator.jobs.history import History, in_brief
from generator.jobs.job import Job, JobGroup
from generator.jobs.keeping import KeptRun
from generator.jobs.options import Options
from generator.jobs.progress import duration
from generator.planning import ProjectPlan
from generator.runs.store import Version

# A run is in the first of these that any of its jobs is in.
STATES = ("training", "stale", "interrupted", "missing", "fresh")


@dataclass(frozen=True)
class Status:
    run: str
    state: str
    why: str
    seconds: float
    bytes: int
    folder: str  # of its first seed, or of the first that is not fresh
    trainings: dict[str, int]  # how many of its cells and seeds are in each state
    folders: list[str]


class _JobStatus(NamedTuple):
    state: str
    why: str = ""
    version: Version | None = None


def status(options: Options, as_json: bool) -> str:
    planned = look(options)
    runs = [_of_run(planned, name, group) for name, group in planned.runs.items()]
    if as_json:
        return json.dumps({"runs": list(map(vars, runs))}, indent=2, ensure_ascii=False)
    if not runs:
        return "This project has no runs."
    return table([["run", "state", "time", "size", "folder", ""], *map(_row, runs)])


def _row(run: Status) -> list[str]:
    remarks = [run.why] if run.why else []
    if len(run.trainings) > 1:
        remarks.append(", ".join(f"{count} {state}" for state, count in run.trainings.items()))
    facts = ["", "", ""]
    if run.folder:
        folder = run.folder.removeprefix(f"{Path.cwd()}{os.sep}")
        facts = [duration(run.seconds), size(run.bytes), folder]
    return [run.run, run.state, *facts, "; ".join(remarks)]


def _of_run(planned: ProjectPlan, name: str, group: JobGroup) -> Status:
    if planned.project.is_kept(*name.split("/")):
        return _of_kept(KeptRun(planned.project, group, planned.history))
    jobs = [_of_job(job, planned.history) for job in group.jobs]
    jobs.sort(key=lambda job: STATES.index(job.state))
    versions = [job.version for job in jobs if job.version]
    folders = [str(version.folder) for version in versions]
    return Status(
        run=name,
        state=jobs[0].state,
        why=in_brief([job.why for job in jobs if job.why]),
        seconds=round(sum(version.summary.seconds for version in versions), 2),
        bytes=sum(_bytes_in(version.folder, version.own_files()) for version in versions),
        folder=folders[0] if folders else "",
        trainings=dict(Counter(job.state for job in jobs)),
        folders=folders,
    )


def _of_job(job: Job, history: History) -> _JobStatus:
    if version := history.ledger.versions.get(job):
        resumed = version.summary.resumed
        return _JobStatus("fresh", f"resumed although {resumed}" if resumed else "", version)
    if version := history.unfinished(job):
        state = "training" if version.summary.is_live else "interrupted"
        return _JobStatus(state, version.summary.failure, version)
    if why := history.why(job):
        return _JobStatus("stale", why, history.nearest(job))
    return _JobStatus("missing")


def _of_kept(run: KeptRun) -> Status:
    try:
        result, why = run.open()
        seconds = sum(made.seconds for made in result.made)
    except BuildError as failure:
        seconds, why = 0, failure.faults[0].message
    state, folder = "stale" if why else "kept", run.folder.path
    return Status(
        run=run.name,
        state=state,
        why=why,
        seconds=seconds,
        bytes=_bytes_in(folder),
        folder=str(folder),
        trainings={state: len(run.jobs)},
        folders=[str(folder)],
    )


def _bytes_in(folder: Path, more: Iterable[Path] = ()) -> int:
    """Of the files that lie directly in it, and of some more."""
    total = 0
    with suppress(OSError), os.scandir(folder) as entries:  # a build may be at work there
        total += sum(entry.stat().st_size for entry in entries if entry.is_file())
    for path in more:
        with suppress(OSError):
            total += path.lstat().st_size
    return total
