"""The build's side of its worker processes."""

import json
import os
import re
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import NamedTuple

from generator.jobs import machine
from generator.jobs.job import Job
from generator.jobs.messages import SIGNAL, Listener, Outcome, Request, python_command
from generator.jobs.scratch import Scratch

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8",
    "MPLBACKEND": "agg",
    "MKL_DYNAMIC": "false",
}
_THREAD_VARIABLES = (
    *(f"{library}_NUM_THREADS" for library in ("OMP", "MKL", "OPENBLAS", "NUMBA")),
    "VECLIB_MAXIMUM_THREADS",
)
# A whole signal; or text, up to the end of its line or to the start of a signal.
_OUTPUT = re.compile(
    rb"%s(?P<signal>[^\n]*)\n|(?P<text>[^\r\n]*?)(?P<end>\r?\n|\r(?=[^\n])|(?=%s))"
    % (SIGNAL, SIGNAL)
)


class WorkerKind(NamedTuple):
    """A job gets only a worker made for jobs like it, so nothing depends on which came before."""

    preload: tuple[str, ...]
    threads: int
    gpu: str
    isolates: bool  # each job in a process of its own, as the author's code needs

    def environment(self) -> dict[str, str]:
        variables = os.environ | _ENVIRONMENT | dict.fromkeys(_THREAD_VARIABLES, str(self.threads))
        # Dask's nanny sets the allocator to give memory back at once, which triples training time.
        variables.pop("MALLOC_TRIM_THRESHOLD_", None)
        if self.gpu:
            variables["CUDA_VISIBLE_DEVICES"] = self.gpu
        return variables


class Worker:
    def __init__(self, kind: WorkerKind) -> None:
        self.kind, self.scratch = kind, Scratch()
        call = f"main({self.scratch.folder!r}, {kind.preload!r}, {kind.isolates})"
        self.process = subprocess.Popen(
            python_command("generator.jobs.worker", call),
            env=kind.environment(),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C is for the build alone, which then closes the pipe
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    @property
    def is_reusable(self) -> bool:
        """One that has used a GPU itself would hold on to its memory."""
        holds_gpu = self.kind.gpu and not self.kind.isolates
        is_alive = not self.input.closed and self.process.poll() is None
        return is_alive and not holds_gpu and self.scratch.is_clean

    def run(self, listener: Listener) -> int:
        """Does the request in its scratch folder. Gives the exit status of the job's process."""
        with suppress(OSError, ValueError):  # it has died or been stopped, as its output will tell
            self.input.write(b"\n")
        pending = b""
        while chunk := self.output.read(2**16):
            pending, position = pending + chunk, 0
            while (found := _OUTPUT.match(pending, position)) and found.end() > position:
                position = found.end()
                if found["text"]:
                    listener.printed(found["text"].decode(errors="replace"), found["end"] == b"\r")
                elif found["signal"]:
                    kind, *content = json.loads(found["signal"])
                    if kind == "end":
                        return content[0]
                    listener.progress(*content)
            pending = pending[position:]
        if pending.strip():
            listener.printed(pending.decode(errors="replace").rstrip(), False)
        self.stop()
        return self.process.wait()

    def stop(self) -> None:
        self.input.close()

    def close(self) -> None:
        self.stop()
        self.process.wait()
        self.output.close()
        self.scratch.remove()


class Stop:
    """Ends a job from another thread, or before it has begun."""

    def __init__(self) -> None:
        self.is_set = False
        self._worker: Worker | None = None
        self._lock = threading.Lock()

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            if self._worker:
                self._worker.stop()

    @contextmanager
    def watching(self, worker: Worker) -> Iterator[None]:
        self._worker = worker
        if self.is_set:
            self.set()
        try:
            yield
        finally:
            with self._lock:
                self._worker = None


class Pool:
    """Starts a worker when none that fits is idle. Several threads may call `run` at once."""

    def __init__(self, most_idle: int, debug: bool = False) -> None:
        self.most_idle, self.debug = most_idle, debug
        self._idle: list[Worker] = []  # the longest idle first
        self._lock = threading.Lock()
        self._free_gpus: SimpleQueue[str] | None = None

    def run(
        self, job: Job, prepare: Callable[[], Request], listener: Listener, stop: Stop
    ) -> Outcome:
        """A new worker does its imports while the request is prepared."""
        with self._gpu(job) as gpu:
            kind = WorkerKind(job.preload, job.threads, gpu, isolates=bool(job.inventory))
            if self.debug:
                return _run_on_terminal(kind, prepare())
            with self._worker(kind) as worker:
                worker.scratch.put(prepare())
                with stop.watching(worker):
                    status = worker.run(listener)
                return worker.scratch.take_outcome(status)

    @contextmanager
    def _gpu(self, job: Job) -> Iterator[str]:
        if not job.uses_gpu:
            yield ""
            return
        with self._lock:
            if not self._free_gpus:
                self._free_gpus = SimpleQueue()
                for gpu in machine.gpus():
                    self._free_gpus.put(gpu)
        gpu = self._free_gpus.get()
        try:
            yield gpu
        finally:
            self._free_gpus.put(gpu)

    @contextmanager
    def _worker(self, kind: WorkerKind) -> Iterator[Worker]:
        worker = self._take_idle(kind) or Worker(kind)
        try:
            yield worker
        except BaseException:
            worker.stop()
            raise
        finally:
            self._give_back(worker)

    def _take_idle(self, kind: WorkerKind) -> Worker | None:
        with self._lock:
            for worker in self._idle:
                if worker.kind == kind and worker.is_reusable:
                    self._idle.remove(worker)
                    return worker
        return None

    def _give_back(self, worker: Worker) -> None:
        if worker.is_reusable:
            with self._lock:
                self._idle.append(worker)
                if len(self._idle) <= self.most_idle:
                    return
                worker = self._idle.pop(0)
        worker.close()

    def close(self) -> None:
        for worker in self._idle:
            worker.stop()
        while self._idle:
            self._idle.pop().close()


def _run_on_terminal(kind: WorkerKind, request: Request) -> Outcome:
    scratch = Scratch()
    try:
        scratch.put(request)
        call = f"execute_and_exit({scratch.folder!r}, None)"
        command = python_command("generator.jobs.execute", call)
        return scratch.take_outcome(subprocess.call(command, env=kind.environment()))
    finally:
        scratch.remove()
