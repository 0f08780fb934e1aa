"""A Dask worker's side of a run. It has a cache of its own, where working folders last."""

import io
import os
import re
import tarfile
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from generator.cache import Cache
from generator.faults import BuildError, Fault, error
from generator.hashes import Hashes, form_of
from generator.installation import source_key, version_of
from generator.jobs import machine
from generator.jobs.history import History
from generator.jobs.job import Job
from generator.jobs.ledger import Ledger
from generator.jobs.pool import Pool, Stop
from generator.jobs.runner import Runner
from generator.reads.disk import stamps, tree
from generator.reads.inventory import Entry, Inventory
from generator.reads.journal import Read
from generator.reads.originals import Originals
from generator.reads.outputs import Outputs
from generator.reads.verifier import Verifier
from generator.runs.store import Store, Summary

MAX_SENT_BYTES = 500_000_000
MEMBER = "original"


@dataclass(frozen=True)
class Order:
    """Plain values only: the worker may be on another system."""

    job: Job
    expected: list[Read]
    generator: str
    topic: str
    token: str


@dataclass(frozen=True)
class Reply:
    """The files that the worker lacks; or the faults; or the finished run."""

    worker: str
    lacks: list[Entry] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    summary: Summary | None = None
    reads: frozenset[Read] = frozenset()
    result: bytes = b""
    written: set[str] = field(default_factory=set)  # as in `Outputs`
    presumed: set[str] = field(default_factory=set)


class _Home(NamedTuple):
    """What all the runs of one Dask worker share."""

    hashes: Hashes
    outputs: Outputs
    pool: Pool


_lock = threading.Lock()


@cache
def _home() -> _Home:
    own = Cache(user_cache_path("generator") / "cluster" / "cache")
    if not any(version.summary.is_live for version in Store(own).runs()):  # of other workers
        own.prune()
    return _Home(Hashes(own), Outputs(own), Pool(machine.cores()))


def _as_sent(entry: Entry) -> Entry:
    """It has no source here, so even a link leads to an original in the cache."""
    return entry._replace(source="", is_plain=False)


def receive(entry: Entry, archive: bytes) -> None:
    original = Path(Originals(_home().hashes).path(_as_sent(entry)))
    original.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=original.parent) as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as members:
            members.extractall(folder, filter="data")
        with suppress(OSError):  # another worker of this machine was first
            Path(folder, MEMBER).replace(original)
            os.utime(original)


def run(order: Order) -> Reply:
    from distributed import get_worker

    worker, job = get_worker(), order.job
    with _lock:
        home = _home()
    runner = Runner(Verifier(home.hashes, home.outputs), home.pool)
    originals = runner.copies.originals
    try:
        _check(order, runner.verifier, worker.address)
        if job.inventory:
            inventory = _inventory_here(job.inventory, home.hashes, worker.address)
            lacks = [
                job.inventory.entries[name]
                for name, entry in inventory.entries.items()
                if entry.kind != "folder" and not entry.source and not originals.has(entry)
            ]
            if lacks:
                return Reply(worker.address, lacks)
            originals.take(inventory)
            job = replace(job, inventory=inventory)
        return _train(job, order, runner, worker)
    except BuildError as failure:
        return Reply(worker.address, faults=failure.faults)
    finally:
        runner.copies.close()
        home.hashes.save()


def _check(order: Order, verifier: Verifier, worker: str) -> None:
    """The result is stored as if the build's own machine had made it."""
    lacks = ["this version of the generator"] if order.generator != source_key() else []
    for read in order.expected:
        here = verifier.value(read)
        if read.kind == "library" and read.value and _release(here) != _release(read.value):
            lacks.append(version_of(read.value))
        elif read.kind == "tree" and here != read.value:
            lacks.append(f"{read.name} with the same contents")
    if lacks:
        listed = ", ".join(dict.fromkeys(lacks))
        raise error(None, f"the worker {worker} lacks {listed}; install the same there")


def _release(library: str) -> str:
    """2.13.0 and 2.13.0+cpu are one release. Files are compared where all systems have the same."""
    return re.sub(r"\+[\w.]+| #(?!any)\w+", "", library)


def _inventory_here(inventory: Inventory, hashes: Hashes, worker: str) -> Inventory:
    """Large inputs must lie here at the same path. All else is sent."""
    are_sent = sum(e.size for e in inventory.entries.values() if e.is_input) <= MAX_SENT_BYTES
    entries = {}
    for name, entry in inventory.entries.items():
        if are_sent or not entry.is_linked:
            entries[name] = _as_sent(entry)
        elif _digest_here(entry, hashes) == entry.digest:
            entries[name] = entry._replace(stamp=stamps(entry.source))
        else:
            lack = f"the worker {worker} lacks {entry.source} with the same contents"
            raise error(None, f"inputs over 500 MB are not sent, and {lack}; copy it there")
    root = hashes.cache.folder.with_name("project")  # nothing is there
    folder = root / "content" / inventory.home.rpartition("/")[2]
    return replace(inventory, root=str(root), folder=str(folder), entries=entries)


def _digest_here(entry: Entry, hashes: Hashes) -> str:
    try:
        if entry.kind == "tree":
            return tree(entry.source, hashes, "text").digest
        return hashes.of(entry.source, form_of(entry.source)).digest
    except OSError:
        return ""


@dataclass(frozen=True)
class _Relay:
    """The listener of a run, which passes all on to the build."""

    worker: Any
    order: Order

    def tell(self, *message: object) -> None:
        self.worker.log_event(self.order.topic, [self.order.token, *message])

    def progress(self, step: float, total: float, measures: list[str]) -> None:
        self.tell("progress", step, total, measures)

    def printed(self, line: str, is_passing: bool) -> None:
        self.tell("printed", line, is_passing)


def _train(job: Job, order: Order, runner: Runner, worker: Any) -> Reply:
    with _lock:
        store = Store(runner.verifier.cache)
        version = History(Ledger(store, runner.verifier)).unfinished(job)
        if not version or version.summary.is_live:
            version = store.begin(job.key, Summary(job.name, job.settings, job.is_draft))
    runner.recover(version)
    task = worker.state.tasks[worker.get_current_task()]
    stop, is_done = Stop(), threading.Event()

    def watch() -> None:
        """Dask cannot end a task. It marks it once no build waits for it."""
        while not is_done.wait(0.2):
            if task.state == "cancelled" or worker.status.name.startswith("clos"):
                stop.set()

    threading.Thread(target=watch, daemon=True).start()
    relay = _Relay(worker, order)
    try:
        if version.has_work():
            relay.printed(f"going on in its working folder on {worker.address}", False)
        runner.run(job, version, {}, relay, stop)
        if version.has_work():
            relay.printed(f"its working folder is {version.work} on {worker.address}", False)
    finally:
        is_done.set()
        relay.tell("end")
    result = Path(version.result).read_bytes()
    Path(version.result).unlink()
    if not version.has_work():
        store.discard(version)
    return Reply(
        worker.address,
        summary=version.summary,
        reads=version.reads,
        result=result,
        written=set(runner.verifier.outputs.written),
        presumed=set(runner.verifier.outputs.presumed),
    )
