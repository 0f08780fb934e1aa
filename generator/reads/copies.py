"""Hands an inventory over to a working folder, and takes it back after the job.

What a job leaves as it was becomes a spare for the next one. Renaming a spare into place costs
nothing, whether it is a large file or a folder of thousands.
"""

import os
import posixpath
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from generator.hashes import Hashes
from generator.reads.access import forget_access, is_ours
from generator.reads.disk import CLUTTER
from generator.reads.inventory import Entry, Inventory, parent_of
from generator.reads.originals import Originals


class Copies:
    """Several threads may use it at once."""

    def __init__(self, hashes: Hashes) -> None:
        self.originals = Originals(hashes)
        self.shelf = str(hashes.cache.folder / "scratch" / os.urandom(12).hex())
        self._spares: dict[str, list[str]] = {}  # their paths on the shelf, by identity

    def hand_over(self, folder: str, inventory: Inventory) -> None:
        """What an earlier attempt wrote stays."""
        os.makedirs(self.shelf, exist_ok=True)
        for name in inventory.tops:
            self._put(folder, inventory, name)
        for name, entry in inventory.entries.items():
            if is_ours(f"{folder}/{name}", entry):
                forget_access(f"{folder}/{name}")

    def _put(self, folder: str, inventory: Inventory, name: str) -> None:
        at, entry = f"{folder}/{name}", inventory.entries[name]
        if not os.path.lexists(at):
            with suppress(LookupError, OSError):
                os.rename(self._spares[inventory.identities[name]].pop(), at)
                return
            self._make(at, entry)
        for child in inventory.children.get(name, ()):
            self._put(folder, inventory, child)

    def _make(self, at: str, entry: Entry) -> None:
        if entry.kind == "folder":
            os.mkdir(at)
        elif entry.is_linked:
            _link(self.originals.path(entry), at)
            if is_ours(at, entry):
                os.utime(at, (0, _mark(entry)), follow_symlinks=False)
        else:  # aside, or after a kill half of it could pass for the job's own file
            copy = shutil.copy(self.originals.path(entry), self._free_place())
            os.utime(copy, (0, _mark(entry)))
            os.replace(copy, at)

    def take_back(self, folder: str, inventory: Inventory) -> list[str]:
        """Leave only what the job wrote. Gives the inputs that it wrote to, unseen by the hooks."""
        os.makedirs(self.shelf, exist_ok=True)
        touched = list(_touched(folder, inventory))
        with_parents = set()
        for name in touched:
            while name not in with_parents:
                with_parents.add(name)
                name = parent_of(name)
        for name in inventory.tops:
            self._take(folder, inventory, name, with_parents)
        return [name for name in touched if _is_input(folder, inventory, name)]

    def _take(self, folder: str, inventory: Inventory, name: str, touched: set[str]) -> None:
        at, entry = f"{folder}/{name}", inventory.entries[name]
        if name not in touched:
            with suppress(OSError):  # Windows moves nothing that is still open
                os.rename(at, spare := self._free_place())
                self._spares.setdefault(inventory.identities[name], []).append(spare)
                return
        for child in inventory.children.get(name, ()):
            self._take(folder, inventory, child, touched)
        with suppress(OSError):  # it is gone, or holds the job's own files
            if entry.kind == "folder":
                os.rmdir(at)
            elif entry.is_linked:
                _unlink(at)

    def _free_place(self) -> str:
        return os.path.join(self.shelf, os.urandom(8).hex())

    def close(self) -> None:
        shutil.rmtree(self.shelf, ignore_errors=True)


def _mark(entry: Entry) -> int:
    """The time of last change that a copy gets. While it has that, the job has left it alone."""
    return 10**9 + 2 * int(entry.digest[:6], 16)


def _touched(folder: str, inventory: Inventory) -> Iterator[str]:
    """The names that are not as they were handed over, and those that are new."""
    for name, entry in inventory.entries.items():
        at = f"{folder}/{name}"
        try:
            if entry.kind == "folder" and not os.path.islink(at):
                held = {posixpath.basename(child) for child in inventory.children[name]}
                new = sorted(set(os.listdir(at)) - held)
                yield from (f"{name}/{each}".removeprefix("./") for each in new)
            elif entry.kind == "folder" or os.lstat(at).st_mtime != _mark(entry):
                yield name
        except OSError:
            yield name


def _is_input(folder: str, inventory: Inventory, name: str) -> bool:
    """Whether a touched name is an input's copy, or is new in an input folder."""
    if entry := inventory.entries.get(name):
        return entry.is_input and entry.kind == "file" and not entry.is_linked
    if not inventory.entries[parent_of(name)].is_input:
        return False
    leads_to_folder = Path(folder).is_relative_to(os.path.normpath(f"{folder}/{name}"))
    return not leads_to_folder and not CLUTTER.fullmatch(posixpath.basename(name))


def _link(source: str, at: str) -> None:
    """Windows lets few users make symbolic links, and a hard one cannot lead to another disk."""
    with suppress(OSError):
        os.symlink(source, at, os.path.isdir(source))
        return
    if os.path.isdir(source):
        shutil.copytree(source, at, copy_function=_link)
        return
    try:
        os.link(source, at)
    except OSError:
        shutil.copy2(source, at)


def _unlink(at: str) -> None:
    if os.path.isdir(at) and not os.path.islink(at):
        shutil.rmtree(at)
    else:
        os.unlink(at)
