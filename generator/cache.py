"""Results stored under the hash of everything that made them."""

import hashlib
import os
import pickle
import re
import shutil
import struct
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# How many days an entry outlives its last use. Trained runs are never dropped.
LIFETIMES = {"text": 1, "scratch": 1, "originals": 1, "derived": 30}
_OURS = re.compile(r"[0-9a-f]{24}([-.][\w.]+)?")


def digest(*parts: object) -> str:
    """`parts` are bytes, or plain values whose `repr` says all about them."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:24]


def write_aside(path: Path, chunks: Iterable[bytes]) -> None:
    """Write and then rename, so that `path` is never half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(path)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def _seal(data: bytes) -> bytes:
    """Its length and checksum."""
    return struct.pack("<QI", len(data), zlib.crc32(data))


class Cache:
    """A key reads "kind/hash". A damaged entry counts as missing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[str] = set()

    def get(self, key: str) -> bytes | None:
        self.used.add(key)
        try:
            with (self.folder / key).open("rb", buffering=0) as file:
                seal, data = file.read(len(_seal(b""))), file.readall()
        except FileNotFoundError:
            return None
        return data if seal == _seal(data) else None

    def put(self, key: str, data: bytes) -> None:
        self.used.add(key)
        write_aside(self.folder / key, [_seal(data), data])

    def memo(self, parts: object, compute: Callable[[], T]) -> T:
        """For the quick steps of a build, whose results only this process reads."""
        key = f"text/{digest(parts)}"
        if (data := self.get(key)) is not None:
            return pickle.loads(data)
        value = compute()
        self.put(key, pickle.dumps(value))
        return value

    def prune(self) -> None:
        """Only names of our own shape are deleted: the folder may hold somebody else's files."""
        for kind, days in LIFETIMES.items():
            if not (self.folder / kind).is_dir():
                continue
            cutoff = time.time() - 86400 * days
            for entry in os.scandir(self.folder / kind):
                is_unused = f"{kind}/{entry.name}" not in self.used
                if is_unused and _OURS.fullmatch(entry.name) and entry.stat().st_mtime < cutoff:
                    _remove(Path(entry))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()
