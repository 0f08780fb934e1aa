"""What a job's files are copied from. They are taken beforehand, so no save disturbs a job."""

import os
import shutil
from pathlib import Path

from generator.cache import write_aside
from generator.files import chunks, text_chunks
from generator.hashes import Hashes, content
from generator.reads.disk import under
from generator.reads.inventory import Entry, Inventory


class SavedMeanwhile(Exception):
    """A file was saved between our looking at it and our copying it."""


class Originals:
    def __init__(self, hashes: Hashes) -> None:
        self.cache, self.hashes = hashes.cache, hashes

    def path(self, entry: Entry) -> str:
        """A large input with no line ends to mend is its own original."""
        if entry.links_to_source:
            return entry.source
        key = f"originals/{entry.stored_as}"
        self.cache.used.add(key)
        return os.path.join(self.cache.folder, key)

    def has(self, entry: Entry) -> bool:
        path = self.path(entry)
        if not os.path.exists(path):
            return False
        is_copied_file = entry.kind == "file" and not entry.links_to_source
        return not is_copied_file or self.hashes.of(path).digest == entry.digest

    def take(self, inventory: Inventory) -> None:
        for entry in inventory.entries.values():
            if entry.kind == "file" and not self.has(entry):
                _take_file(entry, Path(self.path(entry)))
            elif entry.kind == "tree" and not self.has(entry):
                _take_tree(entry, Path(self.path(entry)))


def _take_file(entry: Entry, original: Path) -> None:
    try:
        write_aside(original, text_chunks(entry.source))
    except FileNotFoundError:
        raise SavedMeanwhile(entry.source) from None
    if content(chunks(original)).digest != entry.digest:
        original.unlink()
        raise SavedMeanwhile(entry.source)
    if entry.is_executable:
        original.chmod(0o755)


def _take_tree(entry: Entry, original: Path) -> None:
    partial = original.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    for path, is_folder in under(entry.source):
        at = str(partial) + path[len(entry.source) :]
        if is_folder:
            os.makedirs(at)
        else:
            with open(at, "wb") as copy:
                copy.writelines(text_chunks(path))
            shutil.copymode(path, at)
    partial.rename(original)
