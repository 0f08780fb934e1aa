"""The files that pages show or link. Each is cleaned and scaled once, into the cache."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from generator.cache import Cache, digest
from generator.files import relative
from generator.hashes import Hashes
from generator.installation import fingerprint
from generator.media.suffixes import CLEANED, FRAMES, NOT_CLEANED, media_type

MAX_BYTES = 500_000_000
# Twice the width of the text column and of a wide figure, for screens with two pixels to a point.
COLUMN, WIDE = 1400, 2000
_FRAME_SIZE = {"width": 700, "height": 450}  # as high as Plotly draws
_NOT_SHOWN = {".heic": "JPEG", ".pdf": "SVG or PNG", ".svgz": "plain SVG"}  # with what to export

Kind = Literal["picture", "video", "frame", "file"]


@dataclass(frozen=True)
class Medium:
    kind: Kind
    suffix: str
    digest: str  # of the published bytes
    size: int
    width: int = 0  # in pixels; 0 where the file does not say
    height: int = 0
    ground: str = ""  # "light" or "dark": what must be behind a transparent picture
    warning: str = ""
    read: Callable[[], bytes] = field(default=bytes, repr=False, compare=False)


_Made = tuple[Medium, bytes]


class Library:
    """Its methods raise `ValueError` for a file that cannot be published, with the reason."""

    def __init__(self, root: Path, cache: Cache, hashes: Hashes) -> None:
        self.root, self.cache, self.hashes = root, cache, hashes
        self._shown: dict[tuple[Path, int], Medium] = {}  # each language asks, and asks twice

    def linked(self, path: Path) -> Medium:
        """For download: a picture keeps its pixels."""
        _check_cleanable(path)
        if path.suffix.lower() not in CLEANED:
            return Medium("file", path.suffix, *self.hashes.of(path), read=path.read_bytes)
        return self._once(path, "linked", lambda: _made("file", path.suffix, _cleaned(path)))

    def shown(self, path: Path, width: int = COLUMN) -> Medium:
        if (path, width) not in self._shown:
            _check_cleanable(path)
            if path.suffix.lower() in FRAMES:
                self._shown[path, width] = self._frame(path)
            else:
                self._shown[path, width] = self._once(path, width, partial(_fitted, path, width))
        return self._shown[path, width]

    def _once(self, path: Path, how: object, make: Callable[[], _Made]) -> Medium:
        if (source := self.hashes.of(path)).size > MAX_BYTES:
            raise ValueError("it is over the limit of 500 MB; link to it on another host")
        key = f"derived/{digest(fingerprint(), source, path.suffix, how)}"

        def stored() -> _Made:
            medium, data = make()
            self.cache.put(key, data)
            return medium, data

        self.cache.used.add(key)
        medium = self.cache.memo(key, lambda: stored()[0])
        return replace(medium, read=lambda: self.cache.get(key) or stored()[1])

    def _frame(self, path: Path) -> Medium:
        def addresses() -> list[str]:
            from generator.media.iframes import loading_tags

            return [a for tag in loading_tags(_text(path)) for a in tag.addresses.values()]

        named = self.cache.memo(("frame", fingerprint(), self.hashes.of(path)), addresses)
        remote = [address for address in named if re.match(r"(?i)(https?:)?//", address)]
        parts = {a: self.linked(self._beside(path, a)) for a in named if a not in remote}

        def make() -> _Made:
            from generator.media.formats import clean_embedded
            from generator.media.iframes import with_addresses

            inside = {
                address: f"data:{media_type(part.suffix)};charset=utf-8;base64,"
                + base64.b64encode(part.read()).decode()
                for address, part in parts.items()
            }
            html = with_addresses(clean_embedded(_text(path), has_scripts=True), inside)
            data = html.encode("utf-8-sig")  # the mark outweighs what the host and the file say
            warning = ""
            if remote:
                warning = f"it asks another host for {remote[0]}, so it will fail offline"
            return _made("frame", ".html", data, **_FRAME_SIZE, warning=warning)

        return self._once(path, parts, make)

    def _beside(self, frame: Path, address: str) -> Path:
        path = frame.parent / unquote(re.split("[?#]", address)[0])
        if relative(path, self.root).startswith("../") or not path.is_file():
            raise ValueError(f'it loads "{address}", which is not a file of the project')
        return path


def _check_cleanable(path: Path) -> None:
    if path.suffix.lower() in NOT_CLEANED:
        raise ValueError(
            "its metadata, such as a place or a name, cannot be removed from this format; export "
            "it as JPEG, PNG, SVG or MP4, or link to a .zip of it to publish it as it is"
        )


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8; save it as UTF-8") from None


def _made(kind: Kind, suffix: str, data: bytes, **details: Any) -> _Made:
    """`details` are the other fields of its `Medium`."""
    return Medium(kind, suffix, digest(data), len(data), **details), data


def _cleaned(path: Path) -> bytes:
    from generator.media.formats import clean

    return clean(path.read_bytes())


def _fitted(path: Path, max_width: int) -> _Made:
    from generator.media import matroska, mp4
    from generator.media.formats import format_of

    data = _cleaned(path)
    match suffix := format_of(data):
        case "":
            is_pointer = data.startswith(b"version https://git-lfs")
            reason = "run git lfs pull" if is_pointer else "the page will show its text instead"
            return _made("picture", path.suffix, data, warning=f"it is not a picture; {reason}")
        case _ if suffix in _NOT_SHOWN:
            raise ValueError(f"browsers cannot show this format; export it as {_NOT_SHOWN[suffix]}")
        case ".mp4" | ".webm":
            width, height = mp4.video_size(data) if suffix == ".mp4" else matroska.video_size(data)
            return _made("video", suffix, data, width=width, height=height)
        case ".svg":
            return _made("picture", suffix, data, ground="light")
    from generator.media.photos import fit

    data, width, height, ground = fit(data, max_width)
    return _made("picture", format_of(data), data, width=width, height=height, ground=ground)
