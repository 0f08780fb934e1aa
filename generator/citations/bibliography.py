"""`references.bib`. Nothing is read, or even imported, until a page's citations change."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.cache import Cache, digest
from generator.citations.model import Cites, Missing, PageCitations
from generator.citations.style import OURS, Style, built_in, read_style, style_file
from generator.faults import Place, error, nearest, unknown
from generator.files import composed
from generator.hashes import Hashes
from generator.installation import fingerprint

if TYPE_CHECKING:
    from generator.citations.bibtex import Bibtex

FILE = "content/references.bib"
MAX_BYTES = 200_000_000


class Bibliography:
    def __init__(self, root: Path, cache: Cache, hashes: Hashes, style: str) -> None:
        """`style` is the setting of site.toml."""
        self.root, self.path, self.cache, self.hashes = root, root / FILE, cache, hashes
        self.style = style

    def format(
        self,
        citations: list[Cites],
        language: str,
        strings: dict[str, Any],
        macros: str,
        typeset: Callable[[str], str],
    ) -> PageCitations:
        """Of one page. `typeset` gives a formula's HTML with `macros`, or raises `ValueError`."""
        if not citations:
            return PageCitations()
        asked = list(dict.fromkeys(citations))
        key = ("citations", self._key, asked, language, strings, macros)
        return self.cache.memo(key, lambda: self._formatted(asked, language, strings, typeset))

    @cached_property
    def _key(self) -> str:
        source = self.hashes.of(self.path) if self.path.is_file() else None
        if self.style in OURS:
            return digest(fingerprint(), source, self.style)
        file = style_file(self.root, self.style)
        return digest(fingerprint(), source, file, self.hashes.of(self.root / file))

    @cached_property
    def _style(self) -> Style:
        if self.style in OURS:
            return built_in(self.style)
        return read_style(self.root, style_file(self.root, self.style))

    @cached_property
    def _bibtex(self) -> "Bibtex":
        from generator.citations.bibtex import Bibtex

        if not self.path.is_file():
            return Bibtex(FILE, "")
        if self.path.stat().st_size > MAX_BYTES:
            raise error(Place(FILE), "the file is over the limit of 200 MB; keep what you cite")
        # A letter in another encoding is a fault only in an entry that is cited.
        text = self.path.read_text(encoding="utf-8-sig", errors="replace")
        if "\0" in text:
            raise error(Place(FILE), "the file holds zero bytes, as UTF-16 does; save it as UTF-8")
        return Bibtex(FILE, composed(text))

    def _formatted(
        self,
        asked: list[Cites],
        language: str,
        strings: dict[str, Any],
        typeset: Callable[[str], str],
    ) -> PageCitations:
        keys = dict.fromkeys(part.key for parts in asked for part in parts)
        missing = {key: self._missing(key) for key in keys if key not in self._bibtex.starts}
        citations = [parts for parts in asked if not any(part.key in missing for part in parts)]
        if not citations:
            return PageCitations(missing=missing)
        from generator.citations.entries import prepare
        from generator.citations.formatting import format_page
        from generator.citations.processor import Processor
        from generator.citations.rendering import HtmlWriter

        cited = [key for key in keys if key not in missing]
        entries, warnings = prepare(self._bibtex, cited, self.cache)
        processor = Processor(entries, language, strings, self.cache)
        writer = HtmlWriter(entries, strings["quotes"], typeset)
        shown, works = format_page(citations, self._style, processor, writer)
        return PageCitations(self._style.name, shown, works, warnings + writer.warnings, missing)

    def _missing(self, key: str) -> Missing:
        known = self._bibtex.starts
        near = nearest(key, known, 0.85)
        # Among thousands, something is always a little alike, and it takes long to find.
        others = near or (known if len(known) < 1000 else ())
        return Missing(unknown("citation", key, others, "add it to references.bib"), bool(near))
