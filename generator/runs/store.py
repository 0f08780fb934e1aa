"""Each result is a folder of the cache, named by its job's key and by when it was begun.

    summary.json    what it is, what it read, and the hash of its result
    result          a line of JSON, then arrays that are read only when used
    work/           what the job wrote
    journal, inventory.json    only while an attempt is under way, or after it was killed

One key has many versions, since the key holds only what is known before the job runs.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from generator.cache import Cache, write_aside
from generator.reads.journal import Read

RUNS, DERIVED = "runs", "derived"  # the shelves


@dataclass
class Summary:
    name: str  # "slug/run"
    settings: dict[str, str]  # all that the key holds, to say what has changed
    is_draft: bool = False
    seconds: float = 0
    digest: str = ""  # of the result, once there is one
    sizes: dict[str, int] = field(default_factory=dict)  # the bytes under each of its keys
    libraries: list[str] = field(default_factory=list)  # "name version" of those that it imports
    warnings: list[str] = field(default_factory=list)
    resumed: str = ""  # what had changed, if the author had an outdated folder taken up
    failure: str = ""  # of the last attempt
    process: int = 0  # of the build that is working on it

    @property
    def is_live(self) -> bool:
        import psutil

        return bool(self.process) and psutil.pid_exists(self.process)


@dataclass(eq=False)
class Version:
    cache: Path
    name: str  # "shelf/hash-time"
    summary: Summary
    reads: frozenset[Read] = frozenset()  # of all its attempts

    @cached_property
    def folder(self) -> Path:
        return self.cache / self.name

    @property
    def result(self) -> str:
        return os.path.join(self.cache, self.name, "result")

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def journal(self) -> Path:
        return self.folder / "journal"

    def has_work(self) -> bool:
        return any(self.own_files())

    def own_files(self) -> Iterator[Path]:
        """What the job wrote. While an attempt is open, a look would count as its read."""
        if not self.journal.exists():
            for home, _, names in os.walk(self.work):
                yield from (Path(home, name) for name in names)

    def save(self) -> None:
        saved = vars(self.summary) | {"reads": sorted(self.reads)}
        write_aside(self.folder / "summary.json", [msgspec.json.encode(saved)])


class _SavedReads(msgspec.Struct):
    reads: msgspec.Raw


class Store:
    """The seeds and cells of a run mostly read the same, so their versions share one set of it."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._shelves: dict[str, dict[str, list[str]]] = {}
        self._opened: dict[str, Version | None] = {}
        self._reads_by_json: dict[bytes, frozenset[Read]] = {}
        self._reads: dict[frozenset[Read], frozenset[Read]] = {}

    def _shelf(self, shelf: str) -> dict[str, list[str]]:
        """The names of its versions, by key."""
        if shelf not in self._shelves:
            names = self._shelves[shelf] = {}
            with suppress(FileNotFoundError):
                for name in os.listdir(self.cache.folder / shelf):
                    key, dash, _ = f"{shelf}/{name}".partition("-")
                    if dash:
                        names.setdefault(key, []).append(f"{shelf}/{name}")
        return self._shelves[shelf]

    def _read(self, name: str) -> Version | None:
        """One whose summary is damaged is passed over."""
        try:
            with open(os.path.join(self.cache.folder, name, "summary.json"), "rb", 0) as file:
                data = file.readall()
            summary = msgspec.json.decode(data, type=Summary)
            reads = bytes(msgspec.json.decode(data, type=_SavedReads).reads)
            if reads not in self._reads_by_json:
                self._reads_by_json[reads] = msgspec.json.decode(reads, type=frozenset[Read])
        except (OSError, msgspec.DecodeError):
            return None
        return Version(self.cache.folder, name, summary, self._reads_by_json[reads])

    def _open(self, names: list[str]) -> list[Version]:
        """The newest first."""
        for name in names:
            if name not in self._opened:
                self._opened[name] = self._read(name)
        newest = sorted(names, key=lambda name: name.partition("-")[2], reverse=True)
        return [version for name in newest if (version := self._opened[name])]

    def versions(self, key: str) -> list[Version]:
        return self._open(self._shelf(shelf_of(key)).get(key, []))

    def runs(self) -> list[Version]:
        return self._open([name for names in self._shelf(RUNS).values() for name in names])

    def begin(self, key: str, summary: Summary) -> Version:
        name = f"{key}-{time.time_ns() // 1000:x}{os.urandom(1).hex()}"
        version = self._opened[name] = Version(self.cache.folder, name, summary)
        self._shelf(shelf_of(key)).setdefault(key, []).append(name)
        return version

    def use(self, version: Version) -> None:
        self.cache.used.add(version.name)
        version.reads = self._reads.setdefault(version.reads, version.reads)

    def discard(self, version: Version) -> None:
        self._opened[version.name] = None
        shutil.rmtree(version.folder, ignore_errors=True)


def shelf_of(key: str) -> str:
    return key.partition("/")[0]
