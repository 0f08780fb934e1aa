"""Does one job, in the process that its worker gave it."""

import atexit
import gc
import importlib
import inspect
import io
import os
import pickle
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from generator.cache import write_aside
from generator.faults import BuildError, Fault, explain
from generator.jobs.messages import Outcome, Request, send

SECONDS_TO_FINISH = 30  # for what libraries do at exit, such as uploading a log


class Progress:
    """`progress(step, total, loss=0.3)`. It can be called at every step of a tight loop."""

    def __init__(self, channel: int | None) -> None:
        self.channel, self.due = channel, 0.0

    def __call__(self, step: Any, total: Any = None, **measures: Any) -> None:
        if self.channel is not None and (now := time.monotonic()) > self.due:
            self.due = now + 0.2
            shown = [f"{name} {_brief(value)}" for name, value in measures.items()][:20]
            send(self.channel, "progress", float(step), float(total or 0), shown)

    def __reduce__(self) -> tuple[Any, ...]:
        return Progress, (None,)  # another process has no such channel


def _brief(value: Any) -> str:
    with suppress(TypeError, ValueError, RuntimeError):
        value = value.item() if hasattr(value, "item") else value
        return f"{value:.4g}" if isinstance(value, float) else str(value)[:40]
    return "…"


def execute(scratch: str, channel: int | None) -> None:
    request: Request = pickle.loads(Path(scratch, "request").read_bytes())
    os.environ["TMPDIR"] = tempfile.tempdir = scratch
    if not request.debug:
        sys.breakpointhook = _no_debugger
    try:
        outcome = _store(request, _call(request, channel))
    except Exception as failure:
        faults = failure.faults if isinstance(failure, BuildError) else None
        outcome = Outcome(faults or [Fault(None, explain(failure))])
        if request.debug:
            import pdb

            print(outcome.faults[0].message, file=sys.stderr)
            pdb.post_mortem((failure.__cause__ or failure).__traceback__)
    write_aside(Path(scratch, "outcome"), [pickle.dumps(outcome)])


def _no_debugger(*_: object, **__: object) -> None:
    raise RuntimeError("a breakpoint needs the terminal; build with --pdb")


def _call(request: Request, channel: int | None) -> Any:
    module, _, name = request.task.partition(":")
    task = getattr(importlib.import_module(module), name)
    offered = {
        "bounds": request.bounds,
        "folder": request.folder,
        "needs": request.needs,
        "results": lambda: {name: result.load() for name, result in request.needs.items()},
        "progress": Progress(channel),
    }
    wanted = inspect.signature(task).parameters
    return task(**request.arguments, **{key: offered[key] for key in offered if key in wanted})


def _store(request: Request, result: Any) -> Outcome:
    from generator.runs.packing import Packed

    warnings = []
    if not isinstance(result, Mapping):
        warnings.append(f'it returned {type(result).__name__}, not a dict; read that as "value"')
        result = {"value": result}
    packed = Packed(result, request.folder)
    if packed.left_out and not request.is_run:
        advice = "return numbers, strings, arrays, and lists or dicts of them"
        raise TypeError(f"{packed.left_out[0]}; {advice}")
    write_aside(Path(request.result), packed.chunks())
    warnings += [f"{reason}, so it was left out" for reason in packed.left_out[:10]]
    return Outcome([], packed.sizes, warnings)


def execute_and_exit(scratch: str, channel: int | None) -> None:
    """Python's own way out takes long with torch loaded, and waits for every thread."""
    status = 1
    try:
        execute(scratch, channel)
        status = 0
        _finish_writing()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)


def _finish_writing() -> None:
    """As Python would at exit, for the files that the job left open."""
    threading.Timer(SECONDS_TO_FINISH, os._exit, [0]).start()
    atexit._run_exitfuncs()
    for thing in gc.get_objects():
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                thing.flush()
