"""Which jobs have a result that still holds."""

from generator.cache import digest
from generator.jobs.job import Job, JobGroup
from generator.reads.inventory import Inventory
from generator.reads.journal import Read
from generator.reads.verifier import Verifier
from generator.runs.attempt import all_reads
from generator.runs.results import Made, Result
from generator.runs.store import Store, Version, shelf_of

# Most seeds and cells of a run read the same, so each such case is verified once.
_Case = tuple[frozenset[Read], Inventory | None]


class Ledger:
    def __init__(self, store: Store, verifier: Verifier) -> None:
        self.store, self.verifier = store, verifier
        self.made: dict[Job, Made] = {}
        self.versions: dict[Job, Version] = {}  # of those, but for kept runs
        self._awaited: dict[JobGroup, list[Job]] = {}
        self._results: dict[JobGroup, Result] = {}
        self._holding: dict[_Case, bool] = {}
        self._changes: dict[_Case, list[str]] = {}

    def is_complete(self, group: JobGroup) -> bool:
        """It is asked whenever a job ends, so it looks at no finished job twice."""
        if group not in self._awaited:
            self._awaited[group] = list(group.jobs)
        awaited = self._awaited[group]
        while awaited and awaited[-1] in self.made:
            awaited.pop()
        return not awaited

    def is_ready(self, job: Job) -> bool:
        return all(map(self.is_complete, job.needs.values()))

    def result(self, group: JobGroup) -> Result:
        if group not in self._results:
            self._results[group] = Result(group.run, tuple(self.made[job] for job in group.jobs))
        return self._results[group]

    def needs(self, job: Job) -> dict[str, Result]:
        return {name: self.result(group) for name, group in job.needs.items()}

    def key(self, job: Job) -> str:
        """By what its needs hold, so a run that gives the same result again changes nothing."""
        if not job.needs:
            return job.key
        needs = [(name, result.key) for name, result in self.needs(job).items()]
        return f"{shelf_of(job.key)}/{digest(job.key, needs)}"

    def holds(self, job: Job, version: Version) -> bool:
        """Whether all that this version read is the same for this job."""
        case = all_reads(version, self.verifier), job.inventory
        if case not in self._holding:
            self._holding[case] = not any(self.verifier.changes(*case))
        return self._holding[case]

    def changes(self, job: Job, version: Version) -> list[str]:
        case = all_reads(version, self.verifier), job.inventory
        if case not in self._changes:
            self._changes[case] = list(self.verifier.changes(*case))
        return self._changes[case]

    def is_whole(self, version: Version) -> bool:
        """Whether it has finished, and its result is undamaged."""
        expected = version.summary.digest
        try:
            return bool(expected) and self.verifier.hashes.of(version.result).digest == expected
        except OSError:
            return False

    def find(self, job: Job) -> bool:
        """Whether it has a result. If the store holds one, that is entered."""
        if job not in self.made and self.is_ready(job):
            for version in self.store.versions(self.key(job)):
                if self.is_whole(version) and self.holds(job, version):
                    self.enter(job, version)
                    break
        return job in self.made

    def enter(self, job: Job, version: Version) -> None:
        self.store.use(version)
        summary = version.summary
        self.versions[job] = version
        self.made[job] = Made(
            version.result,
            summary.digest,
            summary.sizes,
            summary.libraries,
            summary.seconds,
            tuple(summary.warnings),
            is_resumed=bool(summary.resumed),
        )

    def enter_kept(self, group: JobGroup, result: Result) -> None:
        self.made.update(zip(group.jobs, result.made, strict=True))
        self._results[group] = result
