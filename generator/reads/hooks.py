"""Hooks into Python, so that the tracer hears of each file, module and variable that a job uses.

They stay for the life of the process, which does one job.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generator.installation import PACKAGE
from generator.reads.bounds import Bounds
from generator.reads.disk import strings_in
from generator.reads.file_hooks import FileHooks
from generator.reads.import_hooks import ImportHooks
from generator.reads.journal import EXCUSED
from generator.reads.tracer import Tracer
from generator.reads.variable_hooks import VariableHooks


class Hooks:
    def __init__(self, bounds: Bounds) -> None:
        self.tracer = Tracer(bounds)
        self.imports = ImportHooks(self.tracer)
        self.imports.install()
        FileHooks(self.tracer).install()
        VariableHooks(self.tracer, self.imports.literals).install()

    @contextmanager
    def tracing(self, settings: object) -> Iterator[None]:
        self.tracer.note(EXCUSED, self.tracer.bounds.sliced)
        self.tracer.python_lists(".")  # for the hooks' own imports too
        for module in list(sys.modules):
            self.imports.note_installed(module)
        for text in strings_in(settings):
            self.tracer.mention(text)
        self.tracer.is_on = True
        try:
            yield
        finally:
            self.tracer.end()


def pass_on(bounds: Bounds, file: Path) -> None:
    """Have the Pythons that this process starts traced too: see children/sitecustomize.py."""
    file.write_text(json.dumps(vars(bounds)), "utf-8")
    os.environ["GENERATOR_BOUNDS"] = json.dumps([str(file), sys.prefix, str(PACKAGE.parent)])
    paths = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def trace_child(file: str) -> None:
    bounds = Bounds(**json.loads(Path(file).read_bytes()))
    Hooks(bounds).tracer.is_on = True
