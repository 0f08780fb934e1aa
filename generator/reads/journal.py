"""The list of what a job read, written as it happens so that it outlasts a kill.

A read is a kind, a name and the value that was found. A file's name is its path from the
article's folder if the job got it from us, and its absolute path otherwise.

| Kind | Value |
| --- | --- |
| file, code | The hash of its bytes; of its Python, without comments and layout |
| exists | "file", "folder" or nothing |
| list, list/PATTERN/… | A folder's names that fit one of the patterns, each after a "/" |
| tree | The hash of all under a declared input |
| named | As file or list, for a path that the job names and may read where we cannot see |
| named/large | The hash of the names, sizes and times under such a folder |
| variable | The hash of an environment variable |
| library, python | The version |
| generator | As code, for one of our own modules |
| module | As code, for a module of the author's on Python's search path, by its name |
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from generator.cache import digest
from generator.hashes import stamp

# Other lines of a journal, which are not reads.
WROTE = "wrote"  # a path outside the working folder
EXCUSED = "excused"  # its access time moved for no read, as a folder's does for an import
IMPORTED = "imported"  # a library that the author's code imports by name

PATHS = ("file", "code", "exists", "list", "tree", "named")
INSTALLED = ("python", "library", "generator")
STAMPED = "@"  # starts a value that stands for a file too large to hash while the job waits
UNSTEADY = "changed meanwhile"  # a value that nothing has


class Read(NamedTuple):
    kind: str
    name: str
    value: str = ""

    @property
    def is_outside(self) -> bool:
        return self.kind.startswith(PATHS) and os.path.isabs(self.name)

    @property
    def is_unsteady(self) -> bool:
        return self.value == UNSTEADY

    @property
    def is_handed(self) -> bool:
        return self.kind.startswith(PATHS) and not os.path.isabs(self.name)


def variable_value(text: str | None) -> str:
    return "" if text is None else digest(text)


def stamped_value(path: str) -> str:
    return f"{STAMPED}{stamp(path)}"


class Journal:
    """A job's processes all add to one, a whole line at a time."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "ab", buffering=0)  # noqa: SIM115  (open until the process ends)

    def add(self, kind: str, name: str, value: str = "") -> None:
        self.file.write(json.dumps([kind, name, value]).encode() + b"\n")


def read_journal(path: Path) -> set[Read]:
    lines = set()
    for line in path.read_text("ascii", "replace").splitlines():
        with suppress(ValueError):  # cut short by a full disk
            lines.add(Read(*json.loads(line)))
    return lines
