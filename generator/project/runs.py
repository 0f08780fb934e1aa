"""`runs.toml`."""

import dataclasses
import itertools
import keyword
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta

from generator.algebra.notation import parse_group, parse_word
from generator.faults import Fault, Place, collecting, error
from generator.tables import Toml, convert, must_match
from generator.training.recipe import Recipe

MAX_TRAININGS = 100_000
MEASURES = ("accuracy", "loss", "train_accuracy", "train_loss")
METRICS = (*MEASURES, "test_accuracy", "test_loss", "history")
GRID_KEYS = ("grid", "cells", "at", "array")

Seeds = Annotated[
    tuple[Annotated[int, Meta(ge=0, lt=2**32)], ...], Meta(min_length=1, max_length=10_000)
]


@dataclass(frozen=True)
class Reserved:
    """The settings that are the generator's own. The others are the trainer's."""

    function: str = ""  # none for the built-in trainer
    grid: dict[str, Annotated[list[Any], Meta(min_length=1)]] = field(default_factory=dict)
    seeds: Seeds = (0,)
    inputs: tuple[str, ...] = ()
    threads: Annotated[int, Meta(ge=1, le=1024)] = 1
    publish: bool | tuple[str, ...] = ()


RESERVED = tuple(setting.name for setting in dataclasses.fields(Reserved))


@dataclass(frozen=True, kw_only=True)
class Run(Reserved):
    settings: dict[str, Any]  # those that all cells share
    place: Place

    def cells(self) -> Iterator[dict[str, Any]]:
        """The settings of each. A run with no grid is one cell."""
        for values in itertools.product(*self.grid.values()):
            yield self.settings | dict(zip(self.grid, values, strict=True))

    def shown(self, settings: dict[str, Any]) -> dict[str, Any]:
        """As a record holds them. A network's `checkpoints` there are the weights."""
        return {k: v for k, v in settings.items() if self.function or k != "checkpoints"}

    def _is_listed(self, name: str) -> bool:
        return not isinstance(self.publish, bool) and name in self.publish

    @property
    def publishes_all_seeds(self) -> bool:
        return bool(self.grid) or self._is_listed("seeds")

    def _is_published(self, name: str, values: list[Any]) -> bool:
        is_numeric = all(isinstance(value, int | float) for value in values)
        return not self.function or self._is_listed(name) or is_numeric

    @cached_property
    def published_settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.shown(self.settings).items() if self._is_published(k, [v])}

    @cached_property
    def published_grid(self) -> dict[str, list[Any]]:
        return {k: values for k, values in self.grid.items() if self._is_published(k, values)}


def read_runs(toml: Toml, faults: list[Fault]) -> dict[str, Run | None]:
    """A run at fault is None: its name is still known to the prose."""
    runs: dict[str, Run | None] = {}
    for name, table in toml.load().items():
        runs[name] = None
        with collecting(faults):
            runs[name] = _read_run(toml, name, table)
    return runs


def _read_run(toml: Toml, name: str, table: object) -> Run:
    def place(*keys: str) -> Place:
        return toml.place(name, *keys)

    if not isinstance(table, dict):
        raise error(place(), f'"{name}" is in no run; put a line such as [mine] above it')
    if not name.isidentifier() or keyword.iskeyword(name):
        raise error(place(), f'name the run "{name}" as you would a Python parameter')
    checks: dict[str, Callable[[Any], object]] = {
        "seeds": _distinct,
        "grid": _check_grid,
        "function": must_match(r"[^:]+\.py:\w+", 'write "train.py:fit"'),
        "inputs": must_match(r".+", "give the path of a file or a folder"),
    }
    ours = {key: table.pop(key) for key in RESERVED if key in table}
    if not isinstance(ours.get("grid", {}), dict):
        advice = "write grid = { size = [8, 16] }, or rename this setting and its parameter"
        raise error(place("grid"), f'"grid" is the generator\'s own name; {advice}')
    reserved = convert(Reserved, ours, place, checks)
    grid = reserved.grid
    if twice := [key for key in grid if key in table]:
        raise error(place("grid"), f'"{twice[0]}" is set both in the grid and beside it; keep one')
    if math.prod(map(len, grid.values())) * len(reserved.seeds) > MAX_TRAININGS:
        raise error(place("grid"), "its cells times its seeds are over the limit of 100,000")
    if not reserved.function:
        if idle := sorted(ours.keys() & {"inputs", "threads"}):
            raise error(place(idle[0]), f"{idle[0]} is for a run with a function; remove it")
        table, grid = _read_recipe(table, grid, place)
    inputs = tuple(path.replace("\\", "/") for path in reserved.inputs)
    reserved = dataclasses.replace(reserved, grid=grid, inputs=inputs)
    return Run(**vars(reserved), settings=table, place=place())


def _distinct(values: Any) -> None:
    distinct = {value if isinstance(value, int | float) else repr(value) for value in values}
    if len(distinct) < len(values):
        raise ValueError("a value is listed twice; remove one")


def _check_grid(grid: dict[str, list[Any]]) -> None:
    for name, values in grid.items():
        if name in ("seed", "seeds"):
            advice = "write seeds = […] beside the grid"
            raise ValueError(f"every cell is trained for each seed; {advice}")
        if name in GRID_KEYS or name in RESERVED:
            raise ValueError(f'"{name}" is the generator\'s own name, so it cannot be in a grid')
        _distinct(values)


def _read_recipe(
    table: dict[str, Any], grid: dict[str, list[Any]], place: Callable[..., Place]
) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The built-in trainer's settings, checked and with their defaults."""
    first = table | {key: values[0] for key, values in grid.items()}

    def read(changed: dict[str, Any]) -> dict[str, Any]:
        checks = {"group": parse_group, "word": parse_word}
        recipe = convert(Recipe, first | changed, place, checks, RESERVED)
        return vars(recipe) | {"checkpoints": sorted(set(recipe.checkpoints))}

    settings = read({})
    grid = {key: [read({key: value})[key] for value in values] for key, values in grid.items()}
    epochs = min(grid.get("epochs", [settings["epochs"]]))
    checkpoints = itertools.chain(*grid.get("checkpoints", [settings["checkpoints"]]))
    if any(epoch > epochs for epoch in checkpoints):
        message = f"a checkpoint lies past the last epoch, {epochs}; remove it"
        raise error(place("checkpoints"), message)
    return {key: value for key, value in settings.items() if key not in grid}, grid
