"""Reading an author's files, however they were saved."""

import codecs
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from generator.faults import Place, error

SOURCES = ("content", "templates", "assets")  # the folders that make a project
MAX_SOURCE_BYTES = 10_000_000

# Line ends mean nothing in these. Any other file is taken byte for byte.
_TEXT = (".py", ".csv", ".tsv", ".txt", ".toml", ".json", ".jsonl", ".yaml", ".yml", ".md", ".svg")


def read_source(root: Path, file: str) -> str:
    path = root / file
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise error(Place(file), "the file is over the limit of 10 MB; split it")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as failure:
        line = failure.object.count(b"\n", 0, failure.start) + 1
        raise error(Place(file, line), "the file is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise error(Place(file), "the file holds zero bytes, as UTF-16 does; save it as UTF-8")
    return composed(text)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def chunks(path: str | Path) -> Iterator[bytes]:
    with open(path, "rb") as file:  # noqa: PTH123  (there may be a million)
        while chunk := file.read(2**20):
            # No chunk ends between a carriage return and its line feed.
            while chunk.endswith(b"\r") and (following := file.read(1)):
                chunk += following
            yield chunk


def is_text(path: str | Path) -> bool:
    """By its name."""
    return str(path).lower().endswith(_TEXT)


def text_chunks(path: str | Path) -> Iterator[bytes]:
    """A text file without its byte-order mark and with plain line ends, or any other as it is."""
    if not is_text(path) or any(b"\0" in chunk for chunk in chunks(path)):
        yield from chunks(path)
        return
    for number, chunk in enumerate(chunks(path)):
        if number == 0:
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
        yield chunk.replace(b"\r\n", b"\n")


def read_data(path: Path) -> bytes:
    return b"".join(text_chunks(path))


def is_litter(name: str) -> bool:
    """What editors, Python and file managers leave about."""
    known = name in ("__pycache__", "Thumbs.db", "desktop.ini")
    return known or name.startswith((".", "#", "~$")) or name.endswith(("~", ".bak", ".tmp"))


def walk(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A file, or the files under a folder, in a fixed order and through links."""
    if path.is_file():
        yield path
    elif path.is_dir() and (real := path.resolve()) not in above:
        for child in sorted(path.iterdir()):
            if not is_litter(child.name):
                yield from walk(child, (*above, real))


def relative(path: Path, start: Path) -> str:
    """On Windows no such path leads to another drive, and the absolute one serves."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return path.as_posix()
