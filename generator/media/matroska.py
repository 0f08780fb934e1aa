"""WebM and MKV without their metadata. Nothing moves: what goes becomes padding."""

from collections.abc import Iterator

# The segment, its info, tracks, a track, and a track's picture.
_NESTED = {0x18538067, 0x1549A966, 0x1654AE6B, 0xAE, 0xE0}
# Tags, attachments, title, date, three file names, a track's name, and checksums over those.
_NOTES = {0x1254C367, 0x1941A469, 0x7BA9, 0x4461, 0x7384, 0x3C83AB, 0x3E83BB, 0x536E, 0xBF}
_VOID, _WIDTH, _HEIGHT = 0xEC, 0xB0, 0xBA


def _elements(data: bytes) -> Iterator[tuple[int, int, int, int]]:
    """With those inside the headers: each one's id, start, body and end."""
    position = 0
    while position < len(data):
        # An id and then a size. The leading zeros of each tell how many bytes it takes.
        size_start = position + 9 - data[position].bit_length()
        width = 9 - data[size_start].bit_length()
        kind, body = int.from_bytes(data[position:size_start]), size_start + width
        all_ones = 128**width - 1
        size = int.from_bytes(data[size_start:body]) & all_ones
        if kind in _NESTED or size == all_ones:  # a live recording does not know its sizes
            position = body
        elif body + size > len(data):
            raise ValueError("it is cut short")
        else:
            yield kind, position, body, body + size
            position = body + size


def clean(data: bytes) -> bytes:
    out = bytearray(data)
    for kind, start, _, end in _elements(data):
        if kind in _NOTES or kind == _VOID:
            width = min(end - start - 1, 8)
            size = end - start - 1 - width
            out[start:end] = bytes([_VOID]) + (128**width | size).to_bytes(width) + bytes(size)
    return bytes(out)


def video_size(data: bytes) -> tuple[int, int]:
    """Zeros if it does not say."""
    numbers = {kind: data[body:end] for kind, _, body, end in _elements(data) if end - body <= 8}
    return int.from_bytes(numbers.get(_WIDTH, b"")), int.from_bytes(numbers.get(_HEIGHT, b""))
