"""What a name stands for, once its jobs are done: an analysis, or all of a run."""

import mmap
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from generator.cache import digest
from generator.faults import Fault, Place, unknown
from generator.project.runs import METRICS, Run

if TYPE_CHECKING:
    from generator.record import Record

MAX_PUBLISHED_BYTES = 50_000_000
MAPPED_BYTES = 2**18


@dataclass(frozen=True)
class Made:
    """The result of one job."""

    file: str
    digest: str
    sizes: dict[str, int]
    libraries: list[str]
    seconds: float = 0
    warnings: tuple[str, ...] = ()
    is_kept: bool = False
    is_vouched: bool = False  # kept, although something has changed since
    is_resumed: bool = False  # in an outdated working folder

    def load(self) -> Any:
        from generator.record import unpack

        with open(self.file, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size < MAPPED_BYTES:
                return unpack(bytearray(file.read()))
            _allow_many_files()
            return unpack(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))


@cache
def _allow_many_files() -> None:
    """Each mapped file stays open, and a grid has thousands."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (10_240, 2**17):  # macOS may refuse the second
            if 0 <= soft < wanted:
                allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


@dataclass(frozen=True)
class Result:
    run: Run | None
    made: tuple[Made, ...]  # each seed of the first cell, then of the next

    @cached_property
    def key(self) -> str:
        """Of all that `load` gives."""
        run = self.run and (self.run.function, self.run.settings, self.run.grid, self.run.seeds)
        return digest(run, [made.digest for made in self.made])

    @cached_property
    def keys(self) -> dict[str, None]:
        return dict.fromkeys(key for made in self.made for key in made.sizes)

    @property
    def libraries(self) -> list[str]:
        return sorted({library for made in self.made for library in made.libraries})

    @property
    def is_resumed(self) -> bool:
        return any(made.is_resumed for made in self.made)

    def load(self) -> "Record":
        from generator.record import Grid, Record

        if not (run := self.run):
            return self.made[0].load()
        named = {"function": run.function} if run.function else {}
        made, cells = iter(self.made), []
        for settings in run.cells():
            given = named | run.shown(settings)
            seeds = [Record(given | {"seed": seed} | next(made).load()) for seed in run.seeds]
            cells.append(Record({"seeds": seeds} | seeds[0]))
        if not run.grid:
            return cells[0]
        return Grid(named | run.shown(run.settings) | {"grid": Record(run.grid), "cells": cells})

    @cached_property
    def published_keys(self) -> list[str]:
        """Of the results, not of the settings."""
        run = self.run
        if not run or run.publish is True:
            return list(self.keys)
        if run.publish is False:
            return []
        chosen = {*run.publish}
        if not run.function:
            chosen.update(METRICS if run.grid else (*METRICS, "network", "held_out"))
        return [key for key in self.keys if key in chosen]

    def published(self, without: Collection[str] = ()) -> "Record":
        """All that may leave the author's machine."""
        from generator.record import Grid, Published

        if not (run := self.run):
            return self.load()
        keys = {*self.published_keys, "seed"} - {*without}
        # A result may have a key of the same name as a setting, and it hides that.
        keys |= {*run.published_settings, *run.published_grid} - {*self.keys}

        def part(record: "Record") -> Published:
            return Published((key, record[key]) for key in record if str(key) in keys)

        whole = self.load()
        if not run.publishes_all_seeds:
            return part(whole)
        cells = []
        for cell in whole["cells"] if run.grid else [whole]:
            seeds = [part(seed) for seed in cell["seeds"]]
            cells.append(Published(seeds[0] | {"seeds": seeds}))
        if not run.grid:
            return cells[0]
        axes = {name: run.published_grid.get(name, [None] * len(v)) for name, v in run.grid.items()}
        return Grid(run.published_settings | {"grid": Published(axes), "cells": cells})

    def withholds(self, key: str) -> bool:
        """Whether a widget that asks for this key would be refused."""
        if not (run := self.run):
            return False
        if key in self.keys:
            return key not in self.published_keys
        return key in run.shown(run.settings) and key not in run.published_settings

    def faults(self, name: str, place: Place) -> Iterator[Fault]:
        """What stands in the way of publishing it."""
        run = self.run
        if run and not isinstance(run.publish, bool):
            known = {*self.keys, *run.settings, *run.grid, "seed", "seeds"}
            for key in run.publish:
                if key not in known:
                    yield Fault(place, f"publish: {unknown('key or setting', key, known)}")
        sizes = self._published_sizes()
        if (total := sum(sizes.values())) > MAX_PUBLISHED_BYTES:
            largest = max(sizes, key=lambda key: sizes[key])
            if run:
                cure = "take it out of publish, and pick what readers need in an analysis"
            else:
                cure = "return only what readers need"
            yield Fault(
                place,
                f"{name} would publish {total / 1e6:,.0f} MB, over the limit of 50; "
                f'"{largest}" alone is {sizes[largest] / 1e6:,.0f} MB; {cure}',
            )

    def _published_sizes(self) -> dict[str, int]:
        run, keys = self.run, self.published_keys
        if run and run.publishes_all_seeds:
            return {key: sum(made.sizes.get(key, 0) for made in self.made) for key in keys}
        if run and not run.function:  # the weights format has its own limit
            keys = [key for key in keys if key != "network"]
        return {key: self.made[0].sizes.get(key, 0) for key in keys}
