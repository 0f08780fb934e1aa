"""`status`, `keep` and `load`: what there is of a project's results. None of them trains."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from types import SimpleNamespace

from generator.cache import Cache
from generator.faults import BuildError, error, unknown
from generator.jobs.job import Job, JobGroup
from generator.jobs.keeping import Keeping
from generator.jobs.ledger import Ledger, in_brief
from generator.jobs.options import Options
from generator.jobs.progress import duration
from generator.markup.maths import Typesetter
from generator.planning import ProjectPlan, plan_project
from generator.project.read import check_project, read
from generator.reads.present import Outputs
from generator.runs.store import Store, Version

STATES = (
    "training",
    "stale",
    "interrupted",
    "missing",
    "fresh",
)  # a run is in the first of its jobs'


def _look(options: Options) -> ProjectPlan:
    """Takes no lock, so it works beside a build. A fault in the prose is no obstacle."""
    check_project(options.root)
    cache = Cache(options.out / "cache")
    with closing(Typesetter()) as typesetter:
        project, _ = read(options.root, cache, typesetter, only=options.only, prose_matters=False)
    store, outputs = Store(cache), Outputs(cache)
    devices = [options.device]
    if any(version.summary.settings.get("device") == "'cuda'" for version in store.runs()):
        devices = list(dict.fromkeys([options.device, "cuda"]))
    surveys = [
        plan_project(project, replace(options, device=d), store, outputs, only_results=True)
        for d in devices
    ]
    best = min(surveys, key=lambda each: len(each.missing))
    project.hashes.save()
    return best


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


def _size(folder: Path, more: Iterable[Path] = ()) -> int:
    total = 0
    for path in (*folder.glob("*"), *more):
        with suppress(OSError):  # a build may be at work there
            total += 0 if path.is_dir() else path.lstat().st_size
    return total


def _state(job: Job, ledger: Ledger) -> tuple[str, str, Version | None]:
    if job in ledger.made:
        resumed = ledger.versions[job].summary.resumed
        return "fresh", resumed and f"resumed although {resumed}", ledger.versions[job]
    if version := ledger.unfinished(job):
        summary = version.summary
        return "training" if summary.is_live else "interrupted", summary.failure, version
    why = ledger.why(job)
    return ("stale", why, ledger.earlier(job)) if why else ("missing", "", None)


def _status(looked: ProjectPlan, planned: JobGroup) -> Status:
    name = planned.jobs[0].name
    if looked.project.is_kept(*name.split("/")):
        keeping = Keeping(looked.project, planned, looked.ledger)
        try:
            made, why = keeping.open()
        except BuildError as failure:
            made, why = [], failure.faults[0].message
        state, folder = "stale" if why else "kept", str(keeping.folder)
        facts = sum(each.seconds for each in made), _size(keeping.folder), folder
        return Status(name, state, why, *facts, {state: len(planned.jobs)}, [folder])
    found = sorted(
        (_state(job, looked.ledger) for job in planned.jobs), key=lambda s: STATES.index(s[0])
    )
    versions = [version for _, _, version in found if version]
    folders = [str(version.folder) for version in versions]
    return Status(
        name,
        found[0][0],
        in_brief([why for _, why, _ in found if why]),
        round(sum(version.summary.seconds for version in versions), 2),
        sum(_size(version.folder, version.own_files()) for version in versions),
        folders[0] if folders else "",
        dict(Counter(state for state, _, _ in found)),
        folders,
    )


def size(count: int) -> str:
    for unit, each in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count >= each:
            return f"{count / each:.1f} {unit}"
    return f"{count} B"


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def status(options: Options, as_json: bool) -> str:
    looked = _look(options)
    runs = [
        _status(looked, planned) for plan in looked.plans.values() for planned in plan.runs.values()
    ]
    if as_json:
        return json.dumps({"runs": list(map(asdict, runs))}, indent=2, ensure_ascii=False)
    rows = [["run", "state", "time", "size", "folder", ""]]
    for run in runs:
        counts = ", ".join(f"{count} {state}" for state, count in run.trainings.items())
        folder = Path(run.folder)
        folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        facts = [duration(run.seconds), size(run.bytes), str(folder)] if run.folder else [""] * 3
        remarks = [run.why, counts if len(run.trainings) > 1 else ""]
        rows.append([run.run, run.state, *facts, "; ".join(filter(None, remarks))])
    return _table(rows) if runs else "This project has no runs."


def keep(options: Options, name: str, force: bool) -> str:
    looked = _look(options)
    runs = {p.jobs[0].name: p for plan in looked.plans.values() for p in plan.runs.values()}
    if not (planned := runs.get(name)):
        raise error(None, unknown("run", name, runs, "write SLUG/RUN"))
    keeping = Keeping(looked.project, planned, looked.ledger)
    made = keeping.write(force)
    result = looked.ledger.result(planned)
    rows = [
        [
            f"  {key}",
            size(sum(each.sizes.get(key, 0) for each in made)),
            "" if key in result.published_keys else "unpublished",
        ]
        for key in result.keys
    ]
    lines = [f"Kept {name} in {keeping.folder}:", _table(rows)]
    if made[0].is_vouched:
        lines.append("You have vouched for it since a change, and the page's note says so.")
    lines.append("Commit that folder. Whoever can read the repository can read all of these keys.")
    return "\n".join(lines)


def load(options: Options) -> SimpleNamespace:
    from generator.record import Record

    [slug], looked = options.only, _look(options)
    plan, ledger = looked.plans[slug], looked.ledger
    faults = {fault.place: fault.message for fault in looked.faults}

    class Results(Record):
        """One that is not there says why, when it is asked for."""

        def __missing__(self, name: object) -> object:
            if not (planned := plan.results.get(str(name))):
                return super().__missing__(name)
            job = next(job for job in planned.jobs if job not in ledger.made)
            why = (
                faults.get(job.place)
                or (job.is_run and ledger.why(job))
                or "it is not built, or stale"
            )
            raise LookupError(f"{job.title} has no result that holds: {why}; build the project")

        def __getattr__(self, name: str) -> object:
            return self[name] if name in plan.results else super().__getattr__(name)

    runs, analysis = Results(), Results()
    for name, planned in plan.results.items():
        if all(job in ledger.made for job in planned.jobs):
            (runs if planned.run else analysis)[name] = ledger.result(planned).load()
    return SimpleNamespace(runs=runs, analysis=analysis)
