"""`references.bib`. Nothing is read, or even imported, until a page's citations change."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.cache import Cache, digest
from generator.citations.model import Cites, Missing, References
from generator.citations.style import OURS, Style, built_in, read_style, style_file
from generator.faults import Place, error, unknown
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

    def references(
        self,
        citations: list[Cites],
        language: str,
        strings: dict[str, Any],
        macros: str,
        typeset: Callable[[str], str],
    ) -> References:
        """Of one page. `typeset` gives a formula's HTML with `macros`, or raises `ValueError`."""
        if not citations:
            return References()
        asked = list(dict.fromkeys(citations))
        key = ("references", self._key, asked, language, strings, macros)
        return self.cache.memo(key, lambda: self._references(asked, language, strings, typeset))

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

    def _references(
        self,
        asked: list[Cites],
        language: str,
        strings: dict[str, Any],
        typeset: Callable[[str], str],
    ) -> References:
        keys = dict.fromkeys(part.key for parts in asked for part in parts)
        missing = {key: self._missing(key) for key in keys if key not in self._bibtex.starts}
        citations = [parts for parts in asked if not any(part.key in missing for part in parts)]
        if not citations:
            return References(missing=missing)
        from generator.citations.entries import prepare
        from generator.citations.processor import Processor

        entries, warnings = prepare(self._bibtex, [k for k in keys if k not in missing], self.cache)
        processor = Processor(entries, language, strings, self.cache)
        found = processor.references(citations, self._style, typeset)
        return replace(found, warnings=warnings + found.warnings, missing=missing)

    def _missing(self, key: str) -> Missing:
        from difflib import get_close_matches

        known = self._bibtex.starts
        near = get_close_matches(key[:200], known, n=1, cutoff=0.85)
        # Among thousands, something is always a little alike, and it takes long to find.
        others = near or (known if len(known) < 1000 else ())
        return Missing(unknown("citation", key, others, "add it to references.bib"), bool(near))
