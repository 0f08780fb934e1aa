"""HTML from pandoc's syntax tree, so that nothing in a field can become markup."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

from generator.citations.bibtex import Entry
from generator.faults import Fault
from generator.files import composed

_TAGS = {"Emph": "em", "Strong": "b", "Superscript": "sup", "Subscript": "sub"}
_TAGS |= {"Underline": "u", "Strikeout": "s"}
_CLASSES = {"csl-block", "csl-left-margin", "csl-right-inline", "csl-indent", "sans-serif"}


@dataclass
class Writer:
    entries: dict[str, Entry]  # by the id that pandoc knows
    quotes: str
    typeset: Callable[[str], str]
    warnings: list[Fault] = field(default_factory=list)
    current: Entry | None = None
    in_link: bool = False

    def works(self, block: Any) -> Iterator[tuple[str, str]]:
        for (name, _, _), paragraphs in (item["c"] for item in block["c"][1]):
            self.current = self.entries[name.removeprefix("ref-")]
            html = "".join(self.html(paragraph["c"]) for paragraph in paragraphs)
            yield self.current.key, html or escape(self.current.key)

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
        if cited := self.entries.get(target.removeprefix("#ref-")):
            attributes = f'href="#ref:{escape(cited.key)}" role="doc-biblioref"'
        elif re.match("https?://", target) and not self.in_link:
            attributes = f'href="{escape(target)}"'
        else:
            return self.html(inlines)
        self.in_link = True
        html, self.in_link = self.html(inlines), False
        return f"<a {attributes}>{html}</a>"

    def _formula(self, tex: str) -> str:
        try:
            return self.typeset(tex)
        except ValueError as failure:
            return self._as_typed(f"${tex}$", f"bad TeX: {failure}")

    def _as_typed(self, text: str, problem: str) -> str:
        if self.current:  # a title in a citation is in the list of works too
            message = f"{self.current.key}: {problem}" + (f", in {text[:80]}" if text else "")
            self.warnings.append(Fault(self.current.place, message, warning=True))
        return escape(text)
