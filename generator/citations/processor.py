"""A page's citations and its list of works, as HTML."""

import json
import re
from collections.abc import Callable
from typing import Any

from generator.cache import Cache
from generator.citations import pandoc
from generator.citations.bibtex import Entry
from generator.citations.entries import written
from generator.citations.model import Cited, Cites, References, Shown
from generator.citations.rendering import Writer
from generator.citations.style import Style, built_in
from generator.faults import BuildError, error

_MODES = {"plain": "NormalCitation", "narrative": "AuthorInText", "year": "SuppressAuthor"}


class Processor:
    def __init__(
        self, entries: dict[str, Entry], language: str, strings: dict[str, Any], cache: Cache
    ) -> None:
        self.entries, self.language, self.strings, self.cache = entries, language, strings, cache
        self.ids = {key: f"w{number}" for number, key in enumerate(entries)}  # keys may be odd

    def references(
        self, citations: list[Cites], style: Style, typeset: Callable[[str], str]
    ) -> References:
        """`typeset` gives a formula's HTML, or raises `ValueError`."""
        by_id = {self.ids[key]: entry for key, entry in self.entries.items()}
        writer = Writer(by_id, self.strings["quotes"], typeset)
        # pandoc puts no name before a number, so names come from a style that has nothing else.
        named = list(dict.fromkeys(parts[0].key for parts in citations if _has_names(parts, style)))
        found = self._run([(Cited(key),) for key in named], built_in("names")) if named else []
        names = {key: writer.html(block["c"]) for key, block in zip(named, found, strict=False)}
        blocks, shown = self._run([_for_pandoc(parts, style) for parts in citations], style), {}
        for parts, block in zip(citations, blocks, strict=False):
            html = writer.html(block["c"])
            if style.name == "numeric" and not any(part.before or part.after for part in parts):
                html = html.replace("</a>; <a", "</a>, <a")  # CSL has one delimiter for all cases
            html = f'<span class="citation{"" if style.is_numbered else " in-words"}">{html}</span>'
            name = names[parts[0].key] if _has_names(parts, style) else ""
            shown[parts] = Shown(name, "" if parts[0].mode == "author" else html)
        works = dict(work for block in blocks[len(citations) :] for work in writer.works(block))
        return References(style.name, shown, works, writer.warnings)

    def _run(self, citations: list[Cites], style: Style) -> list[Any]:
        """A block for each citation, and then the list of works."""
        sources = {
            key: written(entry, self.ids, self.strings, style.name != "own")
            for key, entry in self.entries.items()
        }
        files = {"works.bib": "".join(sources.values()), "style.csl": style.xml}
        options: dict[str, Any] = {
            "from": "json",
            "citeproc": True,
            "bibliography": "works.bib",
            "csl": "style.csl",
        }
        options["metadata"] = {"lang": self.language, "link-citations": style.name != "names"}
        blocks = [{"t": "Plain", "c": [self._cite(parts, style)]} for parts in citations]
        document = json.dumps({"pandoc-api-version": [1, 23], "meta": {}, "blocks": blocks})
        try:
            return pandoc.blocks(self.cache, options, document, files)
        except pandoc.PandocError as failure:
            unusable = error(style.place, f"this style cannot be used: {failure}")
            raise self._culprit(sources) or unusable from None

    def _cite(self, parts: Cites, style: Style) -> Any:
        # pandoc would take "p. 5" out of the text and lose it. After {}, it looks for no page.
        guard = "" if style.has_locator else "{}"
        items = [
            {
                "citationId": self.ids[part.key],
                "citationPrefix": _words(part.before),
                "citationSuffix": _words(part.after and guard + part.after),
                "citationMode": {"t": _MODES[part.mode]},
                "citationNoteNum": 0,
                "citationHash": 0,
            }
            for part in parts
        ]
        return {"t": "Cite", "c": [items, []]}

    def _culprit(self, sources: dict[str, str]) -> BuildError | None:
        """pandoc does not say which entry it failed on."""
        for key, source in sources.items():
            try:
                pandoc.blocks(self.cache, {"from": "biblatex"}, source, {})
            except pandoc.PandocError as failure:
                return error(self.entries[key].place, f"{key}: bad TeX in this entry ({failure})")
        return None


def _has_names(parts: Cites, style: Style) -> bool:
    """Whether we put them before the brackets. An author's own style may have its way to."""
    is_left_to_style = style.name == "own" and not style.is_numbered
    return parts[0].mode == "author" or (parts[0].mode == "narrative" and not is_left_to_style)


def _for_pandoc(parts: Cites, style: Style) -> Cites:
    if not _has_names(parts, style):
        return parts
    return (parts[0]._replace(mode="plain" if style.is_numbered else "year"), *parts[1:])


def _words(text: str) -> list[Any]:
    """The text before or after a key."""
    nodes: list[Any] = []
    text = text.replace("\\ ", " ").replace(r"\S", "§").replace("--", "–")
    for maths, stressed, space, word in re.findall(
        r"\$([^$]+)\$|\*([^*]+)\*|([ \n]+)|(.[^ \n$*]*)", text
    ):
        if maths:
            nodes.append({"t": "Math", "c": [{"t": "InlineMath"}, maths]})
        elif stressed:
            nodes.append({"t": "Emph", "c": _words(stressed)})
        else:
            nodes.append({"t": "Space"} if space else {"t": "Str", "c": word.replace("~", "\xa0")})
    return nodes
