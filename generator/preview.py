"""Builds again on every save, and publishes each article as soon as it is ready."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from generator.faults import BuildError
from generator.jobs.options import Options
from generator.markup.maths import Typesetter
from generator.pipeline import Steps, building
from generator.planning import ProjectPlan
from generator.reporting import Reporter
from generator.watching import Watcher

PATIENCE = 0.5  # seconds for which quick jobs may hold back the articles that are ready


class Preview:
    def __init__(
        self,
        options: Options,
        typesetter: Typesetter,
        reporter: Reporter,
        show: Callable[..., None],
    ) -> None:
        """`show` tells the open pages: of a new `build`, a `problem`, `warnings` or `progress`."""
        self.options, self.typesetter = options, typesetter
        self.reporter, self.show = reporter, show
        self.saved = threading.Event()

    def run(self) -> None:
        # The watch starts before the first build, so that a save made during it is not missed.
        self.saved.set()
        with closing(Watcher(self.options.root, self.saved.set)) as self.watcher:
            while True:
                if self.saved.wait(1):  # on Windows, Ctrl-C does not end a wait
                    self.saved.clear()
                    with self._showing_faults(), building(self.options, self.typesetter) as steps:
                        self._build(steps)
                    self.show(progress=[])

    @contextmanager
    def _showing_faults(self) -> Iterator[None]:
        try:
            yield
        except (BuildError, OSError) as failure:
            self.show(problem=self.reporter.failure(failure))
        except Exception:  # a fault of the generator's own should not end the preview either
            traceback.print_exc()
            self.show(problem=traceback.format_exc())

    def _build(self, steps: Steps) -> None:
        """Until nothing is under way. A fault in an edit stops no run."""
        rounds = 0
        while True:
            self.reporter.begin()
            planned, began = None, time.time_ns()
            with self._showing_faults():
                planned = steps.plan_and_start()
                self.watcher.also_watch(planned.inputs, since=began)
            self._follow(steps, planned)
            if self.saved.is_set():
                self.saved.clear()
                rounds = 0
                continue
            if not planned:
                return
            steps.finish(planned)
            rounds += 1
            if not steps.must_start_over(planned, rounds):
                self._publish(steps, planned, is_last=True)
                return

    def _follow(self, steps: Steps, planned: ProjectPlan | None) -> None:
        """Until the jobs end or a file is saved, show their progress, pages and faults."""
        due = time.monotonic() + PATIENCE
        published, faults_shown = None, 0
        while steps.scheduler and steps.is_busy and not self.saved.is_set():
            steps.news.wait(0.05)
            steps.news.clear()
            if time.monotonic() < due or not steps.is_busy:
                continue
            due = time.monotonic() + PATIENCE
            self.show(progress=steps.scheduler.board.lines())
            if not planned:
                continue
            if planned.ready != published and not planned.changed_meanwhile():
                published, faults_shown = planned.ready, 0
                with self._showing_faults():
                    self._publish(steps, planned, is_last=False)
            if len(faults := steps.scheduler.faults) > faults_shown:
                faults_shown = len(faults)
                self.show(problem=self.reporter.describe(faults))

    def _publish(self, steps: Steps, planned: ProjectPlan, is_last: bool) -> None:
        report = steps.publish(planned)
        if is_last:
            self.reporter.success(report)
        warnings = self.reporter.describe(report.warnings)
        self.show(build=str(time.time_ns()), problem="", warnings=warnings)
