"""MP4 without its metadata, and all that is built like it: MOV, HEIC and AVIF.

Their indexes hold offsets, so nothing moves: what goes becomes padding, filled with zeros.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_TOP = {b"ftyp", b"moov", b"mdat", b"moof", b"mfra", b"sidx", b"styp"}
_NESTED = {b"moov", b"trak", b"mdia", b"minf", b"stbl", b"moof", b"traf"}
_NOTES = {b"udta", b"meta", b"uuid", b"free", b"skip"}
_DATED = {b"mvhd", b"tkhd", b"mdhd"}
# Cameras and drones log their position in other tracks, and in subtitles.
_SEEN_OR_HEARD = {b"vide", b"soun", b"pict", b"auxv"}


class _Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def _boxes(data: bytes, position: int, end: int) -> Iterator[_Box]:
    while position + 8 <= end:
        size, kind = struct.unpack_from(">I4s", data, position)
        body = position + 8
        if size == 1:
            size, body = int.from_bytes(data[body : body + 8]), body + 8
        stop = position + size if size else end
        if not body <= stop <= end:
            raise ValueError("it is cut short")
        yield _Box(kind, position, body, stop)
        position = stop


def _within(data: bytes, start: int, end: int) -> Iterator[_Box]:
    """At any depth."""
    for box in _boxes(data, start, end):
        yield box
        if box.kind in _NESTED:
            yield from _within(data, box.body, box.end)


def _tracks(data: bytes) -> Iterator[tuple[_Box, bytes, dict[bytes, _Box]]]:
    """Each with what it holds, such as b"vide", and the first of each kind of box in it."""
    for track in _within(data, 0, len(data)):
        if track.kind == b"trak":
            parts = {box.kind: box for box in [*_within(data, track.body, track.end)][::-1]}
            yield track, data[parts[b"hdlr"].body + 8 : parts[b"hdlr"].body + 12], parts


def clean(data: bytes) -> bytes:
    out, top = bytearray(data), list(_boxes(data, 0, len(data)))

    def erase(start: int, size: int) -> None:
        out[start : start + size] = bytes(max(0, min(size, len(data) - start)))

    def free(box: _Box) -> None:
        out[box.start + 4 : box.start + 8] = b"free"
        erase(box.body, box.end - box.body)

    for box in _within(data, 0, len(data)):
        if box.kind in _NOTES:
            free(box)
        elif box.kind in _DATED:
            erase(box.body + 4, 16 if data[box.body] else 8)
    for box in top:
        if box.kind == b"meta" and data[box.body + 20 : box.body + 24] == b"pict":
            out[box.start : box.end] = data[box.start : box.end]  # here it holds the picture
            for name, extents in _notes_among_items(data, box):
                out[name : name + 4] = b"free"
                for extent in extents:
                    erase(*extent)
        elif box.kind not in _TOP:
            free(box)
    for track, holds, parts in _tracks(data):
        if holds not in _SEEN_OR_HEARD:
            if any(box.kind == b"moof" for box in top):
                raise ValueError("it is a stream with a track of data, which may hold positions")
            for extent in _chunks(data, parts):
                erase(*extent)
            free(track)
    return bytes(out[: top[-1].end])


def _chunks(data: bytes, parts: dict[bytes, _Box]) -> Iterator[tuple[int, int]]:
    """Where a track's samples lie."""

    def table(kind: bytes, row: str, skip: int = 4) -> list[tuple[int, ...]]:
        start = parts[kind].body + skip + 4
        size = int.from_bytes(data[start - 4 : start]) * struct.calcsize(row)
        return list(struct.iter_unpack(row, data[start : start + size]))

    offsets = table(b"stco", ">I") if b"stco" in parts else table(b"co64", ">Q")
    counts = {first: count for first, count, _ in table(b"stsc", ">III")}
    [uniform] = struct.unpack_from(">I", data, parts[b"stsz"].body + 4)
    sizes = [] if uniform else [size for [size] in table(b"stsz", ">I", 8)]
    done = count = 0
    for number, [offset] in enumerate(offsets, 1):
        count = counts.get(number, count)
        yield offset, uniform * count or sum(sizes[done : done + count])
        done += count


def _notes_among_items(data: bytes, meta: _Box) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """A still picture's Exif and XMP: where each one's type is named, and where it lies."""
    parts = {box.kind: box for box in _boxes(data, meta.body + 4, meta.end)}
    listing, names = parts[b"iinf"], {}
    for item in _boxes(data, listing.body + (8 if data[listing.body] else 6), listing.end):
        name = item.body + (10 if data[item.body] > 2 else 8)
        if data[name : name + 4] in (b"Exif", b"mime", b"uri "):
            names[int.from_bytes(data[item.body + 4 : name - 2])] = name
    position = parts[b"iloc"].body

    def take(size: int) -> int:
        nonlocal position
        if (position := position + size) > parts[b"iloc"].end:
            raise ValueError("it is cut short")
        return int.from_bytes(data[position - size : position])

    version = take(4) >> 24
    # How many bytes each kind of number takes.
    offset_size, length_size = divmod(take(1), 16)
    base_size, index_size = divmod(take(1), 16)
    id_size = 4 if version > 1 else 2
    for _ in range(take(id_size)):
        item_id = take(id_size)
        is_inline = version > 0 and take(2) & 15 == 1
        take(2)  # the file that holds it
        start = take(base_size) + (parts[b"idat"].body if is_inline else 0)
        extents = []
        for _ in range(take(2)):
            take(index_size if version else 0)
            extents.append((start + take(offset_size), take(length_size)))
        if item_id in names:
            yield names[item_id], extents


def video_size(data: bytes) -> tuple[int, int]:
    """As it is shown; zeros if it does not say."""
    for _, holds, parts in _tracks(data):
        if holds == b"vide" and b"tkhd" in parts:
            upright, *_, width, height = struct.unpack_from(">11i", data, parts[b"tkhd"].end - 44)
            return (width >> 16, height >> 16) if upright else (height >> 16, width >> 16)
    return 0, 0
