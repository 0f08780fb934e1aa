"""The files that a job is handed: its article's folder, and the inputs that lie near it.

Each is known by its name: its path from the article's folder, with "/" on every system.
"""

import os
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from generator.cache import digest
from generator.reads.disk import listing

LINKED_BYTES = 2**20  # a larger input is handed over as a link, and a smaller one as a copy
UNDECLARED = "undeclared"


class Entry(NamedTuple):
    kind: Literal["file", "folder", "tree"]  # a tree is a folder of very many files, as one link
    source: str = ""
    is_input: bool = False
    digest: str = ""
    size: int = 0
    code: str = ""  # the hash of its Python
    is_executable: bool = False
    is_plain: bool = True  # with no line ends to mend
    stamp: str = ""  # of a linked source, which may change under the job

    @property
    def is_linked(self) -> bool:
        return bool(self.stamp)

    @property
    def links_to_source(self) -> bool:
        return self.is_linked and self.is_plain

    @property
    def stored_as(self) -> str:
        """The name of its original in the cache."""
        return f"{self.digest}.x" if self.is_executable else self.digest


@dataclass(frozen=True, eq=False)
class Inventory:
    root: str
    folder: str  # the article's
    inputs: tuple[str, ...]  # by name
    elsewhere: tuple[str, ...]  # the inputs that are read where they lie, by absolute path
    entries: dict[str, Entry]  # by name

    @cached_property
    def depth(self) -> int:
        """How many folders above the project's its inputs reach."""
        steps_up = max((name.split("/").count("..") for name in self.inputs), default=0)
        return max(steps_up - 2, 0)

    @cached_property
    def home(self) -> str:
        """Where the article's folder lies in a working folder: deep enough for every input."""
        return "_/" * self.depth + f"content/{os.path.basename(self.folder)}"

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The names in each folder."""
        children: dict[str, list[str]] = {
            name: [] for name, entry in self.entries.items() if entry.kind == "folder"
        }
        for name in self.entries:
            if not is_ancestor(name):
                children[parent_of(name)].append(name)
        return children

    @cached_property
    def tops(self) -> list[str]:
        """What lies directly in the article's folder, or in one above it."""
        ancestors = filter(is_ancestor, self.children)
        return [name for folder in ancestors for name in self.children[folder]]

    @cached_property
    def identities(self) -> dict[str, str]:
        """Equal for two files or folders if a copy of one can stand in for the other."""
        identities: dict[str, str] = {}
        names = [name for name in self.entries if not is_ancestor(name)]
        for name in sorted(names, key=len, reverse=True):  # a folder after what it holds
            entry = self.entries[name]
            if entry.kind == "folder":
                held = [(posixpath.basename(n), identities[n]) for n in self.children[name]]
                identities[name] = digest(held)
            else:
                identities[name] = digest(entry) if entry.is_linked else entry.stored_as
        return identities

    def holder(self, name: str) -> str:
        """The tree that a name lies in, or else the name."""
        parent = name
        while parent and parent not in self.entries:
            parent = parent.rpartition("/")[0]
        return parent if parent and self.entries[parent].kind == "tree" else name

    def value(self, kind: str, name: str) -> str:
        """What a read of this kind finds under this name."""
        entry = self.entries.get(self.holder(name))
        if not entry:
            is_beside = name.startswith("..") and not is_within(name, self.inputs)
            return UNDECLARED if is_beside and os.path.exists(f"{self.folder}/{name}") else ""
        if entry.kind == "tree":
            return entry.digest
        if kind.startswith("list"):
            held = self.children.get(name, ())
            found = [(posixpath.basename(n), self.entries[n].kind != "file") for n in held]
            return listing(kind, found)
        if kind == "exists" or entry.kind == "folder":
            return entry.kind
        return entry.code if kind == "code" and entry.code else entry.digest


def parent_of(name: str) -> str:
    return name.rpartition("/")[0] or "."


def is_ancestor(name: str) -> bool:
    """Whether it is the article's folder, or one above that."""
    return name.rpartition("/")[2] in (".", "..")


def is_within(name: str, folders: Iterable[str]) -> bool:
    """The article's folder lies within "..", and ".." within "../.."."""

    def holds(folder: str) -> bool:
        if is_ancestor(folder):
            return name.split("/").count("..") <= folder.split("/").count("..")
        return f"{name}/".startswith(f"{folder}/")

    return any(map(holds, folders))


def is_read_only(name: str, inputs: Iterable[str]) -> bool:
    """An input that takes in the article's whole folder leaves that folder open for writing."""
    if not name.startswith(".."):
        inputs = [folder for folder in inputs if not is_ancestor(folder)]
    return is_within(name, inputs)
