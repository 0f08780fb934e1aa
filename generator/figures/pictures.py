"""A figure's pixels, and the files that they are published as."""

import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image, ImageChops

from generator.figures import style
from generator.figures.dark import Pixels


def pixels_of(figure: Figure) -> Pixels:
    figure.set_dpi(style.DPI)
    red, green, blue, alpha = to_rgba(figure.get_facecolor())
    figure.set_facecolor([1 - alpha + alpha * channel for channel in (red, green, blue)])  # type: ignore[arg-type]
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def picture(light: Pixels, dark: Pixels | None, kind: str) -> dict[str, Any]:
    # matplotlib pushes square axes against their colour bar, and leaves the room on one side.
    [inked] = np.nonzero((light != light[0, 0]).any(axis=(0, 2)))
    shift = (light.shape[1] - 1 - inked[-1] - inked[0]) // 2 if inked.size else 0
    height, width = (round(100 * side / style.DPI) for side in light.shape[:2])
    return {
        "light": _encoded(np.roll(light, shift, axis=1), kind),
        "dark": None if dark is None else _encoded(np.roll(dark, shift, axis=1), "webp"),
        "width": width,
        "height": height,
    }


def _encoded(pixels: Pixels, kind: str) -> NDArray[np.uint8]:
    """The bytes of a file, as an array, which a result stores apart and loads only when used."""
    image = Image.fromarray(pixels).convert("RGB")
    # With a palette, a chart takes a third of the bytes. A picture that would suffer keeps its own.
    indexed = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette, paper = np.reshape(indexed.getpalette() or [], (-1, 3)), np.asarray(indexed)[0, 0]
    palette[paper] = pixels[0, 0, :3]  # exactly, or the picture's edge would show on the page
    indexed.putpalette(palette.ravel().tolist())
    change = np.asarray(ImageChops.difference(image, indexed.convert("RGB")))
    # WebP has a limit. Browsers go by a picture's content, and not by its name.
    kind = kind if max(image.size) < 2**14 else "png"
    chosen = indexed if change.max() <= 24 else image
    chosen.save(file := io.BytesIO(), kind, lossless=True)
    return np.frombuffer(file.getvalue(), np.uint8)
