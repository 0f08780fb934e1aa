"""Holds the reads of an earlier job against how things stand now."""

import copy
import os
import sys
import threading
from collections.abc import Iterable, Iterator

from generator.hashes import Hashes
from generator.installation import PACKAGE, installed, libraries, version_of
from generator.reads.disk import kind_of, list_folder, outline, tree
from generator.reads.inventory import UNDECLARED, Inventory
from generator.reads.journal import INSTALLED, Read, variable_value
from generator.reads.modules import locate, search_path
from generator.reads.outputs import Outputs

_finding_libraries = threading.Lock()


class Verifier:
    """Looks at each thing once."""

    def __init__(self, hashes: Hashes, outputs: Outputs) -> None:
        self.cache, self.hashes, self.outputs = hashes.cache, hashes, outputs
        self._libraries: dict[str, str] = {}
        self._installed: dict[tuple[str, str], str] = {}
        self._others: dict[tuple[str, str], str] = {}

    def anew(self) -> "Verifier":
        """One that looks again, but not at what is installed: workers have imported that."""
        other = copy.copy(self)
        other._others = {}
        return other

    def libraries(self) -> dict[str, str]:
        with _finding_libraries:  # the first jobs all ask at once, and it is slow
            if not self._libraries:
                self._libraries.update(self.cache.memo(("libraries", installed()), libraries))
        return self._libraries

    def value(self, read: Read, inventory: Inventory | None = None) -> str:
        """What the read would find now."""
        kind, name, _ = read
        if read.is_handed:
            return inventory.value(kind, name) if inventory else ""
        known = self._installed if kind in INSTALLED else self._others
        if (kind, name) not in known:
            try:
                known[kind, name] = self._look(kind, name)
            except OSError:
                known[kind, name] = ""
        return known[kind, name]

    def repeat(self, read: Read, inventory: Inventory | None = None) -> Read:
        """The same read, with the value that it has now."""
        return Read(read.kind, read.name, self.value(read, inventory))

    def _look(self, kind: str, name: str) -> str:
        match kind:
            case "python":
                return "{}.{}".format(*sys.version_info)
            case "library":
                return self.libraries().get(name, "")
            case "generator":
                return self.hashes.of(PACKAGE / name, "code").digest
            case "variable":
                return variable_value(os.environ.get(name))
            case "module":
                file = locate(name, search_path())
                return self.hashes.of(file, "code").digest if file else ""
            case "tree":
                return tree(name, self.hashes, "bytes", self._out()).digest if kind_of(name) else ""
            case "named/large":
                return outline(name, self._out())
        found = kind_of(name)
        if kind.startswith("list") or (kind == "named" and found == "folder"):
            return list_folder(kind, name)
        if kind == "exists" or found != "file":
            return found
        return self.hashes.of(name, "code" if kind == "code" else "bytes").digest

    def _out(self) -> list[str]:
        return [str(self.cache.folder.parent.resolve())]

    def changes(self, reads: Iterable[Read], inventory: Inventory | None) -> Iterator[str]:
        """What no longer holds, in words."""
        for read in sorted(reads):
            if self.outputs.cover(read.kind, read.name):
                continue
            now = self.value(read, inventory)
            if now == read.value:
                continue
            if now.startswith("/") and read.value.startswith("/"):
                yield from self._changes_in_folder(read, now)
            else:
                yield describe_change(read, now)

    def _changes_in_folder(self, read: Read, now: str) -> Iterator[str]:
        before, after = set(read.value.split("/")), set(now.split("/"))
        for name in sorted(before ^ after):
            path = os.path.normpath(os.path.join(read.name, name))
            if name and not self.outputs.cover(read.kind, path):
                yield f"{path} {'appeared' if name in after else 'is gone'}"


def describe_change(read: Read, now: str) -> str:
    match read.kind:
        case "python":
            return f"Python {read.value} became {now}"
        case "library":
            old, new = version_of(read.value), version_of(now)
            if old == new:
                return f"{new} was installed again, with other files"
            return f"{old or f'no {read.name}'} became {new or 'none'}"
        case "generator":
            return f"generator/{read.name} changed"
        case "variable":
            return f"the variable {read.name} changed"
        case "module":
            return f"the module {read.name} {'changed' if now else 'is gone'}"
    if read.is_unsteady:
        return f"{read.name} changed while it was in use"
    if not read.value:
        return f"{read.name} appeared"
    if now == UNDECLARED:
        return f"{read.name} is no longer among the inputs"
    return f"{read.name} {'changed' if now else 'is gone'}"
