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
from generator.reads.bounds import ADVICE, Bounds, Refused
from generator.reads.hooks import Hooks, pass_on
from generator.reads.places import Folders
from generator.reads.tracer import Tracer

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
        with hooks.tracing(settings):
            seed_all(0)
            sys.path[:0] = dict.fromkeys([str(path.parent), bounds.folder])
            yield getattr(_load(path), function)
    except (Exception, SystemExit, Refused) as failure:
        raise _blame(failure, hooks.tracer) from failure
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


def _blame(failure: BaseException, tracer: Tracer) -> BuildError:
    """At the innermost of the author's own lines."""
    frames = [(f.filename, f.lineno, f.name) for f in traceback.extract_tb(failure.__traceback__)]
    if isinstance(failure, SyntaxError) and failure.filename:
        frames.append((failure.filename, failure.lineno, "<module>"))
    own = [
        (Place(_source_of(file, tracer), line or 1), name)
        for file, line, name in reversed(frames)
        if Path(file).is_absolute() and tracer.owners.of(file) == "author"
    ]
    message = str(failure)
    if own and not isinstance(failure, Refused):
        message = f"{type(failure).__name__}: {message}"
    if isinstance(failure, FileNotFoundError):
        message += _advice(os.fsdecode(failure.filename or ""), tracer)
    message = message.replace(f"{tracer.bounds.folder}{os.sep}", "")
    return BuildError(Fault(own[0][0] if own else None, message, callers=tuple(own[1:])))


def _source_of(file: str, tracer: Tracer) -> str:
    """The author's own file for a copy, and from the project's folder if it lies there."""
    name, root = tracer.places.handed(file), tracer.bounds.root
    path = Path(os.path.normpath(Path(tracer.bounds.article, name)) if name else file)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _advice(missing: str, tracer: Tracer) -> str:
    """What to add about a file that was not found. Some libraries do not say which it is."""
    bounds, name = tracer.bounds, tracer.places.handed(missing)
    inputs = [os.path.normpath(Path(bounds.folder, i)) for i in bounds.inputs + bounds.elsewhere]
    absent = [path for path in inputs if not Path(path).exists()]
    is_among_them = os.path.normpath(Path(bounds.folder, missing)) in Folders(*absent)
    if absent and (is_among_them or not missing):
        return "; a kept run's inputs may be missing, so return what is needed from the run"
    return f"; {ADVICE}" if name else ""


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
