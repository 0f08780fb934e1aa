"""The values of paths on disk, as both a job and the build find them."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatch
from itertools import islice
from typing import NamedTuple

from generator.cache import digest
from generator.hashes import Form, Hashes, stamp

# A folder with more files is taken as a whole, and not file by file.
MANY_FILES = 5_000
MOST_OUTLINED = 100_000
LARGE_FOLDER_BYTES = 2_000_000_000

# What editors, Python, git and file managers leave about. Other dot-files may be data, as in Zarr.
CLUTTER = re.compile(
    r"__pycache__|\.ipynb_checkpoints|\.git(keep|ignore|attributes)?|\.DS_Store|Thumbs\.db"
    r"|desktop\.ini|(\._|\.#|#|~\$).*|.*(~|\.bak|\.tmp)|(\..*)?\.sw[a-p]",
    re.DOTALL,
)


def kind_of(path: str) -> str:
    if os.path.isdir(path):
        return "folder"
    return "file" if os.path.isfile(path) else ""


def kinds_in(folder: str) -> dict[str, str]:
    """`kind_of` each name in a folder, in order. The listing tells it, except for links."""

    def kind(entry: os.DirEntry[str]) -> str:
        return "file" if entry.is_file(follow_symlinks=False) else kind_of(entry.path)

    try:
        with os.scandir(folder) as entries:
            kinds = {entry.name: kind(entry) for entry in entries}
    except OSError:
        return {}
    return {name: kinds[name] for name in sorted(kinds) if not CLUTTER.fullmatch(name)}


def listing(kind: str, entries: Iterable[tuple[str, bool]]) -> str:
    """The value of a read of the kind "list". An entry is a name, and whether it is a folder."""
    patterns = kind.split("/")[1:]

    def fits(name: str, is_folder: bool) -> bool:
        return any(is_folder if each == "**" else fnmatch(name, each) for each in patterns)

    names = [name for name, is_folder in entries if not patterns or fits(name, is_folder)]
    return "/" + "/".join(sorted(names))


def list_folder(kind: str, folder: str) -> str:
    if not os.path.isdir(folder):
        return ""
    return listing(kind, ((name, found == "folder") for name, found in kinds_in(folder).items()))


def under(path: str, skipped: Collection[str] = ()) -> Iterator[tuple[str, bool]]:
    """A path and all below it, in a fixed order and through links, with whether it is a folder."""

    def descend(folder: str, above: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
        real = os.path.realpath(folder)
        if real in above or real in skipped:
            return
        kinds = kinds_in(folder)
        if above and ("pyvenv.cfg" in kinds or "conda-meta" in kinds):  # an installed Python
            return
        yield folder, True
        prefix = os.path.join(folder, "")
        for name, kind in kinds.items():
            if kind == "file":
                yield prefix + name, False
            elif kind == "folder":
                yield from descend(prefix + name, (*above, real))

    if os.path.isdir(path):
        yield from descend(path, ())
    elif os.path.isfile(path):
        yield path, False


def files_under(path: str) -> list[str]:
    return [file for file, is_folder in under(path) if not is_folder]


def stamps(path: str) -> str:
    """A hash of its files' sizes and times of change, which making a hard link leaves alone."""
    return digest([stamp(file)[:2] for file in files_under(path)])


class Tree(NamedTuple):
    digest: str
    size: int  # in the form that was hashed
    size_on_disk: int
    stamps: str


def tree(path: str, hashes: Hashes, form: Form, skipped: Collection[str] = ()) -> Tree:
    """All that a path holds, with one look at each file."""
    contents, file_stamps = [], []
    for each, is_folder in under(path, skipped):
        name = each[len(path) :].replace(os.sep, "/")
        if is_folder:
            contents.append((name, "", 0))
        else:
            now = stamp(each)
            contents.append((name, *hashes.of(each, form, now)))
            file_stamps.append(now[:2])
    return Tree(
        digest(contents),
        sum(size for _, _, size in contents),
        sum(size for size, _ in file_stamps),
        digest(file_stamps),
    )


def one_by_one(path: str, skipped: Collection[str]) -> list[tuple[str, bool]] | None:
    """All that a named path holds, or None if that is too much to hash unasked."""
    found = list(islice(under(path, skipped), MANY_FILES + 1))
    size = sum(os.path.getsize(file) for file, _ in found[1:])
    return found if len(found) <= MANY_FILES and size <= LARGE_FOLDER_BYTES else None


def outline(folder: str, skipped: Collection[str]) -> str:
    """A hash of the names, sizes and times of the files under a folder."""
    first = islice(under(folder, skipped), MOST_OUTLINED)
    return digest([(path, *stamp(path)[:2]) for path, is_folder in first if not is_folder])


def strings_in(value: object) -> Iterator[str]:
    """Of settings, which may name paths at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)
