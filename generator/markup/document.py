"""From a page's Markdown to a `Document`: lift → number → parse → write → resolve."""

import re
from collections import Counter
from dataclasses import replace
from html import escape
from pathlib import PurePosixPath

from generator.faults import Fault, Place, collecting, unknown
from generator.markup import references
from generator.markup.dialect import markdown
from generator.markup.expressions import read_expression
from generator.markup.front_matter import (
    FrontMatter,
    Lines,
    read_front_matter,
    without_front_matter,
)
from generator.markup.headings import find_works_heading, take_title
from generator.markup.lift import lift
from generator.markup.pieces import CLOSE, OPEN, Document
from generator.markup.state import State
from generator.markup.tree import read_tree
from generator.markup.typography import with_dashes
from generator.markup.writer import Writer

MAX_ECHOES = 5


def parse(file: str, text: str, quotes: str, tied: list[str]) -> Document:
    """`quotes` are the language's four marks, and `tied` its words that may not end a line."""
    state = State(file)
    document, text = state.document, re.sub(f"[{OPEN}{CLOSE}]", "", text)
    front, lines = read_front_matter(state, text)

    title, _ = lift(state, front.title, lines.get("title", 1))
    abstract_line = lines.get(("abstract" if front.abstract else "description", 0), 1)
    lifted_abstract = lift(state, front.abstract or front.description, abstract_line)
    lifted_body = lift(state, without_front_matter(text), 1)
    for number_display in state.unnumbered:
        number_display()

    abstract = read_tree(state, markdown(quotes), *lifted_abstract)
    body = read_tree(state, markdown(quotes), *lifted_body)
    writer = Writer(state, quotes, tied, body)
    heading = take_title(state, body, front.title)
    document.title = writer.title(heading) if heading else escape(with_dashes(title))
    document.title = document.title or escape(PurePosixPath(file).parent.name)
    find_works_heading(state, body)
    document.abstract, document.body = writer.write(abstract), writer.write(body)
    for tree in (abstract, body):
        writer.warn_of_unused_notes(tree)

    references.resolve(state)
    _add_front_matter(state, front, lines)
    document.faults = _without_echoes(document.faults)
    return document


def _add_front_matter(state: State, front: FrontMatter, lines: Lines) -> None:
    document = state.document
    document.date, document.authors, document.doi = front.date, front.authors, front.doi
    document.lead, document.draft, document.listed = front.lead, front.draft, front.listed
    document.description = escape(front.description) if front.abstract else ""
    for index, claim in enumerate(front.claims):
        with collecting(document.faults):
            place = Place(state.file, lines["claims", index])
            state.gap(read_expression(claim, place, is_claim=True))
    pictures = [figure.name for figure in document.figures if figure.kind == "figure"]
    if front.lead and front.lead not in pictures:
        hint = "lead names a figure, not a widget"
        state.fault(lines["lead"], unknown("figure", front.lead, pictures, hint))


def _without_echoes(faults: list[Fault]) -> list[Fault]:
    """A habit that runs through a whole page must not bury the page's other warnings."""
    faults = list(dict.fromkeys(faults))
    totals = Counter(fault.message for fault in faults)
    seen, kept = Counter[str](), []
    for fault in faults:
        seen[fault.message] += 1
        more = totals[fault.message] - MAX_ECHOES
        if not fault.warning or seen[fault.message] < MAX_ECHOES or more <= 0:
            kept.append(fault)
        elif seen[fault.message] == MAX_ECHOES:
            kept.append(replace(fault, message=f"{fault.message} (and on {more} more lines)"))
    return kept
