"""A project with its jobs planned, and what is already there of their results."""

from dataclasses import dataclass

from generator.faults import Fault, collecting, error, unknown
from generator.jobs.job import Job
from generator.jobs.ledger import Ledger
from generator.jobs.options import Options
from generator.jobs.plan import Plan, Planner
from generator.project.check_extras import extra_faults
from generator.project.model import Project
from generator.reads.present import Outputs, Present
from generator.runs.store import Store


@dataclass(frozen=True)
class ProjectPlan:
    project: Project
    plans: dict[str, Plan]  # of the articles that are to be built
    ledger: Ledger
    faults: list[Fault]

    @property
    def missing(self) -> list[Job]:
        jobs = [job for plan in self.plans.values() for job in plan.jobs]
        return [job for job in jobs if not self.ledger.find(job)]

    @property
    def ready(self) -> list[str]:
        """The articles that have all their results."""
        made = self.ledger.made
        return [slug for slug, plan in self.plans.items() if all(j in made for j in plan.jobs)]

    @property
    def inputs(self) -> set[str]:
        """The files that jobs get from beside their articles."""
        jobs = [job for plan in self.plans.values() for job in plan.jobs]
        inventories = {id(job.inventory): job.inventory for job in jobs}.values()
        entries = [entry for each in inventories if each for entry in each.entries.values()]
        return {entry.source for entry in entries if entry.is_input and entry.source}

    def overtaken(self) -> str:
        """What has changed under the jobs since they read it. The project's own files cannot."""
        present = self.ledger.present.anew()
        for job in (job for slug in self.ready for job in self.plans[slug].jobs if job.inventory):
            reads = version.summary.reads if (version := self.ledger.versions.get(job)) else []
            reads = [
                read
                for read in reads
                if read.is_outside or read.is_unsteady or read.kind == "module"
            ]
            for change in present.changes(reads, job.inventory):
                return f"{job.title}: {change}"
        return ""


def plan_project(
    project: Project, options: Options, store: Store, outputs: Outputs, only_results: bool = False
) -> ProjectPlan:
    _check_names(project, options)
    ledger = Ledger(store, Present(store.cache, project.hashes, outputs))
    plans = {
        slug: Planner(project, article, options).plan(only_results)
        for slug, article in project.articles.items()
        if slug in options.only or not options.only
    }
    faults = extra_faults(project, [project.articles[slug] for slug in plans])
    if (project.root / "kept").is_dir():
        from generator.jobs.keeping import Keeping, strays

        faults += [] if options.only else strays(project)
        for slug, plan in plans.items():
            for name, planned in plan.runs.items():
                if project.is_kept(slug, name):
                    with collecting(faults):
                        Keeping(project, planned, ledger).enter()
    return ProjectPlan(project, plans, ledger, faults)


def _check_names(project: Project, options: Options) -> None:
    runs = [f"{slug}/{name}" for slug, a in project.articles.items() for name in a.runs]
    for what, given, known in (
        ("article", options.only, project.articles),
        ("run", options.resume, runs),
    ):
        for name in given:
            if name not in known:
                raise error(None, unknown(what, name, known))
