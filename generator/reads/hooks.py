"""Hooks into Python, so that the tracer hears of each file, module and variable that a job uses."""

import ast
import functools
import genericpath
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from generator.hashes import code_content, syntax_tree
from generator.installation import PACKAGE
from generator.reads.bounds import Bounds
from generator.reads.disk import strings_in
from generator.reads.journal import IMPORTED, PASSED
from generator.reads.modules import locate
from generator.reads.present import variable
from generator.reads.tracer import Tracer

BOUNDS = "GENERATOR_BOUNDS"  # the variable that tells child processes where to find them

# These only place or authorise the work.
_PLACING = re.compile(
    r"(SLURM|PBS|LSB|SGE|SSH|LC|XDG|TERM|NCCL|MALLOC|GENERATOR)_.*|PYTHON.*|.*_VISIBLE_DEVICES"
    r"|.*_NUM_THREADS|(.*_)?(TOKEN|SECRET|PASSWORD|CREDENTIALS|PROXY)|.*(API|ACCESS|SECRET)_?KEY(_ID)?"
    r"|WANDB_KEY|PATH|PATHEXT|TMPDIR|TE?MP|(OLD)?PWD|TERM|COLUMNS|LINES|LANG(UAGE)?|HOSTNAME"
    r"|DISPLAY|(NO|FORCE)_COLOR|MPLBACKEND|MASTER_(ADDR|PORT)",
    re.IGNORECASE,
)
# The parts of the generator that can shape a result.
_SHAPING = re.compile(r"generator\.(algebra|figures|widgets|training|language)\b")
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_MEASURING = ("", "stat", "lstat", "getsize", "getmtime")


class Hooks:
    """They stay for the life of the process, which does one job."""

    def __init__(self, bounds: Bounds) -> None:
        self.tracer, self.environment = Tracer(bounds), dict(os.environ)
        self.is_on, self.thread = False, threading.local()
        self.patterns: set[str] = set()  # the parts of every glob so far
        self.strings: set[str] = set()  # the literals of the author's modules
        self.listed: dict[int, str] = {}  # the keys of `os.environ` that came from going through it
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        self._wrap_stat()
        self._wrap_environment()
        self._wrap_loader()

    @contextmanager
    def tracing(self, settings: Iterable[object] = ()) -> Iterator[None]:
        self.tracer.note(PASSED, self.tracer.bounds.sliced)
        self.tracer.passes(".", self.tracer.bounds.folder)  # the hooks' own imports list it too
        for module in list(sys.modules):
            self._module(module)
        for text in strings_in(settings):
            self.tracer.name(text)
        self.is_on = True
        try:
            yield
        finally:
            self.is_on = False
            self.tracer.end()

    def _hear(self, listener: Callable[..., None], *arguments: Any) -> None:
        """What the tracer itself does is not traced."""
        if self.is_on and not getattr(self.thread, "is_busy", False):
            self.thread.is_busy = True
            try:
                listener(*arguments)
            except (OSError, ValueError):  # the job is about to meet the same, in its own words
                pass
            finally:
                self.thread.is_busy = False

    # Files

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            self._hear(_EVENTS[event], self, *arguments)

    def _open(self, path: Any, mode: object, flags: int) -> None:
        if isinstance(path, int):
            return
        name = os.fsdecode(path)
        if flags & os.O_RDWR and not flags & _WRITING:  # it may change the file, or only read it
            self.tracer.check_writable(name)
            self._connect(name)
        elif flags & _WRITING:
            if flags & os.O_APPEND and flags & os.O_RDWR and self.tracer.handed(name):
                self.tracer.read("file", name)
            self.tracer.write(name)
        else:
            self.tracer.read("file", name)

    def _connect(self, path: Any) -> None:
        name = re.sub(r"^file:|\?.*", "", os.fsdecode(path))
        self.tracer.read("file" if self.tracer.handed(name) else "exists", name)
        self.tracer.name(name)

    def _list(self, path: Any) -> None:
        if not isinstance(path, int):
            caller = self.tracer.owners.caller()
            # What a glob finds depends only on the names that fit it.
            patterns = sorted(self.patterns) if caller.is_glob else []
            self.tracer.read("/".join(["list", *patterns]), os.fsdecode(path or "."), caller)

    def _glob(self, pattern: Any, *_: object) -> None:
        self.patterns.update(Path(os.fsdecode(pattern)).parts[-1:])
        self.patterns.update(re.findall(r"[^/\\]*[*?\[][^/\\]*", os.fsdecode(pattern)))

    def _change(self, path: Any, *more: Any) -> None:
        if not isinstance(path, int) and more[-1:] in ((-1,), (None,), ()):  # not from a descriptor
            self.tracer.write(os.fsdecode(path))

    def _rename(self, old: Any, new: Any, *more: Any) -> None:
        self._change(old, *more)
        self._change(new, *more)

    def _make_folder(self, path: Any, *more: Any) -> None:
        if not os.path.lexists(path):
            self._change(path, *more)

    def _start(self, program: Any, arguments: Any = (), *_: object) -> None:
        words = [arguments] if isinstance(arguments, str) else list(arguments or ())
        if program != sys.executable:
            self.tracer.start_program()
            if self.tracer.owners.caller().owner == "author":
                for text in map(os.fsdecode, [program or "", *words]):
                    for word in (text, *re.split(r"""[\s='"<]+""", text)):
                        self.tracer.name(word)

    def _look(self, path: Any, is_stat: bool) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            caller = self.tracer.owners.caller()
            # A size or a time is more than whether it exists.
            measures = is_stat and caller.owner == "author" and caller.entry_name in _MEASURING
            self.tracer.read("file" if measures else "exists", os.fsdecode(path), caller)

    def _wrap_stat(self) -> None:
        def wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(function, ("__name__", "__qualname__", "__doc__"))
            def look(path: Any, *arguments: Any, **options: Any) -> Any:
                if options.get("dir_fd") is None:
                    self._hear(self._look, path, function.__name__ != "access")
                return function(path, *arguments, **options)

            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                able.update([look] if function in able else [])
            look.__module__ = "os"
            return look

        for name in ("stat", "lstat", "access"):
            setattr(os, name, wrapped(getattr(os, name)))
        for name in ("exists", "isfile", "isdir"):  # on Windows these are in C
            setattr(os.path, name, getattr(genericpath, name))

    # Modules

    def _module(self, name: str) -> None:
        libraries, top = self.tracer.bounds.libraries, name.partition(".")[0]
        if _SHAPING.match(name):
            stem = name.removeprefix("generator.").replace(".", "/")
            self.tracer.note(
                "generator", f"{stem}/__init__.py" if (PACKAGE / stem).is_dir() else f"{stem}.py"
            )
        elif top in libraries and top != "generator":
            self.tracer.note("library", top, libraries[top])

    def find_spec(self, name: str, path: Any = None, target: object = None) -> None:
        """First among the finders, and finds nothing."""
        self._hear(self._look_for_module, name, path)

    def _look_for_module(self, name: str, folders: Any) -> None:
        caller, libraries = self.tracer.owners.caller(), self.tracer.bounds.libraries
        if _SHAPING.match(name):
            self._module(name)
        elif caller.owner == "generator" and name in libraries:
            self.tracer.note(IMPORTED, name)
        elif caller.owner == "author":
            self._search(name, folders)

    def _search(self, name: str, folders: Any) -> None:
        """An import depends on every place where it found nothing."""
        for folder in list(sys.path if folders is None else folders):
            stem = os.path.join(os.path.abspath(folder), name.rpartition(".")[2])
            for path in (f"{stem}.py", os.path.join(stem, "__init__.py")):
                if os.path.exists(path):
                    return
                self.tracer.absent(path)
        if name.partition(".")[0] not in (
            *sys.stdlib_module_names,
            *self.tracer.bounds.libraries,
            "generator",
        ):
            if folders is None:
                self.tracer.note("library", name)
            if not locate(name, self.tracer.bounds.search_path):
                self.tracer.note("module", name)

    def _source(self, name: str, path: str, source: bytes) -> None:
        self.tracer.code(name, path, code_content(source).digest)
        try:
            nodes = list(ast.walk(syntax_tree(source)))
        except SyntaxError:
            return
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value)
                self.tracer.name(node.value)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                for module in modules:
                    self.tracer.note(IMPORTED, module.partition(".")[0])

    def _wrap_loader(self) -> None:
        stock = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> Any:
            """Bytecode can outlive an edit made within the same second."""
            path = os.path.abspath(loader.path)
            if not self.is_on or self.tracer.owners.of(path) != "author":
                return stock(loader, name)
            source = loader.get_data(path)
            self._hear(self._source, name, path, source)
            return loader.source_to_code(source, path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def _extension(self, _: str, path: str | None, *__: object) -> None:
        if path and os.path.isabs(path):
            self.tracer.packages.add(os.path.dirname(path))
            self.tracer.read("file", path)

    # Variables

    def _variable(self, name: str) -> None:
        value = self.environment.get(name)
        if not _PLACING.fullmatch(name) and os.environ.get(name) == value:
            self.tracer.note("variable", name, variable(value))
            self.tracer.name(value or "")

    def _get(self, name: str) -> None:
        if id(name) not in self.listed and self.tracer.owners.caller().owner == "author":
            self._variable(name)

    def _go_through(self) -> None:
        """A copy of all the variables counts for those that the author's code spells."""
        if self.tracer.owners.caller().owner == "author":
            spelt = tuple(filter(re.compile(r"[A-Z][A-Z\d_]+").fullmatch, self.strings))
            for name in sorted({*spelt, *(n for n in self.environment if n.startswith(spelt))}):
                self._variable(name)

    def _wrap_environment(self) -> None:
        hooks = self

        class Environment(os._Environ):  # type: ignore[type-arg]
            def __getitem__(self, name: str) -> Any:
                if isinstance(name, str):
                    hooks._hear(hooks._get, name)
                return super().__getitem__(name)

            def __iter__(self) -> Iterator[str]:
                hooks._hear(hooks._go_through)
                names = list(super().__iter__())
                hooks.listed = {id(name): name for name in names}
                return iter(names)

        os.environ.__class__ = Environment


_EVENTS: dict[str, Callable[..., None]] = {
    "open": Hooks._open,
    "sqlite3.connect": Hooks._connect,
    "os.listdir": Hooks._list,
    "os.scandir": Hooks._list,
    "glob.glob": Hooks._glob,
    "pathlib.Path.glob": lambda hooks, _, pattern: hooks._glob(pattern),
    "pathlib.Path.rglob": lambda hooks, _, pattern: hooks._glob(f"**/{pattern}"),
    "os.mkdir": Hooks._make_folder,
    "os.remove": Hooks._change,
    "os.rmdir": Hooks._change,
    "shutil.rmtree": Hooks._change,
    "os.truncate": lambda hooks, path, _: hooks._change(path),
    "os.rename": Hooks._rename,
    "os.symlink": lambda hooks, _, new, at: hooks._change(new, at),
    "subprocess.Popen": Hooks._start,
    "os.system": lambda hooks, command: hooks._start("", [command]),
    "import": Hooks._extension,
    "ctypes.dlopen": lambda hooks, path: hooks._extension("", path and os.fsdecode(path)),
}


def pass_on(bounds: Bounds, file: Path) -> None:
    """Have the Pythons that this process starts traced too."""
    file.write_text(json.dumps(vars(bounds)), "utf-8")
    os.environ[BOUNDS] = json.dumps([str(file), sys.prefix, str(PACKAGE.parent)])
    paths = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def trace_child(file: str) -> None:
    Hooks(Bounds(**json.loads(Path(file).read_bytes()))).is_on = True
