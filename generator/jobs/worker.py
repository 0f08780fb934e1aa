"""Does each job that it is sent, and ends, with all its children, when its input closes.

The author's code runs only in a child, so the worker always hears that, whatever the job does.
"""

import atexit
import gc
import importlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from generator.jobs.execute import execute, execute_and_exit
from generator.jobs.messages import python_command, send

# Elsewhere the system's own libraries do not survive a fork.
FORKS = sys.platform == "linux"


def main(scratch: str, preload: tuple[str, ...], isolates: bool) -> None:
    worker = _Worker(scratch)
    threading.Thread(target=worker.listen, daemon=True).start()
    if not isolates:
        _import(*preload)
    elif FORKS:
        _import("numpy.random", "generator.jobs.sandbox", "generator.runs.packing", *preload)
    worker.work(isolates)


def _import(*modules: str) -> None:
    gc.disable()  # imports make many objects and no garbage: a tenth of torch's time
    for module in modules:
        with suppress(Exception):  # the job will meet it too, and say so
            importlib.import_module(module)
    gc.freeze()
    gc.enable()


class _Worker:
    def __init__(self, scratch: str) -> None:
        # Authors print, read and redirect as they like, so the pipes move out of their way.
        self.requests, self.channel = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.scratch, self.asked = scratch, threading.Semaphore(0)
        self.child = 0  # the present job's process, which leads a group

    def work(self, isolates: bool) -> None:
        while True:
            self.asked.acquire()
            status = 0
            if isolates:
                status = self._fork() if FORKS else self._spawn()
                self._kill_group()
            else:
                execute(self.scratch, self.channel)
            send(self.channel, "end", status)

    def _fork(self) -> int:
        self.child = child = os.fork()
        if not child:
            os.setpgid(0, 0)
            atexit._clear()
            execute_and_exit(self.scratch, self.channel)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def _spawn(self) -> int:
        call = f"execute_and_exit({self.scratch!r}, os.dup(1))"
        command = python_command("generator.jobs.execute", call)
        child = subprocess.Popen(command, process_group=None if os.name == "nt" else 0)
        self.child = child.pid
        return child.wait()

    def _kill_group(self) -> None:
        child, self.child = self.child, 0
        if child and hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)

    def listen(self) -> None:
        while os.read(self.requests, 1):
            self.asked.release()
        self._exit()

    def _exit(self) -> None:
        import psutil

        descendants = psutil.Process().children(recursive=True)
        self._kill_group()
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):  # a process that a job cut loose may hold the pipe open
            send(self.channel, "end", -signal.SIGTERM)
        os._exit(0)
