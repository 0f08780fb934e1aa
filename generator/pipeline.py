"""The build: read → plan → compute what is missing → render → publish."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from generator.cache import Cache
from generator.faults import BuildError, Fault, error, raise_unless_warnings
from generator.jobs.options import Options
from generator.lock import locked
from generator.markup.maths import Typesetter
from generator.planning import ProjectPlan, plan_project
from generator.project.read import check_project, read
from generator.publish.manifest import check_destination, owners, publish
from generator.publish.site import render
from generator.reads.originals import SavedMeanwhile
from generator.reads.outputs import Outputs
from generator.runs.store import Store

if TYPE_CHECKING:
    from generator.jobs.schedule import Scheduler

ROUNDS = 3  # how often a build starts over because a file changed under a job


@dataclass(frozen=True)
class Report:
    pages: int
    trained: int
    written: int
    warnings: list[Fault]


def build(options: Options, typesetter: Typesetter) -> Report:
    with building(options, typesetter) as steps:
        for rounds in itertools.count(1):
            planned = steps.plan_and_start()
            steps.finish(planned)
            if not steps.must_start_over(planned, rounds):
                break
        return steps.publish(planned)


@contextmanager
def building(options: Options, typesetter: Typesetter) -> Iterator["Steps"]:
    check_project(options.root)
    check_destination(options.out, options.root)
    cache = Cache(options.out / "cache")
    with locked(cache.folder / "lock", "Waiting for another build in this folder to finish"):
        steps = Steps(options, typesetter, cache)
        try:
            yield steps
        finally:
            steps.close()


class Steps:
    """`build` takes them in turn. `serve` plans again and publishes while jobs are under way."""

    def __init__(self, options: Options, typesetter: Typesetter, cache: Cache) -> None:
        self.options, self.typesetter, self.cache = options, typesetter, cache
        self.store, self.outputs = Store(cache), Outputs(cache)
        self.scheduler: Scheduler | None = None  # only once there is something to do
        self.news = threading.Event()  # set whenever a job ends

    def plan_and_start(self) -> ProjectPlan:
        while True:
            with suppress(SavedMeanwhile):
                planned = self.plan()
                self.start(planned)
                return planned

    def plan(self) -> ProjectPlan:
        """All that can be known to be wrong before training is raised here, together."""
        options = self.options
        with_drafts = options.draft or options.serving
        project, warnings = read(
            options.root, self.cache, self.typesetter, with_drafts, options.only
        )
        planned = plan_project(project, options, self.store, self.outputs)
        return replace(planned, faults=raise_unless_warnings(warnings + planned.faults))

    def start(self, planned: ProjectPlan) -> None:
        """Runs, analyses, figures and widgets start as soon as what each needs is there."""
        missing = planned.missing()
        planned.project.hashes.save()
        if missing and not self.scheduler:
            from generator.jobs.schedule import Scheduler

            self.scheduler = Scheduler(planned.ledger, self.options, self.news.set)
        if self.scheduler:
            self.scheduler.want(missing, planned.ledger)

    @property
    def is_busy(self) -> bool:
        return bool(self.scheduler and not self.scheduler.is_idle)

    def finish(self, planned: ProjectPlan) -> None:
        """A job that fails stops only those that need it: the others finish and are kept."""
        while self.is_busy:
            self.news.wait(0.5)  # on Windows, Ctrl-C does not end a wait
            self.news.clear()
        planned.project.hashes.save()
        if self.scheduler and self.scheduler.faults:
            raise_unless_warnings(planned.faults + self.scheduler.faults)

    def must_start_over(self, planned: ProjectPlan, rounds: int) -> bool:
        """Whether what a job read has changed since."""
        change = planned.changed_meanwhile() if self.scheduler else ""
        if change and rounds >= ROUNDS:
            raise error(None, f"{change}, again and again; build when nothing else writes there")
        return bool(change)

    def publish(self, planned: ProjectPlan) -> Report:
        """The articles that are ready. A false claim stops here, before anything is written."""
        ready, out = planned.ready, self.options.out
        try:
            outputs, warnings = render(planned, ready, lambda: owners(out), self.options.draft)
        except BuildError as failure:
            raise BuildError(*planned.faults, *failure.faults) from None
        written = publish(out, outputs)
        planned.project.hashes.save()
        if len(ready) == len(planned.project.articles):
            self.cache.prune()
        pages = sum(len(planned.project.articles[slug].pages) for slug in ready)
        trained = self.scheduler.trained if self.scheduler else 0
        return Report(pages, trained, written, planned.faults + warnings)

    def close(self) -> None:
        if self.scheduler:
            self.scheduler.close()
