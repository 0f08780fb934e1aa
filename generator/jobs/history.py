"""The earlier versions of a run: why it has no result, and which folder it can go on in."""

from collections.abc import Iterator
from functools import cached_property

from generator.jobs.job import Job
from generator.jobs.ledger import Ledger
from generator.runs.store import Version

MOST_COMPARED = 20


class History:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._by_cell: dict[str, dict[tuple[str | None, ...], list[Version]]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[Version]]:
        versions: dict[str, list[Version]] = {}
        for version in self.ledger.store.runs():
            versions.setdefault(version.summary.name, []).append(version)
        return versions

    def of_run(self, name: str) -> list[Version]:
        """Of all its cells and seeds. The latest first."""
        return self._by_name.get(name, [])

    def of_job(self, job: Job) -> list[Version]:
        """This cell and seed of this run, whatever its other settings were. The latest first."""

        def cell(settings: dict[str, str]) -> tuple[str | None, ...]:
            return tuple(map(settings.get, ("seed", *job.varied)))

        if job.name not in self._by_cell:
            cells = self._by_cell[job.name] = {}
            for version in self.of_run(job.name):
                cells.setdefault(cell(version.summary.settings), []).append(version)
        return self._by_cell[job.name].get(cell(job.settings), [])

    def unfinished(self, job: Job) -> Version | None:
        """A working folder in which the run can go on."""
        for version in self.ledger.store.versions(job.key):
            is_its = not version.summary.digest and version.summary.name == job.name
            if is_its and self.ledger.holds(job, version):
                return version
        return None

    def differences(self, job: Job, version: Version) -> list[str]:
        settings = changed_settings(version.summary.settings, job.settings)
        return list(dict.fromkeys([*settings, *self.ledger.changes(job, version)]))

    def nearest(self, job: Job) -> Version | None:
        """The most like this run of what was lately trained or begun."""
        recent = self.of_job(job)[:MOST_COMPARED]
        return min(recent, key=lambda version: len(self.differences(job, version)), default=None)

    def _alike(self, job: Job) -> Iterator[Version]:
        """A draft is never taken for the real thing."""
        return (each for each in self.of_job(job) if each.summary.is_draft == job.is_draft)

    def outdated(self, job: Job) -> Version | None:
        """The latest working folder that holds anything, and that the run would not go on in."""
        for version in self._alike(job):
            if version.has_work() and self.differences(job, version):
                return version
        return None

    def last_finished(self, job: Job) -> Version | None:
        return next(filter(self.ledger.is_whole, self._alike(job)), None)

    def why(self, job: Job) -> str:
        """Why a run has no result, or nothing if it has never been begun."""
        if not (version := self.nearest(job)):
            return ""
        if reasons := self.differences(job, version):
            return in_brief(reasons)
        return "its result is damaged" if version.summary.digest else ""


def changed_settings(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return [f"{name} changed" for name in before | now if before.get(name) != now.get(name)]


def in_brief(reasons: list[str]) -> str:
    reasons = list(dict.fromkeys(reasons))
    first, more = ", ".join(reasons[:3]), len(reasons) - 3
    return f"{first}, and {more} more" if more > 0 else first
