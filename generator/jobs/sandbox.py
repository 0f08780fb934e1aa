"""Calls an author's function in its working folder, while all that it reads is recorded."""

import functools
import importlib.util
import inspect
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from generator.faults import BuildError, Fault, Place
from generator.jobs.seeding import seed_all, take_over_entropy, when_imported
from generator.reads.bounds import Bounds
from generator.reads.hooks import Hooks, pass_on
from generator.reads.inventory import is_within
from generator.reads.tracer import ADVICE, Refused

LoadResults = Callable[[], dict[str, Any]]  # anew each time, so that no call spoils the next's


@contextmanager
def authored(
    bounds: Bounds, file: str, function: str, text: str, settings: object = ()
) -> Iterator[Callable[..., Any]]:
    """The function. What it raises becomes a fault at the author's own line.

    `text` stands in for the file, if there is one. The process is of no use for another job.
    """
    path = Path(os.path.normpath(Path(bounds.folder, file)))
    os.chdir(bounds.folder)
    if text:
        path.write_text(text, "utf-8")
    pass_on(bounds, Path(tempfile.gettempdir(), "bounds.json"))
    hooks = Hooks(bounds)
    take_over_entropy(lambda name: hooks.tracer.owners.of(name) == "author")
    when_imported("torch", _announce_saving)
    try:
        with hooks.tracing([settings]):
            seed_all(0)
            sys.path[:0] = dict.fromkeys([str(path.parent), bounds.folder])
            yield getattr(_load(path), function)
    except (Exception, SystemExit, Refused) as failure:
        raise _blame(failure, bounds, hooks) from failure
    finally:
        if text:
            path.unlink(missing_ok=True)


def _announce_saving(torch: ModuleType) -> None:
    """`torch.save` opens its file from C, and is how most runs write."""
    stock = torch.save

    @functools.wraps(stock)
    def save(obj: object, f: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(f, str | os.PathLike):
            sys.audit("open", f, "w", os.O_WRONLY)
        stock(obj, f, *arguments, **options)

    vars(torch)["save"] = save


def _load(path: Path) -> ModuleType:
    """Under its own name where that is free, so that other processes can import it too."""
    name = f"_{path.stem}" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _blame(failure: BaseException, bounds: Bounds, hooks: Hooks) -> BuildError:
    def real(file: str) -> str:
        if name := hooks.tracer.handed(file):
            file = os.path.normpath(Path(bounds.article, name))
        return (
            Path(file).relative_to(bounds.root)
            if Path(file).is_relative_to(bounds.root)
            else Path(file)
        ).as_posix()

    frames = [(f.filename, f.lineno, f.name) for f in traceback.extract_tb(failure.__traceback__)]
    if isinstance(failure, SyntaxError) and failure.filename:
        frames.append((failure.filename, failure.lineno, "<module>"))
    own = [
        (Place(real(file), line or 1), name)
        for file, line, name in frames
        if Path(file).is_absolute() and hooks.tracer.owners.of(file) == "author"
    ]
    message = str(failure)
    if not isinstance(failure, Refused):
        message = f"{type(failure).__name__}: {message}" if own else message
    if isinstance(failure, FileNotFoundError):
        missing = os.fsdecode(failure.filename or "")
        name, path = hooks.tracer.handed(missing), os.path.normpath(Path(bounds.folder, missing))
        absent = [i for i in bounds.inputs if not Path(bounds.folder, i).exists()]
        absent += [i for i in bounds.elsewhere if not Path(i).exists()]
        if absent and (not missing or is_within(name, absent) or path.startswith(tuple(absent))):
            message += "; a kept run's inputs may be missing, so return what is needed from the run"
        elif name:
            message += f"; {ADVICE}"
    message = message.replace(f"{bounds.folder}{os.sep}", "")
    return BuildError(Fault(own[-1][0] if own else None, message, callers=tuple(own[-2::-1])))


def train(
    call: dict[str, str],
    bounds: Bounds,
    options: dict[str, Any],
    seed: int,
    progress: Callable[..., None],
) -> object:
    """The job of a function run."""
    with authored(bounds, **call, settings=options) as function:
        if "progress" in inspect.signature(function).parameters:
            options = options | {"progress": progress}
        seed_all(seed)
        return function(seed=seed, **options)


def analyse(call: dict[str, str], bounds: Bounds, results: LoadResults) -> object:
    given = results()
    with authored(bounds, **call) as function:
        seed_all(0)
        result = function(**given)
    if not isinstance(result, Mapping):
        raise TypeError(f"{call['function']} returned {type(result).__name__}; return a dict")
    return result
