"""Where each job waits for its turn, in what order, and how many may go side by side."""

from typing import Literal

from generator.faults import BuildError, Fault
from generator.jobs import machine
from generator.jobs.job import Job
from generator.jobs.options import Options

MOST_SENT = 256  # how many runs may wait on a cluster at once

Lane = Literal["cores", "preview", "gpu", "cluster"]


class Lanes:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.cores = 1 if options.pdb else options.jobs or machine.cores()

    def of(self, job: Job) -> Lane:
        if self.options.pdb:
            return "cores"
        if not job.is_run:  # under `serve`, an edit must not wait for a run
            return "preview" if self.options.serving else "cores"
        if self.options.scheduler:
            return "cluster"
        return "gpu" if job.uses_gpu else "cores"

    def has_room(self, job: Job, beside: list[Job]) -> bool:
        """`beside` are under way in its lane. A job that needs more than there is goes alone."""
        lane, together = self.of(job), [job, *beside]
        if lane == "cluster":
            return len(together) <= MOST_SENT
        if lane == "gpu":
            return len(together) <= min(len(machine.gpus()), self.options.jobs or MOST_SENT)
        threads, memory = sum(j.threads for j in together), sum(j.memory for j in together)
        return not beside or (threads <= self.cores and _fits(memory))

    def check_memory(self, jobs: list[Job]) -> None:
        faults = [
            Fault(
                job.place,
                f"this run needs {job.memory / 1e9:,.0f} GB of memory; "
                f"there are {machine.memory() / 1e9:.0f} GB; "
                "lower hidden, the group's order or the number of checkpoints",
            )
            for job in jobs
            if self.of(job) != "cluster" and not _fits(job.memory)
        ]
        if faults:
            raise BuildError(*faults)


def _fits(memory: int) -> bool:
    """Most jobs state no need, and asking the machine takes an import."""
    return not memory or memory <= machine.memory()


def longest_first(jobs: list[Job]) -> list[Job]:
    """By the time from a job's start to the end of all that waits for it. Needs come first."""
    after: dict[Job, float] = {}
    for job in reversed(jobs):
        chain = job.seconds + after.get(job, 0)
        for group in job.needs.values():
            for need in group.jobs:
                after[need] = max(after.get(need, 0), chain)
    return sorted(jobs, key=lambda job: job.seconds + after.get(job, 0), reverse=True)
