"""`kept/SLUG/RUN/`: a finished run that the author commits, and that any machine uses as it is.

`run.json` says what made it. Unpublished settings, and the names of data files, stand there only
as hashes.
"""

import json
import math
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from generator.cache import digest, write_aside
from generator.faults import BuildError, Place, error
from generator.hashes import Hashes
from generator.project.runs import Run
from generator.reads.journal import Read
from generator.runs.results import Made
from generator.training.recipe import Recipe

FORMAT = 1


@dataclass(frozen=True)
class KeptResult:
    digest: str
    sizes: dict[str, int]
    seconds: float


@dataclass(frozen=True)
class MadeWith:
    """The published settings that the run had when it was trained."""

    settings: dict[str, Any]
    grid: dict[str, list[Any]]
    seeds: tuple[int, ...]

    @classmethod
    def of(cls, run: Run) -> "MadeWith":
        return cls(_as_json(run.published_settings), _as_json(run.published_grid), run.seeds)

    def restore(self, run: Run) -> Run:
        """A setting that has been added or renamed since stays as it is."""
        settings = {name: self.settings.get(name, value) for name, value in run.settings.items()}
        grid = self.grid if self.grid.keys() == run.grid.keys() else run.grid
        return replace(run, settings=settings, grid=grid, seeds=self.seeds)


def _as_json(settings: dict[str, Any]) -> dict[str, Any]:
    """Those that come back from it as they were, unlike a date or infinity."""
    back = msgspec.json.decode(msgspec.json.encode(settings))
    return {name: value for name, value in settings.items() if back[name] == value}


@dataclass(frozen=True)
class Kept:
    format: int
    settings: dict[str, str]
    shape: list[int]  # the grid's axes, and the number of seeds
    reads: list[Read]
    libraries: list[str]
    vouched: bool
    results: list[KeptResult]  # in the files 0.result, 1.result, …
    made_with: MadeWith | None = None
    resumed: bool = False


class _AnyFormat(msgspec.Struct):
    format: int


def hidden(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True, default=str).encode())[:16]


def shape_of(run: Run) -> list[int]:
    return [*map(len, run.grid.values()), len(run.seeds)]


def settings_of(run: Run, code: str) -> dict[str, str]:
    """Without the built-in trainer's defaults, so that a later generator may have more of them."""
    defaults: dict[str, Any] = {} if run.function else vars(Recipe("")) | {"checkpoints": []}
    given = {k: v for k, v in run.settings.items() if k not in defaults or v != defaults[k]}
    given |= {"function": run.function, "seeds": run.seeds, "inputs": sorted(run.inputs)}
    given |= {"grid": list(run.grid.items()), "its code": code}
    return {name: hidden(value) for name, value in given.items()}


class KeptFolder:
    def __init__(self, root: Path, name: str) -> None:
        self.path, self.place = root / "kept" / name, Place(f"kept/{name}/run.json")

    def read(self) -> Kept:
        try:
            data = (self.path / "run.json").read_bytes()
            if msgspec.json.decode(data, type=_AnyFormat).format > FORMAT:
                raise error(self.place, "a later generator kept this run; upgrade to open it")
            kept = msgspec.json.decode(data, type=Kept)
        except (OSError, msgspec.DecodeError) as failure:
            raise self._damaged(getattr(failure, "strerror", failure)) from None
        if len(kept.results) != math.prod(kept.shape):
            raise self._damaged("its list of results is wrong")
        return kept

    def results(self, kept: Kept, hashes: Hashes) -> list[Made]:
        made = []
        for number, result in enumerate(kept.results):
            file = os.path.join(self.path, f"{number}.result")
            if not os.path.isfile(file):
                raise self._damaged(f"{number}.result is missing")
            if hashes.of(file).digest != result.digest:
                raise self._damaged(f"{number}.result is not the file that was kept")
            facts = result.digest, result.sizes, kept.libraries, result.seconds
            made.append(
                Made(file, *facts, is_kept=True, is_vouched=kept.vouched, is_resumed=kept.resumed)
            )
        return made

    def _damaged(self, reason: object) -> BuildError:
        cure = "restore the folder from version control, or delete it to train the run again"
        return error(self.place, f"this kept run is damaged ({reason}); {cure}")

    def create(self, kept: Kept, results: Iterable[str]) -> None:
        """From the files of its results. The folder appears only whole."""
        partial = self.path.with_name(f".{self.path.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        try:
            write_aside(partial / ".gitattributes", [b"* -text\n"])  # or git may alter line ends
            for number, file in enumerate(results):
                shutil.copyfile(file, partial / f"{number}.result")
            _write_record(partial, kept)
            partial.rename(self.path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def update(self, kept: Kept) -> None:
        _write_record(self.path, kept)


def _write_record(folder: Path, kept: Kept) -> None:
    write_aside(folder / "run.json", [msgspec.json.format(msgspec.json.encode(kept)), b"\n"])
