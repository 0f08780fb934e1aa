"""Which jobs have a result that still holds, and why the others have none."""

from collections.abc import Iterator
from contextlib import suppress

from generator.cache import digest
from generator.jobs.job import Job, JobGroup
from generator.reads.present import Present
from generator.runs.attempt import all_reads
from generator.runs.results import Made, Result
from generator.runs.store import Store, Version

MOST_COMPARED = 20


class Ledger:
    def __init__(self, store: Store, present: Present) -> None:
        self.store, self.present = store, present
        self.made: dict[Job, Made] = {}
        self.versions: dict[Job, Version] = {}
        self._results: dict[JobGroup, Result] = {}
        self._earlier: dict[str, dict[object, list[Version]]] = {}

    def is_ready(self, job: Job) -> bool:
        """Whether all that it needs is made. The last cell is the likeliest not to be."""
        needs = [planned for planned in job.needs.values() if planned not in self._results]
        return all(each in self.made for planned in needs for each in reversed(planned.jobs))

    def result(self, planned: JobGroup) -> Result:
        if planned not in self._results:
            self._results[planned] = Result(planned.run, tuple(self.made[j] for j in planned.jobs))
        return self._results[planned]

    def needs(self, job: Job) -> dict[str, Result]:
        return {name: self.result(planned) for name, planned in job.needs.items()}

    def key(self, job: Job) -> str:
        """By what its needs hold, so a run that gives the same result again changes nothing."""
        if not job.needs:
            return job.key
        needs = [(name, result.key) for name, result in self.needs(job).items()]
        return f"{job.key.partition('/')[0]}/{digest(job.key, needs)}"

    def changes(self, job: Job, version: Version) -> Iterator[str]:
        return self.present.changes(all_reads(version, self.present), job.inventory)

    def holds(self, job: Job, version: Version) -> bool:
        return not any(self.changes(job, version))

    def find(self, job: Job) -> bool:
        if job not in self.made and self.is_ready(job):
            for version in self.store.versions(self.key(job)):
                if self._is_whole(version) and self.holds(job, version):
                    self.enter(job, version)
                    break
        return job in self.made

    def _is_whole(self, version: Version) -> bool:
        with suppress(OSError):
            expected = version.summary.digest
            return bool(expected) and self.present.hashes.of(version.result).digest == expected
        return False

    def enter(self, job: Job, version: Version) -> None:
        self.store.use(version)
        self.versions[job], self.made[job] = version, made_of(version)

    def unfinished(self, job: Job) -> Version | None:
        """A working folder in which the run can go on."""
        for version in self.store.versions(job.key):
            is_its = not version.summary.digest and version.summary.name == job.name
            if is_its and self.holds(job, version):
                return version
        return None

    def forerunners(self, job: Job) -> list[Version]:
        """This cell and seed of this run, whatever its other settings were. The latest first."""
        names = ("seed", *job.varied)
        if job.name not in self._earlier:
            cells = self._earlier[job.name] = {}
            for version in self.store.runs():
                if version.summary.name == job.name:
                    cell = tuple(map(version.summary.settings.get, names))
                    cells.setdefault(cell, []).append(version)
        return self._earlier[job.name].get(tuple(map(job.settings.get, names)), [])

    def differences(self, job: Job, version: Version) -> list[str]:
        before, now = version.summary.settings, job.settings
        settings = [f"{name} changed" for name in before | now if before.get(name) != now.get(name)]
        return list(dict.fromkeys([*settings, *self.changes(job, version)]))

    def earlier(self, job: Job) -> Version | None:
        """The nearest thing to this run that was lately trained or begun."""
        recent = self.forerunners(job)[:MOST_COMPARED]
        return min(recent, key=lambda version: len(self.differences(job, version)), default=None)

    def _alike(self, job: Job) -> Iterator[Version]:
        """A draft is never taken for the real thing."""
        for version in self.forerunners(job):
            if version.summary.is_draft == job.is_draft:
                yield version

    def outdated(self, job: Job) -> Version | None:
        """The latest working folder that holds anything, and that the run would not go on in."""
        with_work = filter(Version.has_work, self._alike(job))
        return next((version for version in with_work if self.differences(job, version)), None)

    def last_finished(self, job: Job) -> Version | None:
        return next(filter(self._is_whole, self._alike(job)), None)

    def why(self, job: Job) -> str:
        """Why a run has no result, or nothing if it has never been begun."""
        if not (version := self.earlier(job)):
            return ""
        reasons = self.differences(job, version)
        return in_brief(reasons) or ("its result is damaged" if version.summary.digest else "")


def in_brief(reasons: list[str]) -> str:
    reasons = list(dict.fromkeys(reasons))
    return ", ".join(reasons[:3]) + (f", and {len(reasons) - 3} more" if reasons[3:] else "")


def made_of(version: Version) -> Made:
    summary = version.summary
    return Made(
        str(version.result),
        summary.digest,
        summary.sizes,
        summary.libraries,
        summary.seconds,
        tuple(summary.warnings),
    )
