"""Finds impossible runs and misspelt keys, as far as the source text tells."""

from collections.abc import Iterator
from pathlib import Path

from generator.faults import Fault, Place, nearest, unknown
from generator.files import relative, walk
from generator.project.code import Definition
from generator.project.links import find_file
from generator.project.model import Article, Project
from generator.project.runs import GRID_KEYS, MEASURES, METRICS, RESERVED, Run

GIVEN = {"seed", "draft", "device", "progress", "threads"}  # parameters that the build fills in
NETWORK_KEYS = {*METRICS, "network", "checkpoints", "held_out"}


def _trainer(project: Project, article: Article, run: Run) -> Definition | None:
    """The author's function, if the run has one and it is there."""
    file, _, name = run.function.partition(":")
    path = find_file(article.folder, file)
    return project.imports.module(path).functions.get(name) if path.is_file() else None


def run_faults(project: Project, article: Article, name: str) -> Iterator[Fault]:
    run = article.runs[name]
    if run.function:
        yield from _function_faults(project, article, run)
    if not project.is_kept(article.slug, name):
        yield from _missing_inputs(article, run)
    if not isinstance(run.publish, bool) and (known := _cell_keys(project, article, run)):
        for key in run.publish:
            if key not in known:
                yield Fault(run.place, f"publish: {unknown('key or setting', key, known)}")


def _missing_inputs(article: Article, run: Run) -> Iterator[Fault]:
    for given in run.inputs:
        if not (path := article.folder / Path(given).expanduser()).exists():
            cure = "put it there, or restore the kept run if there was one"
            if meant := nearest(path.name, [each.name for each in path.parent.glob("*")], 0.7):
                cure = f'did you mean "{meant[0]}"?'
            yield Fault(run.place, f'the input "{given}" is missing, and training needs it; {cure}')


def _function_faults(project: Project, article: Article, run: Run) -> Iterator[Fault]:
    file, _, name = run.function.partition(":")
    if not (path := find_file(article.folder, file)).is_file():
        files = [relative(each, article.folder) for each in walk(article.folder)]
        yield Fault(run.place, unknown("file", file, files))
    elif not (found := _trainer(project, article, run)):
        yield Fault(run.place, unknown("function", name, project.imports.module(path).functions))
    elif "seed" not in found.parameters:
        yield Fault(found.place, f"a run is called with its seed; write def {name}(seed: int)")
    else:
        yield from _setting_faults(run, name, found)


def _setting_faults(run: Run, name: str, function: Definition) -> Iterator[Fault]:
    settings, settable = {*run.settings, *run.grid}, set(function.parameters) - GIVEN
    for key in sorted(settings - settable):
        if key in GIVEN - {"seed"} or (run.grid and key in GRID_KEYS):
            yield Fault(run.place, f'"{key}" is the generator\'s own name; rename the setting')
        elif key == "seed" or "**" not in function.catch_all:
            yield Fault(run.place, unknown("setting", key, {*settable, *RESERVED}))
    for key in sorted(set(function.required) - GIVEN - settings):
        cure = "rename the parameter" if key in RESERVED else f"add {key} = … to this run"
        yield Fault(run.place, f'{name} needs "{key}"; {cure}')


def _cell_keys(project: Project, article: Article, run: Run) -> set[str] | None:
    given = {*run.settings, *run.grid, "seed", "seeds"}
    if not run.function:
        if any(cell["train_fraction"] < 1 for cell in run.cells()):
            return given | NETWORK_KEYS
        return given | {*MEASURES, "history", "network", "checkpoints"}
    found = _trainer(project, article, run)
    return {*given, *found.returns, "function"} if found and found.returns else None


def known_keys(project: Project, article: Article, name: str) -> set[str] | None:
    """Those of a run or an analysis, where they can be told without running it."""
    if not (run := article.runs.get(name)):
        found = article.functions("analysis").get(name)
        return set(found.returns) if found and found.returns else None
    if run.grid:
        return {*run.settings, *GRID_KEYS, "function"}
    return _cell_keys(project, article, run)


def key_fault(place: Place, key: str, known: set[str] | None) -> Iterator[Fault]:
    if not known or key in known or hasattr(dict, key):
        return
    if "cells" in known and not nearest(key, known, 0.85):
        hint = "pick a cell of the grid with .at(…), or all with .array(…)"
        yield Fault(place, unknown("value", key, (), hint))
    else:
        yield Fault(place, unknown("value", key, known))


def misspelt(project: Project, article: Article, function: Definition) -> Iterator[Fault]:
    """Code may ask for a key only when it is there, so only a near miss is a fault."""
    keys = {name: known_keys(project, article, name) for name in article.needs(function)}
    for name, key, line in function.asks:
        known = keys.get(name) or set()
        if key not in known | NETWORK_KEYS and nearest(key, known, 0.85):
            yield from key_fault(function.place._replace(line=line), key, known)
