"""Sends runs to a Dask cluster. Workers need share no disk: each gets a file once, by its hash."""

import io
import logging
import os
import tarfile
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from generator.cache import write_aside
from generator.faults import BuildError, error
from generator.installation import source_key
from generator.jobs import remote
from generator.jobs.job import Job
from generator.jobs.messages import Listener
from generator.jobs.pool import Stop
from generator.jobs.runner import Runner
from generator.reads.inventory import Entry
from generator.reads.journal import INSTALLED, Read
from generator.runs.results import Result
from generator.runs.store import Version


class Cluster:
    def __init__(self, address: str, runner: Runner, say: Callable[[str], None]) -> None:
        self.address, self.runner, self.say = address, runner, say
        self.topic = f"generator-{os.urandom(8).hex()}"
        self.listeners: dict[str, tuple[Listener, threading.Event]] = {}
        self.client: Any = None
        self.lock = threading.Lock()
        self.sent: set[tuple[str, str]] = set()  # a worker, and an original that it has

    def connect(self) -> None:
        if self.client and self.client.status == "running":
            return
        try:
            from distributed import Client
        except ImportError:
            message = '--scheduler needs Dask; install the extra: pip install ".[cluster]"'
            raise error(None, message) from None
        logging.disable()  # Dask logs a lost scheduler at length, and nothing else here logs
        try:
            client = Client(self.address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as failure:
            message = f"cannot reach a Dask scheduler at {self.address} ({failure})"
            raise error(None, f"{message}; run `dask scheduler`") from None
        client.subscribe_topic(self.topic, self._hear)
        if not client.nthreads():
            self.say(f"Waiting for a worker; start one: dask worker {self.address}")
        self.client = client

    def _hear(self, event: tuple[float, Any]) -> None:
        _, (token, kind, *content) = event
        if not (found := self.listeners.get(token)):
            return
        listener, ended = found
        match kind:
            case "progress":
                listener.progress(*content)
            case "printed":
                listener.printed(*content)
            case "end":
                ended.set()

    def run(
        self, job: Job, version: Version, needs: dict[str, Result], listener: Listener, stop: Stop
    ) -> None:
        """As `Runner.run`, for a run: it needs no other result."""
        verifier, token = self.runner.verifier.anew(), os.urandom(8).hex()
        wanted = [*job.reads, *(Read("library", name) for name in job.imports)]
        expected = [verifier.repeat(read) for read in wanted]
        order = remote.Order(job, expected, source_key(), self.topic, token)
        reply = self._order(order, listener, stop)
        if not reply.summary:
            raise BuildError(*reply.faults)
        reads = frozenset(verifier.repeat(r) if _may_differ(r) else r for r in reply.reads)
        verifier.outputs.add(reply.written, reply.presumed)
        if difference := next(verifier.changes(reads, job.inventory), ""):
            message = f"the worker {reply.worker} read other things than this machine has"
            raise error(None, f"{message} ({difference}); make them alike, or list it under inputs")
        write_aside(Path(version.result), [reply.result])
        version.summary, version.reads = reply.summary, reads
        version.summary.digest = verifier.hashes.of(version.result).digest
        version.save()

    def _order(self, order: remote.Order, listener: Listener, stop: Stop) -> remote.Reply:
        """Until a worker has all the files, and has done it."""
        ended = threading.Event()
        self.listeners[order.token] = listener, ended
        try:
            reply = self._ask(order, stop, None)
            while reply.lacks:
                self._send(reply.worker, reply.lacks)
                reply = self._ask(order, stop, reply.worker)
            if reply.summary:
                ended.wait(2)  # its last lines come another way than its reply
            return reply
        except (OSError, CancelledError, RuntimeError) as failure:
            is_lost = self.client.status != "running" or isinstance(failure, CancelledError)
            cause = f"the scheduler at {self.address} is gone" if is_lost else failure
            raise error(None, f"the cluster failed: {cause}; finished runs are kept") from None
        finally:
            del self.listeners[order.token]

    def _ask(self, order: remote.Order, stop: Stop, worker: str | None) -> remote.Reply:
        from distributed import KilledWorker

        near = {"workers": [worker], "allow_other_workers": True} if worker else {}
        future = self.client.submit(remote.run, order, pure=False, **near)
        while not stop.is_set and self.client.status != "closed":
            try:
                future.exception(timeout=0.3)  # only waits: a large result takes longer to come
                return future.result()
            except TimeoutError:
                continue
            except KilledWorker:
                raise error(None, "every worker that took it died") from None
        future.cancel()  # the worker sees that, and ends the run
        raise CancelledError

    def _send(self, worker: str, entries: list[Entry]) -> None:
        with self.lock, suppress(OSError, KeyError):  # if it has died, the next one will ask
            for entry in entries:
                if (worker, entry.stored_as) not in self.sent:
                    data = _archive(self.runner.copies.originals.path(entry))
                    self.client.run(remote.receive, entry, data, workers=[worker])
                    self.sent.add((worker, entry.stored_as))

    def close(self) -> None:
        if self.client:
            with suppress(OSError, RuntimeError):
                self.client.close(timeout=5)


def _may_differ(read: Read) -> bool:
    """Where the work is done. The libraries that matter are compared beforehand."""
    return read.kind in INSTALLED or (read.kind == "variable" and read.name == "HOME")


def _archive(path: str) -> bytes:
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", dereference=True) as archive:
        archive.add(path, remote.MEMBER)
    return data.getvalue()
