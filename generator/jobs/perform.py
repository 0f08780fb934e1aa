"""Does one job, in a process that the worker gave it. The request and the outcome are files."""

import atexit
import gc
import importlib
import inspect
import io
import json
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.cache import write_aside
from generator.faults import BuildError, Fault
from generator.reads.bounds import Bounds

if TYPE_CHECKING:  # a run must not come to depend on the modules that this one loads
    from generator.runs.results import Result

SIGNAL = b"\0generator "  # starts a line of the worker's output that is meant for the build


@dataclass(frozen=True)
class Request:
    task: str
    arguments: dict[str, Any]
    needs: dict[str, "Result"]
    bounds: Bounds | None
    folder: str  # to work in
    result: str  # where it goes
    is_run: bool  # so that no value in its result may fail it
    debug: bool = False


@dataclass(frozen=True)
class Outcome:
    faults: list[Fault] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def signal(channel: int, *message: object) -> None:
    os.write(channel, SIGNAL + json.dumps(message).encode() + b"\n")


class Reporter:
    """`progress(step, total, loss=0.3)`. It can be called at every step of a tight loop."""

    def __init__(self, channel: int | None) -> None:
        self.channel, self.due = channel, 0.0

    def __call__(self, step: Any, total: Any = None, **measures: Any) -> None:
        if self.channel is not None and (now := time.monotonic()) > self.due:
            self.due = now + 0.2
            shown = [f"{name} {_brief(value)}" for name, value in measures.items()][:20]
            signal(self.channel, "progress", float(step), float(total or 0), shown)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reporter, (None,)  # another process has no such channel


def _brief(value: Any) -> str:
    with suppress(TypeError, ValueError, RuntimeError):
        value = value.item() if hasattr(value, "item") else value
        return f"{value:.4g}" if isinstance(value, float) else str(value)[:40]
    return "…"


def perform(scratch: str, channel: int | None) -> None:
    request: Request = pickle.loads(Path(scratch, "request").read_bytes())
    os.environ["TMPDIR"] = tempfile.tempdir = scratch
    if not request.debug:
        sys.breakpointhook = _no_debugger
    try:
        outcome = _store(request, _call(request, channel))
    except Exception as failure:
        outcome = Outcome(failure.faults if isinstance(failure, BuildError) else [_fault(failure)])
        if request.debug:
            import pdb

            print(outcome.faults[0].message, file=sys.stderr)
            pdb.post_mortem((failure.__cause__ or failure).__traceback__)
    write_aside(Path(scratch, "outcome"), [pickle.dumps(outcome)])


def _no_debugger(*_: object, **__: object) -> None:
    raise RuntimeError("a breakpoint needs the terminal; build with --pdb")


def _fault(failure: Exception) -> Fault:
    if isinstance(failure, OSError) and failure.filename:
        return Fault(None, f"{failure.filename}: {failure.strerror}")
    return Fault(None, str(failure) or type(failure).__name__)


def _call(request: Request, channel: int | None) -> Any:
    module, _, name = request.task.partition(":")
    task = getattr(importlib.import_module(module), name)
    offered = {
        "bounds": request.bounds,
        "folder": request.folder,
        "needs": request.needs,
        "results": lambda: {name: result.load() for name, result in request.needs.items()},
        "progress": Reporter(channel),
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


def perform_and_exit(scratch: str, channel: int | None) -> None:
    """Python's own way out takes long with torch loaded, and waits for every thread."""
    status = 1
    try:
        perform(scratch, channel)
        status = 0
        _finish_writing()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)


def _finish_writing() -> None:
    import threading

    threading.Timer(30, os._exit, [0]).start()
    atexit._run_exitfuncs()
    for thing in gc.get_objects():
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                thing.flush()
