"""Fills the gaps of a parsed page with its values, citations, links and figures."""

import re
from functools import cached_property
from html import escape, unescape
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from generator.installation import fingerprint
from generator.markup.kinds import KINDS
from generator.markup.pieces import (
    CLOSE,
    GAP,
    OPEN,
    Address,
    Aside,
    Citation,
    Code,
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
from generator.publish.highlight import highlight
from generator.publish.prepared import Prepared, address
from generator.publish.templates import Templates

_PIECE = re.compile(f"{OPEN}(\\d+){CLOSE}")
_SPACED_PIECE = re.compile(f"(\\s?){_PIECE.pattern}")
_FORMULA = re.compile(f"{OPEN}m(\\d+){CLOSE}".encode())


class Filler:
    """Writes a skeleton, which is HTML with gaps, as `html`, `unlinked` or `text`.

    The first two leave formulas, which are most of a page's bytes, to `typeset`.
    """

    def __init__(self, prepared: Prepared, edition: Edition, templates: Templates) -> None:
        self.prepared, self.edition, self.templates = prepared, edition, templates
        self.document = prepared.document
        self.strings = prepared.project.theme.strings(prepared.page.language)

    @property
    def embedder(self) -> Embedder:
        """Not kept: it refers back to us, and a cycle would hold on to every page's formulas."""
        return Embedder(self.edition, self.gap_for, self.strings["video_left_out"])

    @cached_property
    def _finished(self) -> list[bytes]:
        """The page's formulas, and after them whatever `gap_for` is given."""
        return self.prepared.formulas()

    def gap_for(self, data: bytes) -> str:
        """A gap for finished bytes that should not pass through a template."""
        self._finished.append(data)
        return f"{OPEN}m{len(self._finished) - 1}{CLOSE}"

    def typeset(self, html: str) -> bytes:
        return b"".join(self.chunks(html))

    def chunks(self, html: str) -> list[bytes]:
        """The same, not yet joined: with its photos, a single file is long to copy."""
        parts = _FORMULA.split(html.encode())
        parts[1::2] = [self._finished[int(number)] for number in parts[1::2]]
        return parts

    def html(self, skeleton: str) -> str:
        return _PIECE.sub(lambda gap: self._piece(self.document.pieces[int(gap[1])]), skeleton)

    def unlinked(self, skeleton: str) -> str:
        """For a place where links would not work: inside another link, or on another page."""

        def fill(gap: re.Match[str]) -> str:
            space, piece = gap[1], self.document.pieces[int(gap[2])]
            match piece:
                case Citation():
                    words = self._words(piece)
                    return space + words if words else ""
                case Aside():
                    return space
                case str():
                    return space + self.unlinked(piece)
                case Address() | Link(is_image=False):
                    return space + self.unlinked(piece.content)
                case Reference():
                    return space + self.unlinked(self._name(piece))
            return space + self._piece(piece)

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
                return escape(self.prepared.value(piece).text)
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
            case Code(text, language):
                return self._code(text, language)
            case Source():
                name, text = self.prepared.included[piece]
                return self._code(text, PurePosixPath(name).suffix[1:])

    def _code(self, text: str, language: str) -> str:
        key = ("code", fingerprint(), text, language)
        return self.prepared.exports.cache.memo(key, lambda: highlight(text, language))

    def _citation(self, citation: Citation) -> str:
        shown = self.prepared.citations.shown.get(citation.parts)
        return "\xa0".join(filter(None, shown)) if shown else citation.otherwise

    def _words(self, citation: Citation) -> str:
        """What the sentence cannot do without."""
        if not (shown := self.prepared.citations.shown.get(citation.parts)):
            return citation.otherwise
        if shown.names or citation.parts[0].mode != "narrative":
            return shown.names
        return re.sub("</?a[^>]*>", "", shown.brackets)  # the author's style has the names there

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
            href = self._page_address(target, link.fragment)
        elif link.is_image:
            return self.embedder.element(target, self.text(link.content), attributes)
        elif self.embedder.holds(target):
            href = self.embedder.address(target)
            attributes += f' download="{escape(PurePosixPath(link.path).name)}"'
        else:
            href = self.edition.link(target.output)
        content = self.html(link.content)
        return f'<a href="{escape(href)}"{attributes}>{content}</a>' if href else content

    def _page_address(self, target: str, fragment: str) -> str:
        """Empty where there is no way there."""
        fragment = f"#{quote(fragment, safe=':?=&')}" if fragment else ""
        if target == address(self.prepared.page):
            return fragment or "#"
        url = self.edition.link(target)
        return url + fragment if url else ""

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
            context["drawn"] = self.prepared.widget(figure.name)
            context["source"] = self._code(self.prepared.sources[figure.name], "python")
        return self._render(f"{figure.kind}.html", **context)

    def _shares(self, group: Figure) -> list[int]:
        """The widths that give one row of pictures one height; none for other groups."""
        shares = [self._share(self.document.piece(gap)) for gap in GAP.findall(group.content)]
        return shares if all(shares) and len(shares) == group.columns else []

    def _share(self, part: Piece | None) -> int:
        """Its width at a height of 100; 0 unless it is a picture or a video of a known size."""
        if not (isinstance(part, Figure) and part.kind == "image"):
            return 0
        file = self.document.piece(part.content)
        match self.prepared.targets[file] if isinstance(file, Link) else None:
            case Attached(medium) if medium.kind != "frame" and medium.height:
                return round(100 * medium.width / medium.height)
        return 0

    def _table(self, table: Table) -> str:
        caption, content = self.html(table.caption), self.html(table.content)
        if not table.content:
            computed = self.prepared.tables[table.name]
            write = computed.writer(self.gap_for)
            content = self._render("cells.html", table=computed.made, write=write)
        return self._render("table.html", table=table, caption=caption, content=content)

    def _render(self, template: str, **context: Any) -> str:
        context |= {"edition": self.edition, "strings": self.strings}
        return self.templates.render(template, **context)
