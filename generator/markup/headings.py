"""Headings: the title, levels, anchors, and the numbers of sections."""

import re
from collections import Counter

from markdown_it.token import Token

from generator.markup.kinds import normal_label
from generator.markup.pieces import GAP, Citation, Expression
from generator.markup.state import State
from generator.markup.tree import Heading, Tree

_ATTRIBUTE = r"(?:#[\w:.-]+|-|\.[\w-]+)"
_NAMED = rf"\s*(?:\{{:?\s*({_ATTRIBUTE}(?:\s+{_ATTRIBUTE})*)\s*\}}|\\label\{{([\w:.-]+)\}})$"


def take_title(state: State, tree: Tree, title: str) -> Token | None:
    """The title is the page's only `h1`. Without front matter, it is the first heading."""
    if not (sections := tree.sections):
        return None
    opener, text, _ = first = sections[0]
    if title and not (opener.tag == "h1" and state.as_typed(text.content) == title):
        return None
    tree.headings.remove(first)
    start = next(n for n, token in enumerate(tree.tokens) if token is opener)
    del tree.tokens[start : start + 3]
    return text


def find_works_heading(state: State, tree: Tree) -> None:
    """As in pandoc, a heading that ends a page with citations heads the list of works."""
    cites = any(isinstance(piece, Citation) for piece in state.document.pieces)
    if cites and tree.tokens and tree.tokens[-1].type == "heading_close":
        tree.tokens[-2].meta["heads_works"] = True


def take_attributes(text: Token) -> None:
    """Moves a closing `{#name}`, `{-}` or `\\label{name}` out of a heading's text."""
    if not text.children or (last := text.children[-1]).type != "text":
        return
    if found := re.search(_NAMED, last.content):
        last.content = last.content[: found.start()]
        words = found[1].split() if found[1] else [f"#{found[2]}"]
        text.meta["id"] = next((word[1:] for word in words if word[0] == "#"), "")
        text.meta["unnumbered"] = "-" in words or ".unnumbered" in words


def arrange(tree: Tree) -> None:
    """Levels start at `h2`. Sections have numbers if one of them has a label, `{#sec:name}`."""
    sections = tree.sections
    top = min((heading.level for heading in sections or tree.headings), default=2)
    for heading in tree.headings:
        take_attributes(heading.text)
        level = min(max(heading.level - top + 2, 2), 6)
        heading.opener.tag = heading.closer.tag = f"h{level}"
    names = (section.text.meta.get("id", "") for section in sections)
    if any(normal_label(name).startswith("sec:") for name in names):
        _number(sections)


def _number(sections: list[Heading]) -> None:
    enclosing = [(1, "")]  # the level and the number of each numbered section that we are in
    subsections = Counter[str]()  # by the number of the section
    for section in sections:
        while enclosing[-1][0] >= section.level:
            enclosing.pop()
        meta = section.text.meta
        if not (meta.get("unnumbered") or meta.get("heads_works")):
            _, above = enclosing[-1]
            subsections[above] += 1
            meta["number"] = f"{above}.{subsections[above]}".lstrip(".")
            enclosing.append((section.level, meta["number"]))


def anchor(state: State, text: Token) -> str:
    """As on GitHub. A value is no part of it, since it may change with every build."""

    def typed(gap: re.Match[str]) -> str:
        is_value = isinstance(state.document.piece(gap[0]), Expression)
        return "" if is_value else state.as_typed(gap[0])

    kinds = ("text", "emphasised", "code_inline", "tag")
    parts = [token.content for token in text.children or () if token.type in kinds]
    slug = "-".join(re.sub(r"[^\w\s-]", "", GAP.sub(typed, "".join(parts)).lower()).split())
    return state.anchor(text.meta.get("id") or slug or "section")
