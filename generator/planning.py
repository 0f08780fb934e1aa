"""A project with its jobs planned, and what is already there of their results."""

from dataclasses import dataclass
from functools import cached_property

from generator.faults import Fault, collecting, error, unknown
from generator.jobs.history import History
from generator.jobs.job import Job, JobGroup, inventories
from generator.jobs.ledger import Ledger
from generator.jobs.options import Options
from generator.jobs.plan import Plan, plan_article
from generator.project.check_extras import extra_faults
from generator.project.model import Project
from generator.reads.journal import Read
from generator.reads.outputs import Outputs
from generator.reads.verifier import Verifier
from generator.runs.store import Store


@dataclass(frozen=True)
class ProjectPlan:
    project: Project
    plans: dict[str, Plan]  # of the articles that are to be built
    ledger: Ledger
    faults: list[Fault]

    @cached_property
    def history(self) -> History:
        return History(self.ledger)

    @cached_property
    def jobs(self) -> list[Job]:
        return [job for plan in self.plans.values() for job in plan.jobs]

    @cached_property
    def runs(self) -> dict[str, JobGroup]:
        """By "slug/run"."""
        plans = self.plans.items()
        return {f"{slug}/{name}": run for slug, plan in plans for name, run in plan.runs.items()}

    @property
    def ready(self) -> list[str]:
        """The articles that have all their results."""
        made = self.ledger.made
        return [slug for slug, plan in self.plans.items() if all(j in made for j in plan.jobs)]

    @property
    def inputs(self) -> set[str]:
        """The files, and the folders of very many, that jobs get from beside their articles."""
        entries = [entry for each in inventories(self.jobs) for entry in each.entries.values()]
        return {entry.source for entry in entries if entry.is_input and entry.source}

    def missing(self) -> list[Job]:
        """The jobs that have no result. The others' results are entered in the ledger."""
        return [job for job in self.jobs if not self.ledger.find(job)]

    def changed_meanwhile(self) -> str:
        """What has changed under the ready articles' jobs since they read it, if anything."""
        versions, verifier = self.ledger.versions, self.ledger.verifier.anew()
        jobs = [job for slug in self.ready for job in self.plans[slug].jobs]
        cases = {(versions[job].reads, job.inventory): job for job in jobs if job in versions}
        for (reads, inventory), job in cases.items():
            if change := next(verifier.changes(filter(_can_change, reads), inventory), ""):
                return f"{job.title}: {change}"
        return ""


def _can_change(read: Read) -> bool:
    """Under a job. The copies that it was handed cannot."""
    return read.is_outside or read.is_unsteady or read.kind == "module"


def plan_project(
    project: Project, options: Options, store: Store, outputs: Outputs, only_results: bool = False
) -> ProjectPlan:
    _check_names(project, options)
    plans = {
        slug: plan_article(project, article, options, only_results)
        for slug, article in project.articles.items()
        if slug in options.only or not options.only
    }
    faults = extra_faults(project, [project.articles[slug] for slug in plans])
    planned = ProjectPlan(project, plans, Ledger(store, Verifier(project.hashes, outputs)), faults)
    if (project.root / "kept").is_dir():
        _enter_kept(planned, options)
    return planned


def _enter_kept(planned: ProjectPlan, options: Options) -> None:
    from generator.jobs.keeping import KeptRun, strays

    project = planned.project
    if not options.only:
        planned.faults.extend(strays(project))
    for name, group in planned.runs.items():
        if project.is_kept(*name.split("/")):
            with collecting(planned.faults):
                KeptRun(project, group, planned.history).enter()


def _check_names(project: Project, options: Options) -> None:
    runs = [f"{slug}/{name}" for slug, each in project.articles.items() for name in each.runs]
    for slug in options.only:
        if slug not in project.articles:
            raise error(None, unknown("article", slug, project.articles))
    for name in options.resume:
        if name not in runs:
            raise error(None, unknown("run", name, runs))
