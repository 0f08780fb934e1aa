"""Where Python finds a module that lies outside the project, learned without importing it."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder


def search_path() -> list[str]:
    """As a job starts with it: without the current folder."""
    given = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    standard = sys.path if sys.flags.safe_path else sys.path[1:]
    return [*map(os.path.abspath, given), *standard]


def locate(name: str, folders: list[str]) -> str:
    """Its source file, or nothing."""
    top, *parts = name.split(".")
    spec = PathFinder.find_spec(top, folders) or _installed_in_place(top)
    for part in parts:
        if spec:
            spec = PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return spec.origin if spec and spec.origin and spec.origin.endswith(".py") else ""


def _installed_in_place(name: str) -> ModuleSpec | None:
    """Such packages often come with a finder of their own."""
    for finder in sys.meta_path:
        is_editable = "editable" in getattr(finder, "__module__", "")
        if is_editable and (spec := finder.find_spec(name, None)):
            return spec
    return None
