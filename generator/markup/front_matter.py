"""A page's front matter."""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from generator.faults import collecting, nearest, unknown
from generator.markup.authors import read_authors
from generator.markup.nodes import Node, Yaml, items
from generator.markup.pieces import Author
from generator.markup.state import State

_FENCED = re.compile(
    r"(?:\s|<!--(?:(?!-->).)*-->)*?^---[ \t]*\n"
    r"((?:(?:[ \t]*(?:#[^\n]*)?\n)*[ \t]*(?:\{\s*)?[\w\"'-]+[ \t]*[:=].*?)??)"
    r"^(?:---|\.\.\.)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
_DOI = r"(?i)(?:(?:https?://)?(?:dx\.)?doi\.org/|doi: ?)?(10\.[\d.]+/\S+)"
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
# Jekyll's and Obsidian's way to keep a page back. To pass it over would publish the page.
_HOLD_BACK = ("published", "publish")
# Keys of other tools that do something here in another way.
_ELSEWHERE = {
    "bibliography": "the works come from content/references.bib",
    "csl": "set citation_style in site.toml",
    "macros math": "macros go in content/macros.tex, and maths is always on",
    "subtitle summary excerpt": "write it as the abstract",
    "slug permalink url": "the address is the folder's name",
    "lang language": "the language is the file's name",
    "hidden unlisted": "write listed: false",
}


@dataclass
class FrontMatter:
    title: str = ""
    abstract: str = ""
    description: str = ""
    date: datetime.date | None = None
    authors: tuple[Author, ...] = ()
    doi: str = ""
    lead: str = ""
    claims: tuple[str, ...] = ()
    draft: bool = False
    listed: bool = True


# The line of each key, and of the text of each of its items as (key, index).
Lines = dict[str | tuple[str, int], int]


def read_front_matter(state: State, text: str) -> tuple[FrontMatter, Lines]:
    front, lines = FrontMatter(), Lines()
    with collecting(state.document.faults):
        if found := _FENCED.match(text):
            first_line = text.count("\n", 0, found.start(1)) + 1
            _read(Yaml(state, found[1], first_line), front, lines)
        elif re.match(r"\s*---[ \t]*\n\s*\w+:", text):
            state.fault(1, "the front matter is never closed; end it with a line of ---")
        elif re.match(r"\s*\+\+\+[ \t]*\n", text):
            state.fault(1, "front matter is YAML here: key: value, between lines of ---")
    return front, lines


def without_front_matter(text: str) -> str:
    """Blank lines take its place, so that line numbers hold."""
    found = _FENCED.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def _read(yaml: Yaml, front: FrontMatter, lines: Lines) -> None:
    is_held_back = False
    for key, node in yaml.pairs():
        yaml.key, line = str(key.value), yaml.line(key)
        name = "authors" if yaml.key == "author" else yaml.key
        with collecting(yaml.state.document.faults):
            if name in _HOLD_BACK:
                is_held_back |= str(node.value).lower() in _NO
            elif name not in _READERS:
                _report_unknown(yaml.state, name, line)
            elif name in lines:
                yaml.state.fault(line, f'"{name}" is given twice; keep one')
            elif node.value:
                setattr(front, name, _READERS[name](yaml, node))
                lines[name] = line
                lines |= {(name, n): yaml.line(item) for n, item in enumerate(items(node))}
    front.draft |= is_held_back


def _report_unknown(state: State, key: str, line: int) -> None:
    """Another tool's key does no harm. A slip in one of ours would: a claim goes unchecked."""
    near = nearest(key.lower(), _READERS, 0.75)
    if near and abs(len(near[0]) - len(key)) <= 1:
        state.fault(line, unknown("setting", key, near))
    else:
        hints = (hint for keys, hint in _ELSEWHERE.items() if key in keys.split())
        state.warn(line, f'"{key}" does nothing here; {next(hints, "remove it")}')


def _flag(yaml: Yaml, node: Node) -> bool:
    if (word := yaml.text(node).lower()) not in (*_YES, *_NO):
        raise yaml.refusal(node, "write true or false")
    return word in _YES


def _date(yaml: Yaml, node: Node) -> datetime.date:
    """The day as the author wrote it, whatever the time and its zone."""
    day = re.sub(r"[T,]? ?(?<!\d)\d{1,2}:\d\d.*", "", yaml.text(node), flags=re.IGNORECASE)
    with suppress(ValueError):
        return datetime.date.fromisoformat(day)
    for shape in _DATES:
        with suppress(ValueError):
            return datetime.datetime.strptime(day.strip(), shape).date()
    raise yaml.refusal(node, "write a date as 2027-01-31")


def _doi(yaml: Yaml, node: Node) -> str:
    if not (found := re.fullmatch(_DOI, yaml.text(node))):
        raise yaml.refusal(node, "write a DOI as 10.1234/example")
    return found[1]


def _claims(yaml: Yaml, node: Node) -> tuple[str, ...]:
    return tuple(yaml.text(item) for item in items(node))


# For each field of `FrontMatter`.
_READERS: dict[str, Callable[[Yaml, Node], object]] = {
    "title": Yaml.prose,
    "abstract": Yaml.prose,
    "description": Yaml.prose,
    "date": _date,
    "authors": read_authors,
    "doi": _doi,
    "lead": Yaml.text,
    "claims": _claims,
    "draft": _flag,
    "listed": _flag,
}
