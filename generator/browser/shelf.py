"""The user's cache folder, which all projects and all versions of the generator share."""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from generator.lock import locked

DAYS_UNUSED = 31
_OURS = re.compile(r"[a-z-]+[-.][0-9a-f]{12,24}(\.\w+)*")

Recipe = tuple[str, Callable[[Path], object]]  # a name, and what makes it at a given path


def _path(name: str) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("generator") / name


def each_once(recipes: list[Recipe]) -> list[Path]:
    """Those that are missing are made side by side."""
    if missing := [recipe for recipe in recipes if not _path(recipe[0]).exists()]:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(lambda recipe: once(*recipe), missing))
    return [once(*recipe) for recipe in recipes]


def once(name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder that is made on first use. It appears only whole."""
    path = _path(name)
    if not path.exists():
        partial = path.with_name(f"{name}.partial")
        with locked(path.with_name(f"{name}.lock")):
            if not path.exists():
                _remove(partial)
                make(partial)
                partial.rename(path)
        _prune(path.parent)
    with suppress(OSError):  # a cache that is read-only serves too
        os.utime(path)
    return path


def _last_use(path: Path) -> float:
    """A version that does not mark what it uses still reads its files."""
    files = [file.stat() for file in (path, *path.glob("*")) if file.is_file()]
    return max(path.stat().st_mtime, 0, *(file.st_atime for file in files))


def _prune(folder: Path) -> None:
    cutoff = time.time() - 86400 * DAYS_UNUSED
    for path in list(folder.iterdir()):
        with suppress(OSError):  # another build may be at it too
            if _OURS.fullmatch(path.name) and _last_use(path) < cutoff:
                # Renamed first, so that no build finds half of it.
                _remove(path.replace(path.with_name(f"{path.name}.old")))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
