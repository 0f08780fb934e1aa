"""A parsed page: HTML with numbered gaps, and the pieces that will fill them."""

import datetime
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from generator.citations.model import Cites
from generator.faults import Fault

T = TypeVar("T")

# Unicode keeps these two for a program's own use. Between them, "7" is a piece and "m7" a formula.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
GAP = re.compile(f"{OPEN}m?\\d+{CLOSE}")

# TeX, whether it is a display, and its line. A plain tuple, since a site has so many.
Formula = tuple[str, bool, int]


@dataclass(frozen=True)
class Expression:
    line: int
    text: str
    paths: tuple[tuple[str, ...], ...]  # the dotted names in it, such as runs.z71.accuracy
    is_claim: bool = False


class Answer(NamedTuple):
    """What an expression comes to."""

    text: str = ""
    problem: str = ""
    forgiven: bool = False  # in a draft, where the problem is only a warning


@dataclass(frozen=True)
class Citation:
    line: int
    parts: Cites
    otherwise: str = ""  # of a bare @name: its HTML, should there be no such key


class Reference(NamedTuple):
    line: int
    label: str  # as typed, and then as `Document.labels` has it
    capital: bool = False
    bare: bool = False  # the number alone, as TeX's \ref gives it
    word: str = ""  # the author's own word for the kind, which some languages must decline
    is_link: bool = True


@dataclass(frozen=True)
class Link:
    """To another page or to a file of the project."""

    line: int
    path: str
    fragment: str
    content: str
    attributes: str  # as HTML, such as a title or an image's width
    is_image: bool  # or a video, or a frame: shown, and not only linked
    is_wide: bool = False


class Address(NamedTuple):
    """A link to another site."""

    url: str
    content: str
    attributes: str = ""


@dataclass(frozen=True)
class Figure:
    line: int
    kind: str  # "figure", "widget", "image" for any file, or "group"
    name: str
    number: str
    anchor: str
    caption: str
    alt: str
    content: str = ""  # the gap of an image's file, or those of a group's parts
    letter: str = ""  # of a part
    columns: int = 0  # of a group, and of its parts
    width: str = ""  # "wide", or a length in CSS
    data: bool = True  # whether its numbers may be published


class Table(NamedTuple):
    line: int
    name: str
    number: str
    anchor: str
    caption: str
    content: str  # empty where figures.py computes it

    @property
    def kind(self) -> str:
        return "written table" if self.content else "table"


@dataclass(frozen=True)
class Source:
    line: int
    target: str


class Code(NamedTuple):
    """A block of it, yet to be coloured."""

    text: str
    language: str = ""


class Term(NamedTuple):
    """Interface text, in the page's language."""

    key: str
    number: str = ""


class Aside(NamedTuple):
    """A note or its mark: left out wherever the text is only quoted."""

    html: str


# A string is HTML, and may have gaps of its own.
Piece = (
    str
    | Expression
    | Citation
    | Reference
    | Link
    | Address
    | Figure
    | Table
    | Source
    | Code
    | Term
    | Aside
)


class Label(NamedTuple):
    """What a reference leads to."""

    kind: str  # a key of `KINDS`
    anchor: str
    number: str  # as HTML with gaps
    title: str = ""  # of a section that has no number


class Author(NamedTuple):
    name: str
    affiliations: tuple[str, ...] = ()
    orcid: str = ""
    url: str = ""

    def __str__(self) -> str:
        return self.name


@dataclass
class Document:
    title: str = ""
    top: str = ""  # the anchor of the heading that became the title
    abstract: str = ""
    description: str = ""  # for search engines and feeds, where it is not the abstract
    body: str = ""
    works_heading: str = ""  # the author's own, for the list of works
    date: datetime.date | None = None
    authors: tuple[Author, ...] = ()
    doi: str = ""
    lead: str = ""
    draft: bool = False
    listed: bool = True
    headings: list[tuple[int, str, str]] = field(default_factory=list)  # level, anchor, HTML
    pieces: list[Piece] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)  # by prefix and name: "fig:weights"
    anchors: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)

    def all(self, kind: type[T]) -> list[T]:
        """Once the page is parsed."""
        return self._by_kind.get(kind, [])

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        """Every build asks every page for several kinds, and most pieces are none of them."""
        found: dict[type, list[Any]] = {}
        for piece in self.pieces:
            if not isinstance(piece, str):
                found.setdefault(type(piece), []).append(piece)
        return found

    @property
    def figures(self) -> list[Figure]:
        return self.all(Figure)

    @property
    def exhibits(self) -> list[Figure | Table]:
        return [*self.figures, *self.all(Table)]

    @property
    def claims(self) -> list[Expression]:
        return [expression for expression in self.all(Expression) if expression.is_claim]

    def piece(self, gap: str) -> Piece | None:
        """None for a formula."""
        return None if gap[1] == "m" else self.pieces[int(gap[1:-1])]
