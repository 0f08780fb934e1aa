"""Fills the gaps of a parsed page with its values, citations, links and figures."""

import re
from functools import cached_property
from html import escape, unescape
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from generator.markup.highlight import highlight
from generator.markup.kinds import KINDS
from generator.markup.pieces import (
    CLOSE,
    GAP,
    OPEN,
    Address,
    Aside,
    Citation,
    Expression,
    Figure,
    Link,
    Piece,
    Reference,
    Source,
    Table,
    Term,
)
from generator.publish.edition import Edition
from generator.publish.embedding import Attached, Embedder
from generator.publish.prepared import Prepared, address
from generator.publish.templates import Templates

_PIECE = re.compile(f"{OPEN}(\\d+){CLOSE}")
_SPACED_PIECE = re.compile(f"(\\s?){_PIECE.pattern}")
_FORMULA = re.compile(f"{OPEN}m(\\d+){CLOSE}".encode())


class Filler:
    """A skeleton is HTML with gaps. It is written in one of three ways: `html`, `unlinked` or
    `text`. The first two leave formulas, which are most of a page's bytes, to `typeset`."""

    def __init__(self, prepared: Prepared, edition: Edition, templates: Templates) -> None:
        self.prepared, self.edition, self.templates = prepared, edition, templates
        self.document = prepared.document
        self.strings = prepared.project.theme.strings(prepared.page.language)

    @property
    def embedder(self) -> Embedder:
        """Not kept: it refers back to us, and a cycle would hold on to every page's formulas."""
        return Embedder(self.edition, self.late, self.strings["video_left_out"])

    @cached_property
    def _formulas(self) -> list[bytes]:
        return self.prepared.formulas()

    def late(self, data: bytes) -> str:
        """A gap for finished bytes that should not pass through a template."""
        self._formulas.append(data)
        return f"{OPEN}m{len(self._formulas) - 1}{CLOSE}"

    def typeset(self, html: str) -> bytes:
        return b"".join(self.chunks(html))

    def chunks(self, html: str) -> list[bytes]:
        """The same, not yet joined: with its photos, a single file is long to copy."""
        parts = _FORMULA.split(html.encode())
        parts[1::2] = [self._formulas[int(number)] for number in parts[1::2]]
        return parts

    def html(self, skeleton: str) -> str:
        return _PIECE.sub(lambda gap: self._piece(self.document.pieces[int(gap[1])]), skeleton)

    def unlinked(self, skeleton: str) -> str:
        """For a place where links would not work: inside another link, or on another page."""

        def fill(gap: re.Match[str]) -> str:
            match piece := self.document.pieces[int(gap[2])]:
                case Citation():
                    words = self._words(piece)
                    return words and gap[1] + words  # with none, the space before it goes too
                case Aside():
                    return gap[1]
                case (
                    str(content) | Address(content=content) | Link(content=content, is_image=False)
                ):
                    return gap[1] + self.unlinked(content)
                case Reference():
                    return gap[1] + self.unlinked(self._name(piece))
            return gap[1] + self._piece(piece)

        return _SPACED_PIECE.sub(fill, skeleton)

    def text(self, skeleton: str) -> str:
        """Plain text, for an attribute or `<title>`."""
        html = self.typeset(self.unlinked(skeleton)).decode()
        if "<" not in html:
            return " ".join(unescape(html).split())
        from generator.markup.plain import plain

        return plain(html)

    def _piece(self, piece: Piece) -> str:
        match piece:
            case str(html) | Aside(html):
                return self.html(html)
            case Term(key, number):
                return escape(self.strings[key].format(number))
            case Expression():
                return escape(self.prepared.values[piece.text])
            case Citation():
                return self._citation(piece)
            case Reference():
                return self._reference(piece)
            case Address(url, content, attributes):
                return f'<a href="{escape(url)}"{attributes}>{self.html(content)}</a>'
            case Link():
                return self._link(piece)
            case Figure():
                return self._figure(piece)
            case Table():
                return self._table(piece)
            case Source():
                name, text = self.prepared.included[piece]
                return self._code(text, PurePosixPath(name).suffix[1:])

    def _code(self, text: str, language: str) -> str:
        key = ("code", self.prepared.project.theme.key, text, language)
        return self.prepared.exports.store.memo(key, lambda: highlight(text, language))

    def _citation(self, citation: Citation) -> str:
        shown = self.prepared.references.citations.get(citation.parts)
        return "\xa0".join(filter(None, shown)) if shown else citation.otherwise

    def _words(self, citation: Citation) -> str:
        """What the sentence cannot do without."""
        if not (shown := self.prepared.references.citations.get(citation.parts)):
            return citation.otherwise
        is_narrative = citation.parts[0].mode == "narrative"
        return shown.names or (re.sub("</?a[^>]*>", "", shown.brackets) if is_narrative else "")

    def _reference(self, reference: Reference) -> str:
        anchor = escape(self.document.labels[reference.label].anchor)
        name = self.unlinked(self._name(reference))
        return f'<a class="reference" href="#{anchor}">{name}</a>' if reference.is_link else name

    def _name(self, reference: Reference) -> str:
        """The skeleton of its text, such as "Figure 2", "(3)" or "2"."""
        label, word = self.document.labels[reference.label], reference.word
        if label.title or reference.bare:
            return label.title or label.number
        prefix = KINDS[label.kind].prefix
        name = escape(self.strings[f"{prefix}_reference"])
        # A form of the kind's name takes its place: "теореме", "Fig.". Any other word is kept too.
        names = (name, self.strings.get(f"{prefix}_heading", ""))
        if word and any(each.lower().startswith(word.lower().rstrip(".")[:3]) for each in names):
            return f"{word}\xa0{label.number}"
        name = name[0].upper() + name[1:] if reference.capital else name
        return f"{word} {name.format(label.number)}".lstrip()

    def _link(self, link: Link) -> str:
        target, attributes = self.prepared.targets[link], link.attributes
        if isinstance(target, str):
            fragment = f"#{quote(link.fragment, safe=':?=&')}" if link.fragment else ""
            here = target == address(self.prepared.page)
            url = self.edition.link(target)
            href = fragment or "#" if here else url and url + fragment
        elif link.is_image:
            return self.embedder.element(target, self.text(link.content), attributes)
        else:
            href = self.embedder.address(target)
            if self.edition.single:
                attributes += f' download="{escape(PurePosixPath(link.path).name)}"'
        content = self.html(link.content)
        return f'<a href="{escape(href)}"{attributes}>{content}</a>' if href else content

    def _figure(self, figure: Figure) -> str:
        context: dict[str, Any] = {
            "figure": figure,
            "caption": self.html(figure.caption),
            "alt": self.text(figure.alt) or self.text(figure.caption) or figure.name,
        }
        if figure.kind == "figure":
            context["picture"] = self.prepared.pictures[figure.name]
        elif figure.kind == "image":
            context["image"] = self.html(figure.content)
        elif figure.kind == "group":
            context |= {"parts": self.html(figure.content), "shares": self._shares(figure)}
        else:
            context["drawn"] = self.prepared.exports.widget(
                figure.name, self.prepared.page.language
            )
            context["source"] = self._code(self.prepared.sources[figure.name], "python")
        return self._render(f"{figure.kind}.html", **context)

    def _shares(self, group: Figure) -> list[int]:
        """The widths that give one row of pictures one height; none for other groups."""
        parts = map(self.document.piece, GAP.findall(group.content))
        files = [
            self.document.piece(p.content) if isinstance(p, Figure) and p.content else None
            for p in parts
        ]
        targets = [self.prepared.targets[file] for file in files if isinstance(file, Link)]
        media = [t.medium for t in targets if isinstance(t, Attached) and t.medium.kind != "frame"]
        shares = [round(100 * medium.width / medium.height) for medium in media if medium.height]
        return shares if len(shares) == len(files) == group.columns else []

    def _table(self, table: Table) -> str:
        caption, content = self.html(table.caption), self.html(table.content)
        if not table.content:
            computed = self.prepared.tables[table.name]
            write = computed.writer(self.late)
            content = self._render("cells.html", table=computed.made, write=write)
        return self._render("table.html", table=table, caption=caption, content=content)

    def _render(self, template: str, **context: Any) -> str:
        return self.templates.render(
            template, edition=self.edition, strings=self.strings, **context
        )
