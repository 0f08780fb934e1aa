"""Whose code is behind a read: the author's, a library's, or Python's own machinery."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from types import FrameType
from typing import Literal, NamedTuple

from generator.installation import PACKAGE, library_folders
from generator.reads.places import Folders, however_spelt

Owner = Literal["author", "library", "generator", "python"]

# These look at files to import them, to show their lines or to tidy a path, and never for data.
_MACHINERY_MODULES = re.compile(
    r"(importlib[._]metadata|pkg_resources|zipimport|site|linecache|inspect|[bp]db|tempfile)\b"
)
_MACHINERY_FUNCTIONS = {"realpath", "makedirs", "mkdir", "_fill_cache", "get_code"}
_GLOBS = {"glob", "rglob", "_iglob", "select_wildcard", "select_recursive_step", "select_exists"}


class Caller(NamedTuple):
    owner: Owner  # of the nearest code that is not Python's own
    is_glob: bool = False
    is_machinery: bool = False
    # The frame that the author's code called, if that is in Python. Finding it takes a long walk.
    called: Callable[[], FrameType | None] = lambda: None

    @property
    def called_name(self) -> str:
        frame = self.called()
        return frame.f_code.co_name if frame else ""

    def was_given(self, path: str) -> bool:
        """Whether the author asked for this path, or a library looks there for its own ends."""
        if self.owner == "author":
            return True
        frame = self.called()
        return frame is not None and path in Folders(*_paths_held(frame))


AUTHOR = Caller("author")


def _paths_held(frame: FrameType) -> list[str]:
    """Of its local values, and of the first few that each list or dict among them holds."""
    values = list(frame.f_locals.values())
    for value in values:
        if isinstance(value, list | tuple | dict) and len(values) < 1000:
            values += islice(value.values() if isinstance(value, dict) else value, 100)
    texts = [os.fsdecode(value) for value in values if isinstance(value, str | os.PathLike)]
    return [os.path.abspath(os.path.expanduser(text)) for text in texts if len(text) > 1]


class Owners:
    def __init__(self, libraries: Mapping[str, str]) -> None:
        self.libraries = libraries
        self.installed = however_spelt(*library_folders())
        self.generator = however_spelt(str(PACKAGE))
        windows_binaries = os.path.join(sys.base_prefix, "DLLs")
        self.standard = however_spelt(os.path.dirname(os.__file__), windows_binaries)
        self.of = cache(self._of)

    def library(self, path: str) -> str:
        """The importable name of the library that a path lies in."""
        for folder in self.installed.prefixes:
            if path.startswith(folder):
                inner = path[len(folder) :].removeprefix(f"__pycache__{os.sep}")
                return inner.partition(os.sep)[0].partition(".")[0]
        return ""

    def _of(self, path: str) -> Owner:
        if path in self.generator:
            return "generator"
        library = self.library(path)
        if library in self.libraries:
            return "library"
        if library and (f"-packages{os.sep}" not in path or path.endswith(".py")):
            return "author"  # only dropped there, so no version speaks for it
        is_frozen = path.startswith("<")
        if is_frozen or path in self.standard or path in self.installed:
            return "python"
        return "author"

    def caller(self) -> Caller:
        start = sys._getframe(1)
        is_glob = is_machinery = False
        for frame in _stack(start):
            owner = "python" if _is_hook(frame) else self.of(frame.f_code.co_filename)
            if owner != "author" and _MACHINERY_MODULES.match(str(frame.f_globals.get("__name__"))):
                is_machinery = True
            if owner != "python":
                break
            is_glob |= frame.f_code.co_name in _GLOBS
            is_machinery |= frame.f_code.co_name in _MACHINERY_FUNCTIONS
        return Caller(owner, is_glob, is_machinery, lambda: self._called_by_author(start))

    def _called_by_author(self, start: FrameType) -> FrameType | None:
        called = None
        for frame in _stack(start):
            if self.of(frame.f_code.co_filename) == "author":
                return called
            if not _is_hook(frame):
                called = frame
        return None


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _is_hook(frame: FrameType) -> bool:
    return frame.f_globals.get("__package__") == __package__
