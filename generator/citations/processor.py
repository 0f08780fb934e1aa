"""Has pandoc's citeproc format citations and works. Its answers are its own syntax trees."""

import json
import pickle
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from generator.cache import Cache, digest
from generator.citations import pandoc
from generator.citations.bibtex import Entry, work_id
from generator.citations.entries import parents, written
from generator.citations.model import Cited, Cites
from generator.citations.style import Style, built_in
from generator.faults import BuildError, error
from generator.installation import fingerprint

WORKS_AT_ONCE = 100  # pandoc's memory grows with them, and never shrinks
_MODES = {"plain": "NormalCitation", "narrative": "AuthorInText", "year": "SuppressAuthor"}
_PHRASE = r"\$([^$]+)\$|\*([^*]+)\*|([ \n]+)|(.[^ \n$*]*)"

Inlines = list[Any]


class Work(NamedTuple):
    names: Inlines  # "Abel et al."
    description: Inlines  # for a numbered list


class Processor:
    def __init__(
        self, entries: dict[str, Entry], language: str, strings: dict[str, Any], cache: Cache
    ) -> None:
        self.entries, self.language, self.strings, self.cache = entries, language, strings, cache

    def together(
        self, citations: list[Cites], style: Style
    ) -> tuple[list[Inlines], dict[str, Inlines]]:
        """Each citation, and the list of works by key."""
        cited = dict.fromkeys(part.key for parts in citations for part in parts)
        sources = self._sources(cited, is_our_style=style.name != "own")
        files = {"works.bib": "".join(sources.values()), "style.csl": style.xml}
        options = {
            "from": "json",
            "citeproc": True,
            "bibliography": "works.bib",
            "csl": "style.csl",
            "metadata": {"lang": self.language, "link-citations": style.name != "numeric"},
        }
        blocks = [{"t": "Plain", "c": [_cite(parts, style)]} for parts in citations]
        document = json.dumps({"pandoc-api-version": [1, 23], "meta": {}, "blocks": blocks})
        try:
            blocks = pandoc.blocks(self.cache, options, document, files)
        except pandoc.PandocError as failure:
            unusable = error(style.place, f"this style cannot be used: {failure}")
            raise self._culprit(sources) or unusable from None
        shown: list[Any] = [block["c"] for block in blocks[: len(citations)]]
        return shown, _works(blocks[len(citations) :], cited)

    def each_alone(self, keys: Iterable[str]) -> dict[str, Work]:
        """What does not depend on the other works is made once for all pages."""
        slots = {key: self._slot(key) for key in keys}
        stored = {key: self.cache.get(slot) for key, slot in slots.items()}
        works = {key: pickle.loads(data) for key, data in stored.items() if data}
        missing = [key for key in slots if key not in works]
        for start in range(0, len(missing), WORKS_AT_ONCE):
            batch = missing[start : start + WORKS_AT_ONCE]
            names, listed = self.together([(Cited(key),) for key in batch], built_in("numeric"))
            for key, its_names in zip(batch, names, strict=True):
                works[key] = Work(its_names, listed.get(key, []))
                self.cache.put(slots[key], pickle.dumps(works[key]))
        return works

    def _slot(self, key: str) -> str:
        """Where the cache keeps a work."""
        sources = self._sources([key], is_our_style=True)
        return f"text/{digest('work', fingerprint(), self.language, sources)}"

    def _sources(self, keys: Iterable[str], is_our_style: bool) -> dict[str, str]:
        """These entries and all their ancestors, as biblatex."""
        sources: dict[str, str] = {}
        pending = list(keys)
        for key in pending:
            if key not in sources:
                sources[key] = written(self.entries[key], self.strings, is_our_style)
                pending += parents(self.entries[key])
        return sources

    def _culprit(self, sources: dict[str, str]) -> BuildError | None:
        """pandoc does not say which entry it failed on."""
        for key, source in sources.items():
            try:
                pandoc.blocks(self.cache, {"from": "biblatex"}, source, {})
            except pandoc.PandocError as failure:
                return error(self.entries[key].place, f"{key}: bad TeX in this entry ({failure})")
        return None


def _cite(parts: Cites, style: Style) -> Any:
    # pandoc would take "p. 5" out of the text and lose it. After {}, it looks for no page.
    guard = "" if style.has_locator else "{}"
    items = [
        {
            "citationId": work_id(part.key),
            "citationPrefix": phrase(part.before),
            "citationSuffix": phrase(guard + part.after) if part.after else [],
            "citationMode": {"t": _MODES[part.mode]},
            "citationNoteNum": 0,
            "citationHash": 0,
        }
        for part in parts
    ]
    return {"t": "Cite", "c": [items, []]}


def _works(blocks: list[Any], keys: Iterable[str]) -> dict[str, Inlines]:
    """From the `Div` that holds one for each work, if the style has a list."""
    by_name = {f"ref-{work_id(key)}": key for key in keys}
    works = {}
    for block in blocks:
        _, items = block["c"]
        for item in items:
            (name, _, _), paragraphs = item["c"]
            works[by_name[name]] = [node for paragraph in paragraphs for node in paragraph["c"]]
    return works


def phrase(text: str) -> Inlines:
    """The text before or after a key."""
    nodes: Inlines = []
    text = text.replace("\\ ", " ").replace(r"\S", "§").replace("--", "–")
    for maths, stressed, space, word in re.findall(_PHRASE, text):
        if maths:
            nodes.append({"t": "Math", "c": [{"t": "InlineMath"}, maths]})
        elif stressed:
            nodes.append({"t": "Emph", "c": phrase(stressed)})
        elif space:
            nodes.append({"t": "Space"})
        else:
            nodes.append({"t": "Str", "c": word.replace("~", "\xa0")})
    return nodes
