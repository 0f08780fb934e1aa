"""What a page asks of the bibliography, and what it gets."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from generator.faults import Fault

# "(Serre, 1977)", "Serre (1977)", "(1977)" and "Serre"
Mode = Literal["plain", "narrative", "year", "author"]


class Cited(NamedTuple):
    key: str
    before: str = ""
    after: str = ""
    mode: Mode = "plain"


Cites = tuple[Cited, ...]  # all that stands in one pair of brackets


class Shown(NamedTuple):
    """A citation as HTML: "Serre" and "(1977)". Either may be empty."""

    names: str
    brackets: str


class Missing(NamedTuple):
    message: str
    is_near: bool  # whether a key is so alike that it was surely meant


@dataclass(frozen=True)
class PageCitations:
    style: str = ""  # "numeric", "author-year" or "own"
    shown: dict[Cites, Shown] = field(default_factory=dict)
    works: dict[str, str] = field(default_factory=dict)  # HTML by key, in the list's order
    warnings: list[Fault] = field(default_factory=list)
    missing: dict[str, Missing] = field(default_factory=dict)  # by key
