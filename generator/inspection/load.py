"""`generator.load`: an article's results, in Python."""

from types import SimpleNamespace

from generator.inspection.look import look
from generator.jobs.job import JobGroup
from generator.jobs.options import Options
from generator.planning import ProjectPlan
from generator.record import Record


def load(options: Options) -> SimpleNamespace:
    planned = look(options)
    [plan] = planned.plans.values()

    class Results(Record):
        """One that is not there says why, when it is asked for."""

        def __missing__(self, name: object) -> object:
            if group := plan.results.get(str(name)):
                raise LookupError(_why_missing(planned, group))
            return super().__missing__(name)

        def __getattr__(self, name: str) -> object:
            return self[name] if name in plan.results else super().__getattr__(name)

    runs, analysis = Results(), Results()
    for name, group in plan.results.items():
        if planned.ledger.is_complete(group):
            results = runs if group.run else analysis
            results[name] = planned.ledger.result(group).load()
    return SimpleNamespace(runs=runs, analysis=analysis)


def _why_missing(planned: ProjectPlan, group: JobGroup) -> str:
    job = next((job for job in group.jobs if job not in planned.ledger.made), None)
    if not job:
        return f"{group.jobs[0].title} is under .{'runs' if group.run else 'analysis'}"
    why = next((fault.message for fault in planned.faults if fault.place == job.place), "")
    if not why and job.is_run:
        why = planned.history.why(job)
    why = why or "it is not built, or stale"
    return f"{job.title} has no result that holds: {why}; build the project"
