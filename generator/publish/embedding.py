"""The HTML that shows an author's picture, video or page."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from generator.media.library import Medium
from generator.media.suffixes import RASTERS, VIDEOS, media_type
from generator.publish.assets import hashed
from generator.publish.edition import Edition
from generator.publish.manifest import Output

# In bytes. A single file does not hold a larger one, and leads to it on the site.
MAX_VIDEO, MAX_LINKED_PICTURE = 20_000_000, 1_000_000


@dataclass(frozen=True)
class Attached:
    medium: Medium
    output: Output


def attached(path: Path, medium: Medium) -> Attached:
    return Attached(medium, hashed(path.stem + medium.suffix, medium.digest, medium.read, "files"))


@dataclass(frozen=True)
class Embedder:
    edition: Edition
    gap_for: Callable[[bytes], str]  # gives a gap for bytes that should pass through no template
    left_out: str  # what a single file says in place of a large video

    def holds(self, file: Attached) -> bool:
        """Whether a file that is linked goes into the page itself."""
        suffix = file.medium.suffix.lower()
        is_large_picture = suffix in RASTERS and file.medium.size > MAX_LINKED_PICTURE
        is_large_video = suffix in VIDEOS and file.medium.size > MAX_VIDEO
        return self.edition.single and not (is_large_picture or is_large_video)

    def address(self, file: Attached) -> str:
        if not self.edition.single:
            return self.edition.link(file.output)
        data = self.gap_for(base64.b64encode(file.output.make()))
        return f"data:{media_type(file.medium.suffix)};base64,{data}"

    def element(self, file: Attached, alt: str, attributes: str) -> str:
        """`attributes` are the author's, as HTML."""
        medium = file.medium
        # The page keeps room for it. An author's own size is left to set the other side.
        if medium.width and not re.search(r' (width|height)="', attributes):
            attributes += f' width="{medium.width}" height="{medium.height}"'
        if not self.edition.single and medium.kind != "video" and ' height="' in attributes:
            attributes += ' loading="lazy"'
        if medium.kind == "frame":
            return self._frame(file, f'title="{escape(alt)}"{attributes}')
        if medium.kind == "video":
            return self._video(file, f'aria-label="{escape(alt)}"{attributes}')
        attributes += f' data-ground="{medium.ground}"' if medium.ground else ""
        return f'<img src="{self.address(file)}" alt="{escape(alt)}"{attributes}>'

    def _frame(self, file: Attached, attributes: str) -> str:
        source = f'src="{self.edition.link(file.output)}"'
        if self.edition.single:  # not a data: address, which a frame refuses if it is over 2 MB
            html = file.output.make().decode("utf-8-sig")
            source = f'srcdoc="{self.gap_for(escape(html).encode())}"'
        return f'<iframe sandbox="allow-scripts" {source} {attributes}></iframe>'

    def _video(self, file: Attached, attributes: str) -> str:
        if self.edition.single and file.medium.size > MAX_VIDEO:
            url, note = self.edition.link(file.output), escape(self.left_out)
            note = f'<a href="{url}">{note}</a>' if url else note
            return f'<span class="left-out">{note}</span>'
        # Safari shows no first frame unless it is asked for a moment.
        source = self.address(file) + ("" if self.edition.single else "#t=0.001")
        controls = 'controls playsinline preload="metadata"'
        return f'<video src="{source}" {controls} {attributes}></video>'
