"""Takes the inventories of one article, looking at each file once."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from generator.cache import digest
from generator.faults import Place, error
from generator.files import relative
from generator.hashes import Hashes, form_of, stamp
from generator.reads.disk import MANY_FILES, kinds_in, tree, under
from generator.reads.inventory import (
    LINKED_BYTES,
    Entry,
    Inventory,
    is_ancestor,
    is_read_only,
    is_within,
)

MAX_OWN_BYTES = 500_000_000


class Scanner:
    def __init__(
        self, root: Path, folder: Path, withheld: Iterable[Path], out: Path, hashes: Hashes
    ) -> None:
        """`withheld` are the pages and settings, which no job gets."""
        self.root, self.folder, self.hashes = root, folder, hashes
        self.withheld = set(map(str, withheld))
        self.skipped = [str(path.resolve()) for path in (out, root / "build")]
        self._inventories: dict[tuple[str, ...], Inventory] = {}
        self._entries: dict[tuple[str, bool], Entry] = {}

    def inventory(self, inputs: Iterable[str]) -> Inventory:
        """For a job with these inputs, as the author wrote them."""
        key = tuple(sorted(set(inputs)))
        if key not in self._inventories:
            self._inventories[key] = self._take([os.path.expanduser(path) for path in key])
        return self._inventories[key]

    def _take(self, inputs: list[str]) -> Inventory:
        elsewhere = [os.path.normpath(path) for path in inputs if os.path.isabs(path)]
        near = [self._name(self.folder / path) for path in inputs if not os.path.isabs(path)]
        entries = dict.fromkeys([".", "..", "../.."], Entry("folder"))
        for name in sorted(near, key=lambda name: os.path.normpath(self.folder / name)):
            trees = [each for each, entry in entries.items() if entry.kind == "tree"]
            if not is_within(name, trees):
                entries |= self._input(name, near)
        entries |= self._own(near)
        return Inventory(str(self.root), str(self.folder), tuple(near), tuple(elsewhere), entries)

    def _name(self, path: str | Path) -> str:
        return relative(Path(path), self.folder)

    def _own(self, inputs: list[str]) -> dict[str, Entry]:
        """The article's folder, without the inputs that lie in it."""
        folder = str(self.folder)
        taken = [os.path.realpath(self.folder / name) for name in inputs if not is_ancestor(name)]
        found = {}
        for path, is_folder in under(folder, [*self.skipped, *taken]):
            name = path[len(folder) + 1 :].replace(os.sep, "/") or "."
            if path not in self.withheld and not is_read_only(name, inputs):
                found[name] = path, is_folder
        if sum(os.path.getsize(path) for path, _ in found.values()) > MAX_OWN_BYTES:
            message = "its files are over the limit of 500 MB; list the large ones under inputs"
            raise error(Place(relative(self.folder, self.root)), message)
        return {name: self._entry(*each, is_input=False) for name, each in found.items()}

    def _input(self, name: str, inputs: list[str]) -> dict[str, Entry]:
        """An input, and the folders on the way to it."""
        found = dict(self._walk(os.path.normpath(self.folder / name)))
        if not found:
            return {}
        parents = map(str, reversed(PurePosixPath(name).parents))
        on_the_way = {p: Entry("folder", is_input=is_read_only(p, inputs)) for p in parents}
        return on_the_way | found

    def _walk(self, top: str) -> Iterator[tuple[str, Entry]]:
        name = self._name(top)
        if name == ".":
            return
        if is_ancestor(name):
            yield name, Entry("folder", is_input=True)
            for child in kinds_in(top):
                if not os.path.exists(os.path.join(top, child, "pyvenv.cfg")):
                    yield from self._walk(os.path.join(top, child))
            return
        found = list(islice(under(top, self.skipped), MANY_FILES + 1))
        if len(found) > MANY_FILES:
            yield name, self._tree(top)
            return
        for path, is_folder in found:
            inner = path[len(top) :].replace(os.sep, "/")
            yield name + inner, self._entry(path, is_folder, is_input=True)

    def _entry(self, path: str, is_folder: bool, is_input: bool) -> Entry:
        if is_folder:
            return Entry("folder", is_input=is_input)
        if (path, is_input) not in self._entries:
            self._entries[path, is_input] = self._file(path, is_input)
        return self._entries[path, is_input]

    def _file(self, path: str, is_input: bool) -> Entry:
        now = stamp(path)
        content = self.hashes.of(path, form_of(path), now)
        is_python = path.lower().endswith(".py")
        return Entry(
            "file",
            path,
            is_input,
            *content,
            code=self.hashes.of(path, "code", now).digest if is_python else "",
            is_executable=bool(os.stat(path).st_mode & 0o100),
            is_plain=content.size == now[0],
            stamp=digest([now[:2]]) if is_input and content.size > LINKED_BYTES else "",
        )

    def _tree(self, path: str) -> Entry:
        if (path, True) not in self._entries:
            found = tree(path, self.hashes, "text")
            is_plain = found.size == found.size_on_disk
            self._entries[path, True] = Entry(
                "tree", path, True, found.digest, found.size, is_plain=is_plain, stamp=found.stamps
            )
        return self._entries[path, True]
