"""What this installation holds: the generator's own files, and the libraries beside it."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from generator.cache import digest

if TYPE_CHECKING:
    from importlib.metadata import Distribution

PACKAGE = Path(__file__).resolve().parent
# The theme, the starter and the articles: inside the package in a wheel, beside it in a checkout.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent


def library_folders() -> list[str]:
    """Where pip has installed, which `--target` lets be anywhere."""
    folders = [Path(each) for each in sys.path if each and Path(each).is_dir()]
    return [str(folder) for folder in folders if _holds_libraries(folder)]


def _holds_libraries(folder: Path) -> bool:
    if folder.name.endswith("-packages"):
        return True
    with suppress(OSError), os.scandir(folder) as entries:
        return any(entry.name.endswith(".dist-info") for entry in entries)
    return False


def _distributions() -> list[os.DirEntry[str]]:
    entries = [entry for folder in library_folders() for entry in os.scandir(folder)]
    return [entry for entry in entries if entry.name.endswith(("-info", ".egg"))]


def installed() -> list[tuple[str, int]]:
    """Changes also when something is installed again at the same version."""
    return sorted((entry.path, entry.stat().st_mtime_ns) for entry in _distributions())


@cache
def source_key() -> str:
    code = [*PACKAGE.glob("*.py"), *PACKAGE.glob("*/*.py"), *PACKAGE.glob("browser/*.*")]
    code += [*PACKAGE.glob("citations/*.*"), *PACKAGE.glob("citations/styles/*")]
    return digest(*(file.read_bytes() for file in sorted(set(code))))


@cache
def fingerprint() -> str:
    """Changes with any of the generator's code or any library: the key of its quick steps."""
    names_and_versions = sorted(entry.name for entry in _distributions())
    return digest(sys.version, names_and_versions, source_key())


def libraries() -> dict[str, str]:
    """For each importable name, "name version #hash" of its distribution.

    The hash is of its list of files. It starts with "any" if they are the same on every system.
    """
    from importlib import metadata

    found: dict[str, dict[str, str]] = {}
    for distribution in metadata.distributions(path=library_folders()):
        # Parsing all of `distribution.metadata` takes far longer.
        head = distribution.read_text("METADATA") or distribution.read_text("PKG-INFO") or ""
        name, version = _field(head, "Name"), _field(head, "Version")
        systems = "any" if "-none-any" in (distribution.read_text("WHEEL") or "") else ""
        for top, files in _files_by_import(distribution).items():
            value = f"{name} {version} #{systems}{digest(sorted(files))[:8]}"
            found.setdefault(top, {}).setdefault(name, value)
    return {top: ", ".join(sorted(owners.values())) for top, owners in found.items()}


def version_of(library: str) -> str:
    """The name and version in a value of `libraries`."""
    return library.partition(" #")[0]


def _field(head: str, name: str) -> str:
    found = re.search(rf"^{name}: *(\S+)", head, re.MULTILINE)
    return found[1] if found else ""


def _files_by_import(distribution: "Distribution") -> dict[str, list[str]]:
    """`packages_distributions` tells the names too, but stats each of torch's 12,000 files."""
    listing = distribution.read_text("RECORD") or ""
    if not listing and str(distribution.locate_file("")).endswith("-packages"):
        listing = distribution.read_text("top_level.txt") or ""
    files: dict[str, list[str]] = {}
    for line in listing.splitlines():
        top = line.partition("/")[0].partition(".")[0]
        if top.isidentifier() and ".pyc," not in line and "-info/" not in line:
            files.setdefault(top, []).append(line)
    return files
