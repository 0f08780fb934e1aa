"""Does the jobs that have no result, each as soon as what it needs is there.

It works on its own threads, and can be handed a new plan while jobs are under way.
"""

import threading
import traceback
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from generator.faults import BuildError, Fault, explain
from generator.jobs.history import History
from generator.jobs.job import Job, inventories
from generator.jobs.lanes import Lane, Lanes, longest_first
from generator.jobs.ledger import Ledger
from generator.jobs.options import Options
from generator.jobs.pool import Pool, Stop
from generator.jobs.progress import Board, Tracker, duration
from generator.jobs.runner import Runner
from generator.jobs.workplace import choose, take_up
from generator.runs.results import Result
from generator.runs.store import Version

LONG_SECONDS = 600  # a run that is worth keeping


@dataclass
class _Task:
    """A job that is under way."""

    job: Job  # as it was planned when it started
    identity: object
    lane: Lane
    version: Version
    outdated: Version | None  # to take up first
    needs: dict[str, Result]
    tracker: Tracker
    waiting: list[Job]  # the jobs of the present plan that it stands for
    stop: Stop = field(default_factory=Stop)


class Scheduler:
    def __init__(self, ledger: Ledger, options: Options, changed: Callable[[], None]) -> None:
        """`changed` is called, on any thread, whenever a job has ended."""
        self.ledger, self.history = ledger, History(ledger)
        self.options, self.changed = options, changed
        self.lanes = Lanes(options)
        self.runner = Runner(ledger.verifier, Pool(2 * self.lanes.cores + 2, options.pdb))
        self.board = Board(is_plain=options.pdb)
        self.faults: list[Fault] = []
        self.trained = 0
        self._seconds: dict[str, float] = defaultdict(float)  # that each run took
        self._lock = threading.Condition()
        self._queues: dict[Lane, OrderedDict[Job, None]] = defaultdict(OrderedDict)
        self._tasks: dict[object, _Task] = {}  # by identity
        self._cluster = None
        if options.scheduler and not options.pdb:
            from generator.jobs.cluster import Cluster

            self._cluster = Cluster(options.scheduler, self.runner, self.board.say)

    @property
    def is_idle(self) -> bool:
        with self._lock:
            return not self._tasks

    def want(self, jobs: list[Job], ledger: Ledger) -> None:
        """Do these, and stop what they have made obsolete."""
        self.lanes.check_memory(jobs)
        if self._cluster and any(job.is_run for job in jobs):
            self._cluster.connect()
        for inventory in inventories(jobs):
            self.runner.copies.originals.take(inventory)
        with self._lock:
            self.ledger, self.history, self.faults = ledger, History(ledger), []
            self.runner.verifier = ledger.verifier
            missing = [job for job in jobs if not ledger.find(job)]
            self._queue_anew(longest_first(missing))
            self.board.expect(missing)
            self._advance()

    def _queue_anew(self, jobs: list[Job]) -> None:
        """A task goes on only if one of these can wait for it."""
        self._queues.clear()
        for task in self._tasks.values():
            task.waiting = []
        for job in jobs:
            same = self._tasks.get(self._identity(job)) if self.ledger.is_ready(job) else None
            if same and not same.stop.is_set and self.ledger.holds(job, same.version):
                same.waiting.append(job)
            else:
                self._queues[self.lanes.of(job)][job] = None
        for task in self._tasks.values():
            if not task.waiting:
                task.stop.set()

    def _identity(self, job: Job) -> object:
        """Equal for two jobs, of one plan or of two, that the same task can do."""
        inventory = job.inventory
        return self.ledger.key(job), (inventory.folder, inventory.inputs) if inventory else None

    def _advance(self) -> None:
        """A job that turns out to have a result may let others start, in any lane."""
        while sum(map(self._advance_lane, self._queues)):
            pass

    def _advance_lane(self, lane: Lane) -> int:
        """Gives how many jobs have left its queue."""
        queue, gone = self._queues[lane], []
        for job in filter(self.ledger.is_ready, queue):
            same = self._tasks.get(self._identity(job))
            if self.ledger.find(job):
                self.board.skip(job)
            elif same and same.stop.is_set:  # its folder is still in use
                continue
            elif same:
                same.waiting.append(job)
                self.board.skip(job)
            elif self.lanes.has_room(job, [t.job for t in self._tasks.values() if t.lane == lane]):
                self._start(job, lane)
            else:
                break
            gone.append(job)
        for job in gone:
            del queue[job]
        return len(gone)

    def _start(self, job: Job, lane: Lane) -> None:
        busy = [task.version for task in self._tasks.values()]
        for earlier in self.history.of_job(job) if job.is_run else ():
            if not earlier.summary.digest and earlier not in busy:
                self.runner.recover(earlier)
        version, notes, outdated = choose(job, self.history, job.name in self.options.resume)
        needs, tracker = self.ledger.needs(job), self.board.start(job, notes)
        task = _Task(job, self._identity(job), lane, version, outdated, needs, tracker, [job])
        self._tasks[task.identity] = task
        threading.Thread(target=self._work, args=[task], daemon=True).start()

    def _work(self, task: _Task) -> None:
        """On the task's own thread."""
        job, faults = task.job, []
        runner = self._cluster if self._cluster and task.lane == "cluster" else self.runner
        try:
            if task.outdated:
                take_up(job, task.outdated, task.version, self.ledger.verifier)
            runner.run(job, task.version, task.needs, task.tracker, task.stop)
        except BuildError as failure:
            faults = failure.faults
        except OSError as failure:
            faults = [Fault(None, explain(failure))]
        except Exception:  # a fault of the generator's own must not leave the build waiting
            faults = [Fault(None, traceback.format_exc())]
        if faults:
            task.tracker.end("stopped" if task.stop.is_set else f"failed: {faults[0].message}")
        else:
            task.tracker.end()
        with self._lock:
            self._end(task, [_placed(fault, job) for fault in faults])
            self._lock.notify_all()
        self.changed()

    def _end(self, task: _Task, faults: list[Fault]) -> None:
        del self._tasks[task.identity]
        for job in () if task.stop.is_set else task.waiting:
            # It got its files under an earlier plan, and one may have been edited since.
            if job is not task.job and not self.ledger.holds(job, task.version):
                self._queues[task.lane][job] = None
            elif faults:
                self.faults += faults
            else:
                self.ledger.enter(job, task.version)
        if faults and not task.job.is_run:
            self.ledger.store.discard(task.version)
        elif not faults and task.job.is_run:
            self.trained += 1
            self._seconds[task.job.name] += task.version.summary.seconds
        try:
            self._advance()
        except OSError as failure:
            self.faults.append(Fault(None, explain(failure)))

    def close(self) -> None:
        with self._lock:
            self._queues.clear()
            for task in self._tasks.values():
                task.stop.set()
            self._lock.wait_for(lambda: not self._tasks)
        if self._cluster:
            self._cluster.close()
        self.runner.close()
        self.board.close()
        for name, seconds in self._seconds.items():
            if seconds > LONG_SECONDS and not self.options.draft:
                self.board.say(
                    f"run {name} took {duration(seconds)}; so that no machine or upgrade trains "
                    f"it again: python -m generator keep {name}"
                )


def _placed(fault: Fault, job: Job) -> Fault:
    """One cell of a grid may fail where the others do not, so it is named."""
    named = f"{job.title}: {fault.message}" if job.varied or not fault.place else fault.message
    return replace(fault, place=fault.place or job.place, message=named)
