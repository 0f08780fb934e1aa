"""Learns from access times what was read, whether by Python, by C or by another program.

Every copy, link and folder that a job is handed gets an access time of 0. The author's own files
are never touched.
"""

import os
import stat
import tempfile
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from generator.reads.disk import stamps
from generator.reads.inventory import Entry, Inventory
from generator.reads.journal import UNSTEADY, Read


def is_ours(at: str, entry: Entry) -> bool:
    """Whether we can set its times. A link that had to be a hard one is the author's own file."""
    if not entry.is_linked:
        return True
    return os.path.islink(at) and os.utime in os.supports_follow_symlinks


def forget_access(path: str) -> None:
    found = os.lstat(path)
    if found.st_atime:
        is_link = stat.S_ISLNK(found.st_mode)
        os.utime(path, ns=(0, found.st_mtime_ns), follow_symlinks=not is_link)


@cache
def records_access(scratch: Path, linked: bool) -> bool:
    """Whether the file system there notes that a file, or a link to one, was read."""
    scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        probe = Path(folder, "file")
        probe.write_bytes(b"x")
        try:
            if linked:
                probe = Path(folder, "link")
                probe.symlink_to("file")
            forget_access(str(probe))
        except (OSError, NotImplementedError):
            return False
        probe.read_bytes()
        return probe.lstat().st_atime > 0


def accessed(
    folder: str, inventory: Inventory, excused: Collection[str], scratch: Path
) -> Iterator[Read]:
    """The reads that the access times tell of, but for the `excused` names."""
    is_recorded = cache(lambda linked: records_access(scratch, linked))
    for name, entry in inventory.entries.items():
        at = f"{folder}/{name}"
        if name in excused:
            continue
        if entry.kind == "folder":
            kind, was_read = "list", os.path.isdir(at) and os.stat(at).st_atime > 0
        elif is_recorded(entry.is_linked) and is_ours(at, entry):
            kind, was_read = "code" if entry.code else "file", _was_read_or_moved(at)
        else:  # every file counts, but for Python's: the hooks see which modules are imported
            kind, was_read = "file", not entry.code
        if was_read:
            yield Read(kind, name, inventory.value(kind, name))
            if entry.links_to_source and stamps(entry.source) != entry.stamp:
                yield Read(kind, name, UNSTEADY)


def _was_read_or_moved(path: str) -> bool:
    try:
        return os.lstat(path).st_atime > 0
    except OSError:
        return True
