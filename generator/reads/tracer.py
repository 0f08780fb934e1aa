"""Inside a job: decides what each path that it touches means, and journals or refuses it."""

import os
import threading
from collections.abc import Callable
from typing import Any

from generator.files import chunks
from generator.hashes import content, stamp
from generator.reads.access import forget_access
from generator.reads.bounds import Bounds, Refused, read_only, undeclared
from generator.reads.callers import AUTHOR, Caller, Owners
from generator.reads.disk import kind_of, list_folder, one_by_one, outline
from generator.reads.inventory import LINKED_BYTES, is_ancestor, is_read_only, is_within
from generator.reads.journal import EXCUSED, WROTE, Journal, stamped_value
from generator.reads.modules import locate
from generator.reads.places import Folders, Places

LONGEST_PATH = 1000


class Tracer:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.journal = bounds, Journal(bounds.journal)
        self.places, self.owners = Places(bounds), Owners(bounds.libraries)
        self.is_on = False
        self.module_folders: set[str] = set()  # of the author's modules outside the copy
        self._thread = threading.local()
        self._seen: set[tuple[object, ...]] = set()
        self._opened: set[str] = set()  # handed files, which each epoch may open again
        self._written = set(bounds.written)
        self._results = set(bounds.results)
        self._listed: set[str] = set()  # the copy's folders that Python has listed
        self._watched: set[str] = set()  # those that another program may have listed since

    def hear(self, listener: Callable[..., None], *arguments: Any) -> None:
        """Every hook calls its listener through this, so that the listener is not traced itself."""
        if self.is_on and not getattr(self._thread, "is_busy", False):
            self._thread.is_busy = True
            try:
                listener(*arguments)
            except (OSError, ValueError):  # the job is about to meet the same, in its own words
                pass
            finally:
                self._thread.is_busy = False

    def note(self, kind: str, name: str, value: str = "") -> None:
        if self._is_new(kind, name, value):
            self.journal.add(kind, name, value)

    def _is_new(self, *what: object) -> bool:
        is_new = what not in self._seen
        self._seen.add(what)
        return is_new

    def _is_data(self, path: str) -> bool:
        """A library's file is not: the library's version is noted in its place."""
        library = self.owners.library(path)
        if library in self.bounds.libraries and library != "generator":
            self.note("library", library, self.bounds.libraries[library])
        if path in self.places.ignored or path in self._results:
            return False
        return self.owners.of(path) == "author"

    def _is_a_librarys_own(self, path: str, caller: Caller) -> bool:
        return self.places.is_for_libraries(path) and not caller.was_given(path)

    # Reading

    def read(self, kind: str, given: str, caller: Caller | None = None) -> None:
        path = os.path.abspath(given)
        is_repeated = kind == "file" and path in self._opened
        if is_repeated or not self._is_data(path):
            return
        caller, name = caller or self.owners.caller(), self.places.handed(given)
        if name and kind.startswith("list"):
            self.python_lists(name)
        is_on_the_way = kind == "exists" and self.places.working_folder.lie_in(path)
        if caller.is_machinery or is_on_the_way:
            return
        if name:
            self._read_handed(kind, name, path, caller)
        elif path not in self._written and path not in self.places.far_inputs:
            self._read_outside(kind, path, caller)

    def _read_handed(self, kind: str, name: str, path: str, caller: Caller) -> None:
        inputs = self.bounds.inputs
        if name.startswith("..") and not is_within(name, inputs):
            holds_input = any(is_within(each, [name]) for each in inputs if each.startswith(".."))
            was_made_by_job = os.path.lexists(path) and not is_ancestor(name) and not holds_input
            if was_made_by_job or (kind != "file" and not caller.was_given(path)):
                return
            if not holds_input and os.path.exists(os.path.join(self.bounds.article, name)):
                raise Refused(undeclared(name))
        if name != self.bounds.sliced and path not in self._written:
            self.note(kind, name)  # the build has its value, in the inventory
            if kind == "file":
                self._opened.add(path)

    def _read_outside(self, kind: str, path: str, caller: Caller) -> None:
        in_project = path in self.places.project
        is_glance = kind == "exists" or (in_project and kind != "file")
        if self._is_a_librarys_own(path, caller) or (is_glance and not caller.was_given(path)):
            return
        found = kind_of(path)
        reads_bytes = kind == "file" and found == "file"
        if not self._is_new(kind, path, stamp(path) if reads_bytes else None):
            return
        if in_project and found and not self._is_declared(kind, path):
            raise Refused(undeclared(path))
        if kind.startswith("list"):
            self.note(kind, path, list_folder(kind, path))
        elif not reads_bytes:
            self.note(kind, path, found)
        elif os.path.getsize(path) > LINKED_BYTES:
            self.note(kind, path, stamped_value(path))
        else:
            self.note(kind, path, content(chunks(path)).digest)

    def _is_declared(self, kind: str, path: str) -> bool:
        near, far = self.places.near_inputs, self.places.far_inputs
        if path in near or path in Folders(*self.module_folders):
            return True
        return kind == "exists" and (near.lie_in(path) or far.lie_in(path))

    def code(self, module: str, path: str, digest: str) -> None:
        """A module of the author's, which may lie anywhere."""
        if self.places.handed(path):
            self.read("code", path, AUTHOR)
        elif path not in self.places.ignored:
            self.module_folders.add(os.path.dirname(path))
            if locate(module, self.bounds.search_path) == path:
                self.note("module", module, digest)
            else:
                self.note("code", path, digest)

    def absent(self, path: str) -> None:
        """An import found nothing there."""
        if self.places.handed(path):
            self.read("exists", path, AUTHOR)
        elif self._is_data(path) and path not in self.places.search_path:
            self.note("exists", path)

    def mention(self, text: str) -> None:
        """A string that the job holds. If it is a path, C may read it."""
        path = os.path.expanduser(text)
        if len(text) > LONGEST_PATH or "\0" in text or not os.path.isabs(path):
            return
        path = os.path.normpath(path)
        is_known = path in self.places.far_inputs or path in self.places.cache
        if is_known or self.places.is_too_broad(path):
            return
        if self._is_data(path) and self._is_new("named", path):
            self._note_named(path)

    def _note_named(self, path: str) -> None:
        out = [os.path.dirname(self.bounds.cache)]
        found = one_by_one(path, out)
        if found is None:
            self.note("named/large", path, outline(path, out))
        elif not found:
            self.note("named", path)
        for each, is_folder in found or ():
            self.note("named", each, list_folder("", each) if is_folder else stamped_value(each))

    # Writing

    def check_writable(self, given: str) -> None:
        path, name = os.path.abspath(given), self.places.handed(given)
        if name:
            is_input = is_read_only(name, self.bounds.inputs)
        else:
            is_declared = path in self.places.near_inputs or path in self.places.far_inputs
            is_input = is_declared and self._is_data(path)
        if is_input:
            raise Refused(read_only(name or path))

    def write(self, given: str) -> None:
        self.check_writable(given)
        path = os.path.abspath(given)
        if path in self._written or not self._is_data(path):
            return
        self._written.add(path)
        is_outside = not self.places.handed(given)
        if is_outside and not self._is_a_librarys_own(path, self.owners.caller()):
            self.journal.add(WROTE, path)

    # The access times of the copy's folders. Python lists one for any import, which is no read;
    # the hooks tell its real reads apart. Only the times tell of another program's.

    def python_lists(self, name: str) -> None:
        path = os.path.join(self.bounds.folder, name)
        if not os.path.isdir(path):
            return
        if name in self._watched and os.stat(path).st_atime > 0:
            self.note("list", name)
        self._watched.discard(name)
        self._listed.add(name)
        self.note(EXCUSED, name)

    def program_starts(self) -> None:
        for name in self._listed - self._watched:
            if os.path.isdir(path := os.path.join(self.bounds.folder, name)):
                forget_access(path)
                self._watched.add(name)

    def end(self) -> None:
        self.is_on = False
        for name in list(self._watched):
            self.python_lists(name)
