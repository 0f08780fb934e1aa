"""A picture as a page shows it: in a format that browsers read, and no larger than needed."""

import io
import warnings
from typing import NamedTuple

from PIL import ExifTags, Image, ImageOps

MAX_HEIGHT = 16000
MAX_PIXELS = 250_000_000
SMALL = 300_000  # bytes. A picture under this is not worth a change
_FOR_BROWSERS = {"JPEG", "PNG", "GIF", "WEBP", "AVIF", "ICO"}


class Fitted(NamedTuple):
    data: bytes
    width: int
    height: int
    ground: str  # "light" or "dark": what must be behind a transparent one


def fit(data: bytes, width: int) -> Fitted:
    """`data` has no metadata, and is kept if scaling would not make it much smaller."""
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses twice its limit
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)
    try:
        source = Image.open(io.BytesIO(data))
        is_small = len(data) <= SMALL and source.format in _FOR_BROWSERS
        is_film = getattr(source, "is_animated", False) and source.format in _FOR_BROWSERS
        is_on_its_side = source.getexif().get(ExifTags.Base.Orientation, 1) > 4
        size = (source.height, source.width) if is_on_its_side else source.size
        source.draft(None, (1, width) if is_on_its_side else (width, 1))  # a JPEG decodes smaller
        image = _in_rgb(ImageOps.exif_transpose(source))
    except Image.DecompressionBombError:
        raise ValueError("it is over the limit of 250 megapixels") from None
    except (OSError, SyntaxError, RuntimeError):
        raise ValueError("it is damaged or cut short") from None
    image.thumbnail((width, MAX_HEIGHT), Image.Resampling.LANCZOS)
    original = Fitted(data, *size, _ground(image))
    if is_small or is_film:
        return original
    # Charts and screenshots keep every pixel, if that is cheap.
    scaled = b"" if source.format == "JPEG" else _webp(image, lossless=True, quality=25)
    if not 0 < len(scaled) <= SMALL:
        # Twice as fast as the default method, for a few per cent more bytes.
        scaled = _webp(image, quality=80 if source.format == "JPEG" else 88, method=2)
    if len(scaled) > 0.7 * len(data) and source.format in _FOR_BROWSERS:
        return original
    return Fitted(scaled, image.width, image.height, original.ground)


def _in_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if profile and image.mode == "CMYK":
        from PIL import ImageCms

        srgb = ImageCms.createProfile("sRGB")
        converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
        image = converted or image
    elif image.mode.startswith("I;16"):  # Pillow would clip it to 255
        image = image.convert("I").point(lambda value: value / 257)
    elif image.mode in ("I", "F"):
        raise ValueError("it holds numbers, not colours; draw it with imshow")
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.info = {"icc_profile": profile} if profile and profile[16:19] == b"RGB" else {}
    return image


def _ground(image: Image.Image) -> str:
    if image.mode != "RGBA":
        return ""
    alpha = image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return ""
    # Ink that is mostly white, with nothing dark in it, was meant for a dark page.
    counts = image.convert("L").histogram(alpha.point(lambda value: 255 if value > 127 else 0))
    dark, white, ink = sum(counts[:64]), sum(counts[224:]), sum(counts)
    return "dark" if white > ink / 4 and dark < ink / 1000 else "light"


def _webp(image: Image.Image, **options: object) -> bytes:
    image.save(out := io.BytesIO(), "webp", icc_profile=image.info.get("icc_profile"), **options)
    return out.getvalue()
