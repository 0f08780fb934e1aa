"""Tells the tracer of the files that Python opens, lists, looks for and changes."""

import functools
import genericpath
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from generator.reads.tracer import Tracer

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Through these, or by a direct call, the author learns more of a file than whether it exists.
_MEASURING = ("", "stat", "lstat", "getsize", "getmtime")


class FileHooks:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.patterns: set[str] = set()  # the parts of every glob so far

    def install(self) -> None:
        # Each takes the arguments of its event: https://docs.python.org/3/library/audit_events.html
        listeners: dict[str, Callable[..., None]] = {
            "open": self._open,
            "sqlite3.connect": self._open_database,
            "os.listdir": self._list,
            "os.scandir": self._list,
            "glob.glob": lambda pattern, _: self._glob(pattern),
            "pathlib.Path.glob": lambda _, pattern: self._glob(pattern),
            "pathlib.Path.rglob": lambda _, pattern: self._glob(f"**/{pattern}"),
            "os.mkdir": self._make_folder,
            "os.remove": self._change,
            "os.rmdir": self._change,
            "shutil.rmtree": self._change,
            "os.truncate": lambda path, _: self._change(path),
            "os.rename": self._rename,
            "os.symlink": lambda _, path, dir_fd: self._change(path, dir_fd),
            "subprocess.Popen": self._start,
            "os.system": lambda command: self._start("", [command]),
            "import": lambda _, path, *__: self._load_binary(path),
            "ctypes.dlopen": self._load_binary,
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in listeners:
                self.tracer.hear(listeners[event], *arguments)

        sys.addaudithook(audit)
        for name in ("stat", "lstat", "access"):  # these raise no event
            setattr(os, name, self._wrapped(getattr(os, name)))
        for name in ("exists", "isfile", "isdir"):  # on Windows these are in C, and call no stat
            setattr(os.path, name, getattr(genericpath, name))

    def _wrapped(self, function: Callable[..., Any]) -> Callable[..., Any]:
        is_stat = function.__name__ != "access"

        @functools.wraps(function, ("__name__", "__qualname__", "__doc__"))
        def look(path: Any, *arguments: Any, **options: Any) -> Any:
            if options.get("dir_fd") is None:
                self.tracer.hear(self._look, path, is_stat)
            return function(path, *arguments, **options)

        look.__module__ = "os"
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if function in able:
                able.add(look)
        return look

    def _look(self, path: Any, is_stat: bool) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            caller = self.tracer.owners.caller()
            measures = is_stat and caller.owner == "author" and caller.called_name in _MEASURING
            self.tracer.read("file" if measures else "exists", os.fsdecode(path), caller)

    def _open(self, path: Any, mode: object, flags: int) -> None:
        if isinstance(path, int):
            return
        given = os.fsdecode(path)
        if flags & _WRITING:
            also_reads = flags & os.O_APPEND and flags & os.O_RDWR
            if also_reads and self.tracer.places.handed(given):
                self.tracer.read("file", given)
            self.tracer.write(given)
        elif flags & os.O_RDWR:
            self.tracer.check_writable(given)
            self._read_or_change(given)
        else:
            self.tracer.read("file", given)

    def _open_database(self, address: Any) -> None:
        self._read_or_change(re.sub(r"^file:|\?.*", "", os.fsdecode(address)))

    def _read_or_change(self, given: str) -> None:
        """Outside the copy it counts as named, so that it may turn out to be an output."""
        self.tracer.read("file" if self.tracer.places.handed(given) else "exists", given)
        self.tracer.mention(given)

    def _list(self, path: Any) -> None:
        if not isinstance(path, int):
            caller = self.tracer.owners.caller()
            # What a glob finds depends only on the names that fit it.
            patterns = sorted(self.patterns) if caller.is_glob else []
            self.tracer.read("/".join(["list", *patterns]), os.fsdecode(path or "."), caller)

    def _glob(self, pattern: Any) -> None:
        """Its last part, and each that has a wildcard."""
        text = os.fsdecode(pattern)
        self.patterns.update(Path(text).parts[-1:], re.findall(r"[^/\\]*[*?\[][^/\\]*", text))

    def _change(self, path: Any, dir_fd: int | None = None) -> None:
        """A path that starts from a descriptor cannot be placed."""
        if not isinstance(path, int) and dir_fd in (None, -1):
            self.tracer.write(os.fsdecode(path))

    def _rename(self, old: Any, new: Any, old_dir_fd: int, new_dir_fd: int) -> None:
        self._change(old, old_dir_fd)
        self._change(new, new_dir_fd)

    def _make_folder(self, path: Any, mode: int, dir_fd: int) -> None:
        if not os.path.lexists(path):
            self._change(path, dir_fd)

    def _start(self, program: Any, arguments: Any, *_: object) -> None:
        """Another program may read any path in its command."""
        if program == sys.executable:
            return
        self.tracer.program_starts()
        if self.tracer.owners.caller().owner == "author":
            command = [arguments] if isinstance(arguments, str) else list(arguments or ())
            for text in map(os.fsdecode, [program or "", *command]):
                for word in (text, *re.split(r"""[\s='"<]+""", text)):
                    self.tracer.mention(word)

    def _load_binary(self, path: Any) -> None:
        if path and os.path.isabs(file := os.fsdecode(path)):
            self.tracer.module_folders.add(os.path.dirname(file))
            self.tracer.read("file", file)
