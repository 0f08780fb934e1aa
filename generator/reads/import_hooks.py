"""Tells the tracer of the modules that a job imports or looks for."""

import ast
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from typing import Any

from generator.hashes import code_content, syntax_tree
from generator.installation import PACKAGE
from generator.reads.journal import IMPORTED
from generator.reads.modules import locate
from generator.reads.tracer import Tracer

# The parts of the generator that can shape a result.
_SHAPING = re.compile(r"generator\.(algebra|figures|widgets|training|language)\b")


class ImportHooks:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer, self.libraries = tracer, tracer.bounds.libraries
        self.literals: set[str] = set()  # the strings in the author's modules

    def install(self) -> None:
        stock = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> Any:
            """The author's code comes from its source: bytecode can outlive a quick edit."""
            path = os.path.abspath(loader.path)
            if not self.tracer.is_on or self.tracer.owners.of(path) != "author":
                return stock(loader, name)
            source = loader.get_data(path)
            self.tracer.hear(self._note_source, name, path, source)
            return loader.source_to_code(source, path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: object = None) -> None:
        """First among the finders, and finds nothing."""
        self.tracer.hear(self._note_import, name, path)

    def note_installed(self, module: str) -> None:
        """If it is the generator's or a library's."""
        top = module.partition(".")[0]
        if top != "generator":
            if top in self.libraries:
                self.tracer.note("library", top, self.libraries[top])
        elif _SHAPING.match(module):
            stem = module.removeprefix("generator.").replace(".", "/")
            file = f"{stem}/__init__.py" if (PACKAGE / stem).is_dir() else f"{stem}.py"
            self.tracer.note("generator", file)

    def _note_import(self, name: str, package_folders: Sequence[str] | None) -> None:
        owner = self.tracer.owners.caller().owner
        if _SHAPING.match(name):
            self.note_installed(name)
        elif owner == "generator" and name in self.libraries:
            self.tracer.note(IMPORTED, name)
        elif owner == "author":
            self._note_search(name, package_folders)

    def _note_search(self, name: str, package_folders: Sequence[str] | None) -> None:
        """An import depends on every place where it found nothing."""
        for folder in list(sys.path if package_folders is None else package_folders):
            stem = os.path.join(os.path.abspath(folder), name.rpartition(".")[2])
            for path in (f"{stem}.py", os.path.join(stem, "__init__.py")):
                if os.path.exists(path):
                    return
                self.tracer.absent(path)
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in self.libraries or top == "generator":
            return
        if package_folders is None:
            self.tracer.note("library", name)
        if not locate(name, self.tracer.bounds.search_path):
            self.tracer.note("module", name)

    def _note_source(self, name: str, path: str, source: bytes) -> None:
        self.tracer.code(name, path, code_content(source).digest)
        try:
            module = syntax_tree(source)
        except SyntaxError:
            return
        for node in ast.walk(module):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.literals.add(node.value)
                self.tracer.mention(node.value)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    imported = getattr(node, "module", None) or alias.name
                    self.tracer.note(IMPORTED, imported.partition(".")[0])
