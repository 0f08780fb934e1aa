"""Tells a file's format by its first bytes, since names mislead, and removes its metadata."""

import base64
import re
import struct
from collections.abc import Callable

from generator.media import drawings, matroska, mp4, rasters


def _svg(data: bytes) -> bytes:
    return drawings.svg(data, clean_embedded)


# Each format's usual suffix, how it begins, and what cleans it.
_FORMATS: list[tuple[str, bytes, Callable[[bytes], bytes]]] = [
    (".jpg", rb"\xff\xd8\xff", rasters.jpeg),
    (".png", rb"\x89PNG", rasters.png),
    (".gif", rb"GIF8[79]a", rasters.gif),
    (".webp", rb"RIFF....WEBP", rasters.webp),
    (".tif", rb"II[*+]\0|MM\0[*+]", rasters.tiff),
    (".bmp", rb"BM....\0\0\0\0", bytes),
    (".ico", rb"\0\0\x01\0.\0", bytes),
    (".avif", rb"....ftypavi[fs]", mp4.clean),
    (".heic", rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", mp4.clean),
    (".mp4", rb"....(ftyp|moov|mdat|wide|free)", mp4.clean),
    (".webm", rb"\x1a\x45\xdf\xa3", matroska.clean),
    (".pdf", rb"\s*%PDF-", drawings.pdf),
    (".svgz", rb"\x1f\x8b", _svg),
    (".svg", rb"(\xef\xbb\xbf)?\s*<(?!(?i:!doctype html|html))|\xff\xfe<\0|\xfe\xff\0<", _svg),
]
_EMBEDDED = re.compile(r"(data:(?:image|video)/[\w.+-]+;base64,)([\w+/=\s]+)")


def format_of(data: bytes) -> str:
    """Its usual suffix, or nothing if it is not a picture or a video that we know."""
    return next((name for name, start, _ in _FORMATS if re.match(start, data, re.DOTALL)), "")


def clean(data: bytes) -> bytes:
    """Raises `ValueError` for a damaged file, of which nothing can be promised."""
    cleaners = {name: cleaner for name, _, cleaner in _FORMATS}
    try:
        return cleaners.get(format_of(data), bytes)(data)
    except (struct.error, LookupError, EOFError, RecursionError, OSError):
        raise ValueError("it is damaged or cut short") from None


def clean_embedded(text: str, has_scripts: bool = False) -> str:
    """The pictures that a drawing or a page holds as `data:` addresses."""

    def cleaned(found: re.Match[str]) -> str:
        try:
            return found[1] + base64.b64encode(clean(base64.b64decode(found[2] + "=="))).decode()
        except ValueError:
            if has_scripts:  # one may hold only the start of an address, and add the rest
                return found[0]
            raise ValueError("a picture inside it is damaged or cut short") from None

    return _EMBEDDED.sub(cleaned, text) if ";base64," in text else text
