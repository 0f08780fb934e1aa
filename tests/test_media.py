"""An author's pictures, videos and frames: what is published of them, and how they are shown."""

import base64
import io
import re
import struct
from html import unescape

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin
from pypdf import PdfReader

from generator.faults import BuildError
from generator.media import matroska, mp4, photos
from generator.media.formats import clean
from tests.driving import snapshot

SECRET = b"SECRET"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def photo(kind, size=(40, 24), **options):
    """As a phone saves it: lying on its side, with a place, an author and a colour profile."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET"
    (text := PngImagePlugin.PngInfo()).add_text("Author", "SECRET")
    notes = {"exif": exif.tobytes(), "xmp": b"<x>SECRET</x>", "comment": SECRET, "pnginfo": text}
    noise = np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
    Image.fromarray(noise).save(file := io.BytesIO(), kind, icc_profile=PROFILE, **notes, **options)
    return file.getvalue()


def as_shown(data):
    image = Image.open(io.BytesIO(data))
    return image.info.get("icc_profile"), np.asarray(ImageOps.exif_transpose(image)).tolist()


@pytest.mark.parametrize("kind", ["jpeg", "png", "gif", "webp", "avif", "tiff"])
def test_a_picture_loses_its_metadata_and_nothing_else(kind):
    data = photo(kind)
    assert SECRET in data
    assert SECRET not in clean(data)
    assert as_shown(clean(data)) == as_shown(data)


def test_what_follows_a_photo_goes():
    data = photo("jpeg", progressive=True)
    assert clean(data + photo("jpeg") + SECRET) == clean(data)


@pytest.mark.parametrize("kind", ["jpeg", "png", "gif", "webp", "avif", "tiff"])
def test_a_damaged_picture_is_refused_or_cleaned(kind):
    data, random = photo(kind), np.random.default_rng(0)
    refused = 0
    for end in random.integers(16, len(data), 40):
        try:
            clean(data[:end])
        except ValueError:
            refused += 1
    assert refused


def test_a_drawing_keeps_only_what_is_drawn():
    inside = base64.b64encode(photo("png")).decode()
    drawing = f"""<?xml version="1.0" encoding="ISO-8859-1"?><!-- SECRET -->
    <!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>
    <svg xmlns="&ns;" xmlns:e="urn:editor" xmlns:xlink="http://www.w3.org/1999/xlink"
      e:export-filename="/home/SECRET" content="SECRET"><metadata><a>SECRET</a></metadata><e:view
      >SECRET</e:view><text x="1">é &lt; <tspan/></text><image xlink:href="file:///SECRET.png"/><use
      xlink:href="#a"/><image href="data:image/png;base64,{inside}"/></svg>"""
    assert clean(drawing.encode("latin-1")).decode() == (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'
        '<text x="1">é &lt; <tspan/></text><image/><use xlink:href="#a"/><image href="data:image/'
        f'png;base64,{base64.b64encode(clean(photo("png"))).decode()}"/></svg>'
    )


def test_a_pdf_loses_its_author():
    (figure := Figure()).text(0, 0, "kept")
    figure.savefig(file := io.BytesIO(), format="pdf", metadata={"Author": "SECRET"})
    assert SECRET in file.getvalue()
    assert SECRET not in (cleaned := clean(file.getvalue()))
    assert PdfReader(io.BytesIO(cleaned)).pages[0].extract_text() == "kept"


def box(kind, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


def track(holds, offset):
    """With one sample of six bytes, and a quarter turn."""
    tables = [
        box(b"stco", struct.pack(">III", 0, 1, offset)),
        box(b"stsc", struct.pack(">IIIII", 0, 1, 1, 1, 1)),
        box(b"stsz", struct.pack(">IIII", 0, 0, 1, 6)),
    ]
    shape = struct.pack(">11i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30, 160 << 16, 90 << 16)
    media = box(b"mdia", box(b"hdlr", bytes(8), holds), box(b"minf", box(b"stbl", *tables)))
    return box(b"trak", box(b"tkhd", bytes(4), SECRET, bytes(30), shape), media)


MP4 = box(b"ftyp", b"isom") + box(b"mdat", b"frames", SECRET) + box(b"uuid", SECRET)
MP4 += box(b"moov", track(b"vide", 20), track(b"meta", 26), box(b"udta", SECRET))
# A segment of unknown size: its title, a track of 160 by 90, a cluster, and tags.
WEBM = bytes.fromhex("1a45dfa380 18538067ff 1549a96689 7ba986") + SECRET
WEBM += bytes.fromhex("1654ae6b8a ae88 e086 b081a0 ba815a 1f43b67586") + b"frames"
WEBM += bytes.fromhex("1254c36786") + SECRET


@pytest.mark.parametrize(
    ("kind", "data", "size"),
    [(mp4, MP4, (90, 160)), (matroska, WEBM, (160, 90))],
    ids=["mp4", "webm"],
)
def test_a_video_loses_its_notes_and_its_frames_stay_in_place(kind, data, size):
    cleaned = clean(data)
    assert SECRET not in cleaned
    assert (cleaned.index(b"frames"), len(cleaned)) == (data.index(b"frames"), len(data))
    assert kind.video_size(cleaned) == size


def test_a_large_photo_is_scaled_once_and_a_linked_one_is_whole(build, tmp_path, monkeypatch):
    data = photo("jpeg", (600, 2800), quality=95)
    prose = "![A photo](p.JPG) [whole](p.JPG) ![](data:image/png;base64,{})"
    prose = prose.format(base64.b64encode(photo("png")).decode())
    build({"content/a/p.JPG": data, "content/a/en.md": prose})
    monkeypatch.setattr(photos, "fit", None)
    build({"content/a/en.md": f"{prose} More."})
    files = tmp_path / "build/site/files"
    with Image.open(next(files.glob("*.webp"))) as shown:
        assert (shown.size, shown.info["icc_profile"]) == ((1400, 300), PROFILE)
    assert next(files.glob("*.JPG")).read_bytes() == clean(data)
    published = snapshot(tmp_path / "build")
    assert b'alt="A photo" width="1400" height="300"' in published["site/en/a/index.html"]
    inside = re.findall(rb";base64,([\w+/=]+)", published["offline/a.en.html"])
    assert not any(SECRET in each for each in [*published.values(), *map(base64.b64decode, inside)])


def test_a_single_file_leads_to_the_site_for_a_photo_in_full_size(build, tmp_path):
    data, single = photo("jpeg", (600, 2800), quality=95), tmp_path / "build/offline/a.en.html"
    prose = "[![A photo](p.jpg)](p.jpg) [small](s.jpg)"
    build({"content/a/p.jpg": data, "content/a/s.jpg": photo("jpeg"), "content/a/en.md": prose})
    assert re.findall(r'<a href="data:[^>]* download="(.*?)"', single.read_text()) == ["s.jpg"]
    build({"content/site.toml": "base_url = 'https://example.org'"})
    [path] = re.findall(r'<a href="https://example.org/(files/.*?)"><img', single.read_text())
    assert (tmp_path / "build/site" / path).read_bytes() == clean(data)


@pytest.mark.parametrize(("ink", "ground"), [("black", "light"), ("white", "dark")])
def test_a_transparent_picture_is_put_on_the_paper_that_its_ink_needs(ink, ground):
    (image := Image.new("RGBA", (9, 9))).paste(ink, (2, 2, 7, 7))
    image.save(file := io.BytesIO(), "png")
    assert photos.fit(file.getvalue(), 1400).ground == ground


PAPER = """
/// figure | pair
    data: false
/// figure | left.png
    width: 50%
Left.
///
/// figure | curve
///
Both: @fig:left and @fig:curve of @fig:pair.
///

/// figure | clip.mp4
    loop: true
///

/// figure | demo.html
    height: 200
A demo.
///
"""
DEMO = """<link rel="icon" href="none.ico"><p id="said"></p><img src="left.png">
<script src="demo.js"></script>"""
SCRIPT = """let reach = "the page"; try { parent.document.title } catch { reach = "nothing" }
said.textContent = `Zażółć & "${reach}"`;"""
FIGURES = """
import matplotlib.pyplot as plt
def curve():
    return plt.plot([0, 1])[0].axes
"""


def test_groups_videos_and_frames(build, tmp_path, visit):
    files = {"en.md": PAPER, "left.png": photo("png"), "clip.mp4": MP4, "figures.py": FIGURES}
    files |= {"demo.html": DEMO, "demo.js": SCRIPT}
    assert build({f"content/a/{name}": data for name, data in files.items()}).warnings == []
    out = tmp_path / "build"
    assert not list(out.glob("site/figures/*/*.json"))
    html = (out / "site/en/a/index.html").read_text("utf-8").replace("\xa0", " ")
    captions = re.findall(r"(?s)<figcaption>(.*?)</figcaption>", html)
    assert [" ".join(unescape(re.sub("<.*?>", "", c)).split()) for c in captions] == [
        "(a) Left.",
        "(b)",
        "Figure 1. Both: Figure 1a and Figure 1b of Figure 1.",
        "Figure 2.",
        "Figure 3. A demo.",
    ]
    assert re.search(r'<video src="[^"]*clip[^>]* loop autoplay muted', html)
    for edition in ("site/en/a/index.html", "offline/a.en.html"):
        with visit(out / edition, color_scheme="dark") as page:
            page.locator("iframe").scroll_into_view_if_needed()
            frame = page.frame_locator("iframe")
            assert frame.locator("#said:not(:empty)").inner_text() == 'Zażółć & "nothing"'
            assert frame.locator("img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 24
            left, right = (part.bounding_box() for part in page.locator(".parts > *").all())
            assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
            assert page.locator(".dark img").is_visible()
            page.emulate_media(media="print")
            assert not page.locator(".dark img").is_visible()


@pytest.mark.parametrize(
    ("prose", "files", "says"),
    [
        ("![](a.png)", {"a.png": photo("png")[:99]}, '"a.png": it is damaged or cut short'),
        ("![](a.heic)", {"a.heic": box(b"ftyp", b"heic")}, "export it as JPEG"),
        ("[raw](a.dng)", {"a.dng": photo("tiff")}, "link to a .zip"),
        ("![](a.html)", {"a.html": "<img src=b.png>"}, 'it loads "b.png", which is not a file'),
        ("/// figure | a.svg\n  loop: true\n///", {"a.svg": "<svg/>"}, '"loop" is for a video'),
        ("/// figure | a.svg\n  width: 5;x\n///", {"a.svg": "<svg/>"}, 'cannot use "5;x"'),
    ],
)
def test_faults(build, prose, files, says):
    with pytest.raises(BuildError) as failure:
        build({f"content/a/{name}": data for name, data in (files | {"en.md": prose}).items()})
    [fault] = failure.value.faults
    assert (fault.place.line, says in fault.message) == (1, True), fault.message
