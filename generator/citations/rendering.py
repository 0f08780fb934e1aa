"""HTML from pandoc's syntax tree, so that nothing in a field can become markup."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from generator.citations.bibtex import Entry, work_id
from generator.faults import Fault
from generator.files import composed

_TAGS = {"Emph": "em", "Strong": "b", "Superscript": "sup", "Subscript": "sub"}
_TAGS |= {"Underline": "u", "Strikeout": "s"}
_CLASSES = {"csl-block", "csl-left-margin", "csl-right-inline", "csl-indent", "sans-serif"}


def link_to_work(key: str, html: str) -> str:
    return f'<a href="#ref:{escape(key)}" role="doc-biblioref">{html}</a>'


class HtmlWriter:
    def __init__(
        self, entries: dict[str, Entry], quotes: str, typeset: Callable[[str], str]
    ) -> None:
        """`typeset` gives a formula's HTML, or raises `ValueError`."""
        self.entries, self.quotes, self.typeset = entries, quotes, typeset
        self.warnings: list[Fault] = []
        self._keys = {f"#ref-{work_id(key)}": key for key in entries}  # by pandoc's links to them
        self._current: Entry | None = None
        self._in_link = False

    def work(self, key: str, inlines: list[Any]) -> str:
        """An item of the list of works."""
        self._current = self.entries[key]
        html = self.html(inlines)
        self._current = None
        return html or escape(key)

    def html(self, inlines: list[Any]) -> str:
        return "".join(self._inline(node["t"], node.get("c")) for node in inlines)

    def _inline(self, kind: str, content: Any) -> str:
        match kind:
            case "Str":
                # TeX takes the dot off an i that has an accent; Unicode does not.
                return escape(composed(re.sub("ı(?=[\u0300-\u036f])", "i", content)))
            case "Space" | "SoftBreak" | "LineBreak":
                return " "
            case "Code":
                return f"<code>{escape(content[1])}</code>"
            case "Math":
                return self._formula(content[1])
            case "Link":
                return self._link(content[1], content[2][0])
            case "Quoted":
                marks = self.quotes or "“”‘’"
                pair = marks[2:] if content[0]["t"] == "SingleQuote" else marks[:2]
                return escape(pair[0]) + self.html(content[1]) + escape(pair[1])
            case "SmallCaps":
                return f'<span class="small-caps">{self.html(content)}</span>'
            case "Span" if classes := " ".join(sorted(_CLASSES.intersection(content[0][1]))):
                return f'<span class="{classes}">{self.html(content[1])}</span>'
            case "Span" | "Cite":
                return self.html(content[1])
            case _ if kind in _TAGS:
                return f"<{_TAGS[kind]}>{self.html(content)}</{_TAGS[kind]}>"
            case "RawInline":
                return self._as_typed(content[1], "this TeX is shown as typed")
        return self._as_typed("", f"its {kind.lower()} is left out")

    def _link(self, inlines: list[Any], target: str) -> str:
        key = self._keys.get(target)
        if not key and (self._in_link or not re.match("https?://", target)):
            return self.html(inlines)
        self._in_link = True
        html = self.html(inlines)
        self._in_link = False
        return link_to_work(key, html) if key else f'<a href="{escape(target)}">{html}</a>'

    def _formula(self, tex: str) -> str:
        try:
            return self.typeset(tex)
        except ValueError as failure:
            return self._as_typed(f"${tex}$", f"bad TeX: {failure}")

    def _as_typed(self, text: str, problem: str) -> str:
        if self._current:  # a title in a citation is in the list of works too
            message = f"{self._current.key}: {problem}" + (f", in {text[:80]}" if text else "")
            self.warnings.append(Fault(self._current.place, message, warning=True))
        return escape(text)
