"""A lock between processes, which the system drops however its holder ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path, waiting: str = "") -> Iterator[None]:
    """`waiting` is printed if another process holds it."""
    from filelock import FileLock, Timeout  # 20 ms that `status` and `load` need not spend

    # A lock that is only a file would outlast a holder that was killed.
    lock = FileLock(path, fallback_to_soft=False)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        if waiting:
            print(waiting, file=sys.stderr)
        held = lock.acquire()
    with held:
        yield
