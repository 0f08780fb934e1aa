"""Writes the output folder. A manifest lists what is ours there; nothing else is ever touched."""

import json
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from generator.cache import write_aside
from generator.faults import error
from generator.files import SOURCES

MANIFEST, STAGING = ".manifest.json", ".generator-staging"
FRONT, THEME = "/front", "/theme"  # owners of files, beside the articles' slugs
_HARMLESS = {"cache", STAGING, ".gitkeep", ".gitignore", ".keep", ".DS_Store"}


@dataclass(frozen=True)
class Output:
    path: str  # from the output folder
    key: str  # of all that its content depends on: while it holds, `make` is not called
    make: Callable[[], bytes]
    copies: tuple[str, ...] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        return self.path, *self.copies

    @property
    def address(self) -> str:
        """From the site's root."""
        return self.path.removeprefix("site/")


def check_destination(out: Path, root: Path) -> None:
    real = out.resolve()
    sources = [(root / name).resolve() for name in SOURCES]
    if root.resolve().is_relative_to(real) or any(map(real.is_relative_to, sources)):
        raise error(None, f"{out} is part of the project; give --out a folder of its own")
    if out.is_file():
        raise error(None, f"{out} is a file; give --out a folder")
    if not out.is_dir() or (out / MANIFEST).is_file():
        return
    if foreign := sorted({entry.name for entry in out.iterdir()} - _HARMLESS):
        problem = f'{out} holds "{foreign[0]}", which no build wrote'
        raise error(None, f"{problem}; give --out an empty folder")


class _Manifest(NamedTuple):
    files: dict[str, str]  # the key of each, by its path
    owners: dict[str, list[str]]  # the paths of each article, and of `FRONT` and `THEME`


def _read(out: Path) -> _Manifest:
    try:
        found = json.loads((out / MANIFEST).read_bytes())
        files = {path: key for path, key in found["files"].items() if _is_ours(path)}
    except FileNotFoundError:
        return _Manifest({}, {})
    except (ValueError, LookupError, TypeError, AttributeError):
        message = f"{out / MANIFEST} is damaged; move away all but cache/ there, and build again"
        raise error(None, message) from None
    return _Manifest(files, found.get("owners", {}))


def _is_ours(path: str) -> bool:
    return path.startswith(("site/", "offline/")) and "/../" not in path


def owners(out: Path) -> dict[str, list[str]]:
    """The files of each article, where the manifest tells."""
    return _read(out).owners


def _write(out: Path, manifest: _Manifest) -> None:
    # Written in the staging folder, so that a killed build leaves no stray file beside it.
    text = json.dumps({"format": 1, **manifest._asdict()}, sort_keys=True)
    write_aside(out / STAGING / MANIFEST, [text.encode()])
    (out / STAGING / MANIFEST).replace(out / MANIFEST)


def publish(out: Path, outputs: dict[str, list[Output] | None]) -> int:
    """Stage all, then rename assets, then pages, then delete. Gives the number of files written.

    `outputs` are by owner. One that has None keeps its files, and the assets that they may need.
    """
    old = _read(out)
    new = _updated(old, outputs)
    wanted = {output.path: output for files in outputs.values() for output in files or ()}
    stale = _stale(out, old, wanted.values())
    if not stale and old.files == new.files:
        return 0
    _check_way(out, old, new)
    shutil.rmtree(out / STAGING, ignore_errors=True)
    try:
        staged = _stage(out / STAGING, stale)
        # Should we be killed from here on, these are known to be ours, and count as stale.
        _write(out, old._replace(files=old.files | dict.fromkeys(staged, "")))
        for path in sorted(staged, key=lambda path: (path.endswith(".html"), -path.count("/"))):
            (out / path).parent.mkdir(parents=True, exist_ok=True)
            staged[path].replace(out / path)
        _delete(out, old.files.keys() - new.files.keys(), new.files)
        _write(out, new)
    finally:
        shutil.rmtree(out / STAGING, ignore_errors=True)
    return len(staged)


def _updated(old: _Manifest, outputs: dict[str, list[Output] | None]) -> _Manifest:
    files: dict[str, str] = {}
    owned: dict[str, list[str]] = {}
    for owner, made in outputs.items():
        if made is not None:
            keys = {path: output.key for output in made for path in output.paths}
            files |= keys
            owned[owner] = sorted(keys)
    if not (untouched := outputs.keys() - owned.keys()):
        return _Manifest(files, owned)

    left = {owner: paths for owner, paths in old.owners.items() if owner in untouched}
    needed = set(chain(*left.values(), old.owners.get(THEME, ())))
    gone = set(chain(*old.owners.values())) - needed
    staying = {path: key for path, key in old.files.items() if path not in gone}
    return _Manifest(staying | files, left | owned)


def _stale(out: Path, old: _Manifest, outputs: Iterable[Output]) -> list[Output]:
    sealed = (out / MANIFEST).stat().st_mtime_ns if old.files else 0

    def is_fresh(path: str, key: str) -> bool:
        """A file that is newer than the manifest was edited by hand."""
        try:
            return old.files.get(path) == key and os.stat(f"{out}/{path}").st_mtime_ns <= sealed  # noqa: PTH116
        except FileNotFoundError:
            return False

    return [each for each in outputs if not all(is_fresh(path, each.key) for path in each.paths)]


def _check_way(out: Path, old: _Manifest, new: _Manifest) -> None:
    ours = {path.lower() for path in old.files}  # a file system may ignore case
    for path in new.files:
        if path.lower() not in ours and os.path.lexists(out / path):
            raise error(None, f"{out / path} is in the way, and no build wrote it; move it")


def _stage(staging: Path, outputs: list[Output]) -> dict[str, Path]:
    staged: dict[str, Path] = {}
    for output in outputs:
        first = staged[output.path] = staging / str(len(staged))
        write_aside(first, [output.make()])
        for path in output.copies:
            copy = staged[path] = staging / str(len(staged))
            try:
                copy.hardlink_to(first)
            except OSError:  # some file systems have no links
                shutil.copy(first, copy)
    return staged


def _delete(out: Path, paths: set[str], kept: Iterable[str]) -> None:
    """Pages go before their assets."""
    twins = {path.lower(): out / path for path in kept}
    for path in sorted(paths, key=lambda path: not path.endswith(".html")):
        file, twin = out / path, twins.get(path.lower())
        # Where case is ignored, a renamed article's old path is its new one.
        if file.is_file() and not (twin and twin.samefile(file)):
            file.unlink()
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (out / folder).rmdir()
