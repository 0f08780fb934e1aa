"""Inside a job: decides what each path that it touches means, and journals or refuses it."""

import os
import sys
import tempfile
from pathlib import Path

from generator.files import chunks
from generator.hashes import content, stamp
from generator.reads.bounds import Bounds
from generator.reads.callers import AUTHOR, Caller, Owners, spellings, with_slashes
from generator.reads.disk import kind_of, list_folder, one_by_one, outline
from generator.reads.inventory import COPIED_BYTES, is_read_only, is_within
from generator.reads.journal import PASSED, STAMPED, WROTE, Journal
from generator.reads.modules import locate
from generator.reads.workshop import forget_access

ADVICE = "keep it in the article's folder, or list it under a run's inputs in runs.toml"
# Where libraries keep their own fonts, settings and caches, besides the dot-folders of a home.
_SYSTEM = "/bin /etc /lib /lib64 /opt/homebrew /run /sbin /usr /var/cache /var/lib /System /Library"
_HOMES = """
    XDG_CACHE_HOME XDG_CONFIG_HOME MPLCONFIGDIR NUMBA_CACHE_DIR HF_HOME TORCH_HOME TRITON_CACHE_DIR
    SYSTEMROOT APPDATA LOCALAPPDATA
"""
# Too broad to be an input, however it is named.
_BROAD = ("/", "/home", "/Users", "/mnt", "/media", "/opt", "/tmp", "/var", "/var/tmp", "/Volumes")


class Refused(BaseException):
    """Not an `Exception`, so that no library takes it for a missing file and goes on."""


class Tracer:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.journal = bounds, Journal(bounds.journal)
        self.owners = Owners(bounds.libraries)
        self.seen: set[tuple[object, ...]] = set()
        self.written = set(bounds.written)
        self.passed: set[str] = set()  # the copy's folders that Python has listed
        self.watched: set[str] = set()  # those that another program may have listed since
        self.packages: set[str] = set()  # the folders of the author's modules outside the copy
        home = os.path.expanduser("~")
        self.ignored = spellings("/proc", "/sys", "/dev", tempfile.gettempdir())
        self.ignored += spellings(os.path.join(bounds.cache, "originals"))
        homes = [*_SYSTEM.split(), *filter(None, map(os.environ.get, _HOMES.split()))]
        homes += [sys.prefix, sys.base_prefix, os.path.join(home, "Library")]
        self.system = (*spellings(*homes), os.path.join(home, "."))
        self.broad = {*_BROAD, *_SYSTEM.split(), home, os.path.dirname(tempfile.gettempdir())}
        self.project, self.cache = spellings(bounds.root), spellings(bounds.cache)
        near = [os.path.normpath(os.path.join(bounds.article, name)) for name in bounds.inputs]
        self.near, self.elsewhere = spellings(*near), spellings(*bounds.elsewhere)

    def note(self, kind: str, name: str, value: str = "") -> None:
        if self._is_new(kind, name, value):
            self.journal.add(kind, name, value)

    def _is_new(self, *what: object) -> bool:
        is_new = what not in self.seen
        self.seen.add(what)
        return is_new

    def handed(self, given: str) -> str:
        """The path from the working folder, if that is how the job came by it."""
        path = os.path.abspath(given)
        is_near = not os.path.isabs(given) and f"{os.getcwd()}{os.sep}".startswith(self.cache)
        if is_near or path.startswith(self.cache):
            return Path(os.path.relpath(path, self.bounds.folder)).as_posix()
        return ""

    def _is_data(self, path: str) -> bool:
        if (top := self.owners.top(path)) in self.bounds.libraries and top != "generator":
            self.note("library", top, self.bounds.libraries[top])
        return not f"{path}{os.sep}".startswith(self.ignored) and self.owners.of(path) == "author"

    def read(self, kind: str, given: str, caller: Caller | None = None) -> None:
        path = os.path.abspath(given)
        if not self._is_data(path):
            return
        caller, name = caller or self.owners.caller(), self.handed(given)
        if name and kind.startswith("list"):
            self.passes(name, path)
        is_on_the_way = kind == "exists" and Path(self.bounds.folder).is_relative_to(path)
        if caller.is_machinery or is_on_the_way:
            return
        if name:
            self._read_handed(kind, name, path, caller)
        elif path not in self.written and not f"{path}{os.sep}".startswith(self.elsewhere):
            self._read_outside(kind, path, caller)

    def _read_handed(self, kind: str, name: str, path: str, caller: Caller) -> None:
        if name.startswith("..") and not is_within(name, self.bounds.inputs):
            holds_input = any(is_within(i, [name]) for i in self.bounds.inputs if i[:2] == "..")
            is_the_jobs = os.path.lexists(path) and not is_within(".", [name]) and not holds_input
            if is_the_jobs or (kind != "file" and not caller.was_given(path)):
                return
            if not holds_input and os.path.exists(os.path.join(self.bounds.article, name)):
                raise Refused(undeclared(name))
        if name != self.bounds.sliced and path not in self.written:
            self.note(kind, name)

    def _read_outside(self, kind: str, path: str, caller: Caller) -> None:
        in_project = f"{path}{os.sep}".startswith(self.project)
        is_glance = kind == "exists" or (in_project and kind != "file")
        if self._is_libraries_own(path, caller) or (is_glance and not caller.was_given(path)):
            return
        found = kind_of(path)
        if not self._is_new(kind, path, kind == "file" and found == "file" and stamp(path)):
            return
        holds_input = any(i.startswith(with_slashes(path)) for i in self.near + self.elsewhere)
        is_allowed = f"{path}{os.sep}".startswith((*self.near, *with_slashes(*self.packages)))
        if in_project and found and not is_allowed and not (holds_input and kind == "exists"):
            raise Refused(undeclared(path))
        if kind.startswith("list"):
            self.note(kind, path, list_folder(kind, path))
        elif kind == "exists" or found != "file":
            self.note(kind, path, found)
        elif os.path.getsize(path) > COPIED_BYTES:
            self.note(kind, path, f"{STAMPED}{stamp(path)}")
        else:
            self.note(kind, path, content(chunks(Path(path))).digest)

    def code(self, module: str, path: str, digest: str) -> None:
        """A module of the author's, which may lie anywhere."""
        if self.handed(path):
            self.read("code", path, AUTHOR)
        elif not path.startswith(self.ignored):
            self.packages.add(os.path.dirname(path))
            is_on_path = locate(module, self.bounds.search_path) == path
            self.note(*(("module", module) if is_on_path else ("code", path)), digest)

    def name(self, text: str) -> None:
        """A string that the job holds. If it is a path, C may read it."""
        path = os.path.expanduser(text)
        if len(text) > 1000 or "\0" in text or not os.path.isabs(path):
            return
        path = os.path.normpath(path)
        real = os.path.realpath(path)
        is_broad = {path, real} & self.broad or Path(self.bounds.root).is_relative_to(real)
        is_known = f"{path}{os.sep}".startswith(self.elsewhere + self.cache)
        if is_broad or is_known or not self._is_data(path) or not self._is_new("named", path):
            return
        out = [os.path.dirname(self.bounds.cache)]
        if (found := one_by_one(path, out)) is None:
            self.note("named/large", path, outline(path, out))
        elif not found:
            self.note("named", path)
        for each, is_folder in found or ():
            self.note(
                "named", each, list_folder("", each) if is_folder else f"{STAMPED}{stamp(each)}"
            )

    def absent(self, path: str) -> None:
        if self.handed(path):
            self.read("exists", path, AUTHOR)
        elif self._is_data(path) and not path.startswith(with_slashes(*self.bounds.search_path)):
            self.note("exists", path)

    def check_writable(self, given: str) -> None:
        path, name = os.path.abspath(given), self.handed(given)
        is_input = f"{path}{os.sep}".startswith(self.near + self.elsewhere) and self._is_data(path)
        if is_read_only(name, self.bounds.inputs) if name else is_input:
            raise Refused(read_only(name or path))

    def write(self, given: str) -> None:
        self.check_writable(given)
        if (path := os.path.abspath(given)) not in self.written and self._is_data(path):
            self.written.add(path)
            if not self.handed(given) and not self._is_libraries_own(path, self.owners.caller()):
                self.journal.add(WROTE, path)

    def _is_libraries_own(self, path: str, caller: Caller) -> bool:
        in_project = path.startswith(self.project)
        is_theirs = (
            f"{os.sep}." in path[len(self.bounds.root) :]
            if in_project
            else path.startswith(self.system)
        )
        return is_theirs and not caller.was_given(path)

    def passes(self, name: str, path: str) -> None:
        if name in self.watched and os.stat(path).st_atime > 0:
            self.note("list", name)
        self.watched.discard(name)
        if name not in self.passed and os.path.isdir(path):
            self.passed.add(name)
            self.journal.add(PASSED, name)

    def start_program(self) -> None:
        """It may list a folder whose access time Python has moved already."""
        for name in self.passed - self.watched:
            if os.path.isdir(path := os.path.join(self.bounds.folder, name)):
                forget_access(path)
                self.watched.add(name)

    def end(self) -> None:
        for name in list(self.watched):
            if os.path.isdir(path := os.path.join(self.bounds.folder, name)):
                self.passes(name, path)


def undeclared(name: str) -> str:
    return f"{name} is not among the files that this code may use; {ADVICE}"


def read_only(name: str) -> str:
    return f"{name} is under inputs, which are read-only; write in the working folder instead"
