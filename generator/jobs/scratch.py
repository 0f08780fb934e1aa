"""A worker's temporary folder: for a request, its outcome, and the job's own temporary files."""

import os
import pickle
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

from generator.faults import Fault
from generator.jobs.messages import Outcome, Request


class Scratch:
    """It is emptied between jobs, which is far quicker than making a new one."""

    def __init__(self) -> None:
        # Not in the cache: the path of a socket in it must be short.
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix="generator-"))
        self.is_clean = True

    def put(self, request: Request) -> None:
        self.is_clean = False
        Path(self.folder, "request").write_bytes(pickle.dumps(request))

    def take_outcome(self, status: int) -> Outcome:
        """`status` is how the job's process ended."""
        try:
            return pickle.loads(Path(self.folder, "outcome").read_bytes())
        except FileNotFoundError:
            return _death(status)
        finally:
            self._empty()

    def _empty(self) -> None:
        with suppress(OSError):  # then it serves no other job
            for path in Path(self.folder).iterdir():
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
            self.is_clean = True

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _death(status: int) -> Outcome:
    cause = str(signal.strsignal(-status)).lower() if status < 0 else f"exit status {status}"
    message = f"its worker process died ({cause}); if memory ran out, lower --jobs"
    return Outcome([Fault(None, message)])
