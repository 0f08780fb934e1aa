"""What files hold, as hashes. A file is read again only when its size, times or inode change."""

import ast
import hashlib
import marshal
import os
import threading
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from generator.cache import Cache
from generator.files import chunks, is_text, text_chunks

_parsing = threading.Lock()
Stamp = tuple[int, int, int, int]  # size, times of modification and of change, inode
# As it is; without what `read_data` removes; or as Python reads it, without comments and layout.
Form = Literal["bytes", "text", "code"]


class Content(NamedTuple):
    digest: str
    size: int


def stamp(path: str | Path) -> Stamp:
    found = os.stat(path)  # noqa: PTH116  (there may be a million)
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def content(parts: Iterable[bytes]) -> Content:
    hasher, size = hashlib.sha256(), 0
    for part in parts:
        hasher.update(part)
        size += len(part)
    return Content(hasher.hexdigest()[:24], size)


def syntax_tree(source: bytes | str) -> ast.Module:
    """Before Python 3.11.8, two threads that parse at once can make each other fail."""
    with _parsing:
        return ast.parse(source)


def code_content(source: bytes | str) -> Content:
    """Without comments and layout. Source that cannot be parsed counts as it is."""
    try:
        return content([_spelt_out(syntax_tree(source)).encode()])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return content([source.encode() if isinstance(source, str) else source])


def _spelt_out(node: object) -> str:
    """The same on every version of Python, which `ast.dump` is not. Kept runs rely on that."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # versions split its text at different places
        text = "".join(str(v.value) if isinstance(v, ast.Constant) else "\0" for v in node.values)
        fields = [value for value in node.values if not isinstance(value, ast.Constant)]
        return f"f{text!a}{_spelt_out(fields)}"
    if isinstance(node, ast.AST):
        given = [(k, v) for k, v in sorted(ast.iter_fields(node)) if v not in (None, [])]
        return f"{type(node).__name__}({','.join(f'{k}={_spelt_out(v)}' for k, v in given)})"
    if isinstance(node, list):
        return f"[{','.join(map(_spelt_out, node))}]"
    return ascii(node)


def form_of(path: str) -> Form:
    """In which a job is handed this file."""
    return "text" if is_text(path) else "bytes"


def _read(path: str | Path, form: Form) -> Content:
    if form == "code":
        return code_content(Path(path).read_bytes())
    return content(text_chunks(path) if form == "text" else chunks(path))


def _wait_out_tick(now: Stamp) -> bool:
    """A file saved within this tick of the clock could be saved again under the same stamp.

    Gives False, without waiting, if reading it a second time later is quicker.
    """
    size, modified, changed, _ = now
    tick = 20_000_000 if modified % 10**9 else 2 * 10**9  # some disks count in whole seconds
    clock = time.time_ns()
    nanoseconds = tick - min(abs(clock - modified), abs(clock - changed))
    if nanoseconds >= size:  # at a byte a nanosecond
        return False
    if nanoseconds > 0:
        time.sleep(nanoseconds / 1e9)
    return True


class Hashes:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._has_news = False

    @cached_property
    def _known(self) -> dict[tuple[str, Form], tuple[Stamp, str, int]]:
        return marshal.loads(data) if (data := self.cache.get("hashes")) else {}

    def of(self, path: str | Path, form: Form = "bytes", now: Stamp | None = None) -> Content:
        """`now` is its stamp, if the caller has just taken that."""
        now, key = now or stamp(path), (str(path), form)
        if (known := self._known.get(key)) and known[0] == now:
            return Content(known[1], known[2])
        is_settled = _wait_out_tick(now)
        found = _read(path, form)
        if is_settled:
            self._known[key] = (now, *found)
            self._has_news = True
        return found

    def save(self) -> None:
        """Of the files that are still there."""
        if self._has_news:
            self._has_news = False
            known = self._known.copy()  # other threads may add to it
            there = {key: value for key, value in known.items() if os.access(key[0], os.F_OK)}
            self.cache.put("hashes", marshal.dumps(there))
