"""One page with a large bibliography, or with many photos, through `build` and `serve`.

`python -m benchmarks.attachments 20000/20000 50` runs any cases: works cited of those in the
file, or a number of photos.
"""

import io
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.measuring import GENERATOR, cost, duration, scratch, show, write
from benchmarks.serving import serving
from benchmarks.texts import bibliography

CASES = ("50/2000", "500/2000", "2000/2000", "50/20000", "500/20000", "50", "500")
PAGE = "content/a/en.md"


def append(root: Path, text: str) -> None:
    with (root / PAGE).open("a", encoding="utf-8") as page:
        page.write(f"\n{text}\n")


def measure(root: Path, more: Iterator[str]) -> None:
    """`more` has the Markdown of three works or photos that the page does not have yet."""
    build = (*GENERATOR, "build", root)
    show("  cold", cost(*build))
    show("  nothing to do", cost(*build))
    append(root, "More prose.")
    show("  a prose edit", cost(*build))
    append(root, next(more))
    show("  one more", cost(*build))

    with serving(root) as server:

        def after(text: str) -> str:
            time.sleep(0.5)
            started = time.perf_counter()
            append(root, text)
            assert server.next_build().startswith("Built")
            return duration(time.perf_counter() - started)

        after(next(more))  # the first edit loads what it needs
        show("  serve: a prose edit; one more", f"{after('Prose.')}; {after(next(more))}")


def aside(write_files: Callable[[Path, int], None], root: Path, count: int) -> None:
    """In another process, since a command's peak memory starts from ours."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_files, root, count).result()


def write_bibliography(root: Path, count: int) -> None:
    write(root, {"content/references.bib": bibliography(count)})


def citations(cited: int, entries: int) -> None:
    show(f"{cited:,} works cited of {entries:,}", "")
    lines = [f"It was shown before [@work{n}]." for n in range(cited + 3)]
    with scratch() as root:
        write(root, {PAGE: "\n\n".join(lines[:cited])})
        aside(write_bibliography, root, entries + 3)
        measure(root, iter(lines[cited:]))


def phone_photo() -> bytes:
    """Twelve megapixels with detail at every scale, lying on its side, with a place."""
    import numpy as np
    from PIL import ExifTags, Image

    draw, size = np.random.default_rng(0), (4032, 3024)
    image = Image.new("RGB", size)
    for columns, share in ((8, 1), (64, 0.3), (512, 0.15), (4032, 0.08)):
        noise = draw.integers(0, 256, (columns * 3 // 4, columns, 3), np.uint8)
        image = Image.blend(image, Image.fromarray(noise).resize(size), share)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 13.0, 0.0)
    image.save(file := io.BytesIO(), "jpeg", quality=92, exif=exif)
    return file.getvalue()


def write_photos(root: Path, count: int) -> None:
    """What follows a JPEG's end makes each a different file, to be scaled anew."""
    data = phone_photo()
    for n in range(count):
        (root / PAGE).with_name(f"IMG_{n}.jpg").write_bytes(data + b"%d" % n)


def photos(count: int) -> None:
    show(f"{count} photos of 12 megapixels", "")
    blocks = [f"/// figure | IMG_{n}.jpg\nA photo.\n///" for n in range(count + 3)]
    with scratch() as root:
        write(root, {PAGE: "\n\n".join(blocks[:count])})
        aside(write_photos, root, count + 3)
        measure(root, iter(blocks[count:]))
        size = (root / "build/offline/a.en.html").stat().st_size
        show("  the single file", f"{size / 1e6:.0f} MB")


def run(cases: Sequence[str] = CASES) -> None:
    for case in cases:
        cited, is_citations, entries = case.partition("/")
        if is_citations:
            citations(int(cited), int(entries))
        else:
            photos(int(case))


if __name__ == "__main__":
    run(sys.argv[1:] or CASES)
