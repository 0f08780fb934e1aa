"""The `///` blocks. `BLOCKS`, at the end, lists them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from markdown_it.token import Token

from generator.faults import unknown
from generator.markup import figures
from generator.markup.kinds import KINDS, LABEL, full_label, normal_label
from generator.markup.pieces import GAP, Label, Reference, Source, Table, Term

if TYPE_CHECKING:
    from generator.markup.writer import Writer


@dataclass(frozen=True)
class Block:
    """`/// kind | name`, its indented options, and the tokens up to its `///`."""

    line: int
    kind: str
    name: str  # as typed
    heading: str  # the same with its gaps, for `Writer.phrase`
    options: dict[str, str]  # with their gaps
    tokens: list[Token]


def write_block(writer: "Writer", start: Token) -> str:
    state, kind, line = writer.state, start.info, writer.tree.line(start)
    heading = start.content.removeprefix("|").strip()
    name = state.as_typed(heading).strip()
    options = {key: _unquoted(value) for key, value in start.meta.items()}
    block = Block(line, kind, name, heading, options, start.children or [])
    if kind not in BLOCKS:
        state.fault(line, unknown("block", kind, BLOCKS))
    elif name and not start.content.startswith("|"):
        state.fault(line, f"put a bar before the name: /// {kind} | {name}")
    elif not name and kind in ("figure", "widget", "details", "source"):
        state.fault(line, f"name this block: /// {kind} | …")
    else:
        rule, known = BLOCKS[kind]
        for option in sorted(options.keys() - known):
            state.fault(line, unknown("option", option, known))
        _check_indents(writer, block, known)
        return rule(writer, block)
    return writer.blocks(block.tokens)  # for its faults and labels


def _unquoted(value: str) -> str:
    return re.sub(r"""^(["'])((?:(?!\1).)*)\1$""", r"\2", value)


def _check_indents(writer: "Writer", block: Block, options: set[str]) -> None:
    for token in block.tokens[:2]:
        key, line = token.content.partition(":")[0].strip(), writer.tree.line(token)
        if token.type == "inline" and key in options and ":" in token.content:
            writer.state.warn(line, f'"{key}:" is shown as text; indent it, right under the ///')
        elif token.type == "code_block" and token is block.tokens[0] and line == block.line + 1:
            writer.state.warn(line, "this is shown as code; only a block's options are indented")


def table(writer: "Writer", block: Block) -> str:
    """A table and its caption, in either order. With no table, figures.py computes it."""
    state, tokens = writer.state, block.tokens
    number, anchor = _numbered(writer, block, block.name)
    edges = [n for n, token in enumerate(tokens) if _is_table_edge(token)]
    if not (edges or block.name):
        return state.fault(block.line, "write a table here, or name a function of figures.py")
    start, end = (edges[0], edges[-1] + 1) if edges else (0, 0)
    if edges and tokens[start].type == "inline":  # in HTML: take the paragraphs around it too
        start, end = start - 1, end + 1
    content = writer.blocks(tokens[start:end])
    caption = writer.blocks(tokens[:start] + tokens[end:])
    return state.gap(Table(block.line, block.name, number, anchor, caption, content))


def _is_table_edge(token: Token) -> bool:
    tags = (token.children or ()) if token.type == "inline" else ()
    return token.tag == "table" or any(t.type == "html" and t.tag == "table" for t in tags)


def statement(writer: "Writer", block: Block) -> str:
    """A theorem or its kin. A name that could be no label is taken as the title."""
    is_label = re.fullmatch(r"[\w:.-]*", block.name)
    number, anchor = _numbered(writer, block, block.name if is_label else "")
    title = block.options.get("title", "" if is_label else block.heading)
    heading = writer.state.gap(Term(f"{KINDS[block.kind].prefix}_heading", number))
    if title:
        heading += f' <span class="title">({writer.phrase(title, block.line)})</span>'
    content = _run_in(writer, heading, block.tokens)
    return f'<div class="statement {block.kind}" id="{escape(anchor)}">{content}</div>\n'


def proof(writer: "Writer", block: Block) -> str:
    """Its name is a heading of its own, or the name of the statement that it proves."""
    state, heading = writer.state, _heading(writer, block)
    if "title" not in block.options and full_label("theorem", block.name) in state.document.labels:
        proved = state.gap(Reference(block.line, full_label("theorem", block.name)))
        heading = f"{state.gap(Term('proof'))} ({proved})"
    if "open" in block.options:
        for gap in GAP.findall(heading):  # the summary is a button, and may hold no link
            if isinstance(reference := state.document.piece(gap), Reference):
                state.fill(gap, reference._replace(is_link=False))
        return _folded(writer, block, heading, ' class="proof"')
    content = _run_in(writer, heading, block.tokens, with_notes=True)
    return f'<div class="proof">{content}</div>\n'


def callout(writer: "Writer", block: Block) -> str:
    """A note or a warning. Its name is its heading, or a label that gives it a number."""
    prefix, attributes = KINDS[block.kind].prefix, ""
    if re.fullmatch(LABEL, block.name) and normal_label(block.name).startswith(f"{prefix}:"):
        number, anchor = _numbered(writer, block, block.name)
        heading = writer.state.gap(Term(f"{prefix}_heading", number))
        attributes = f' id="{escape(anchor)}"'
        if title := block.options.get("title"):
            heading += f". {writer.phrase(title, block.line)}"
    else:
        heading = _heading(writer, block)
    content = f'<p class="label">{heading}</p>\n{writer.blocks(block.tokens)}'
    return f'<div class="callout {block.kind}-callout" role="note"{attributes}>{content}</div>\n'


def details(writer: "Writer", block: Block) -> str:
    """Folded until it is opened."""
    return _folded(writer, block, writer.phrase(block.heading, block.line))


def source(writer: "Writer", block: Block) -> str:
    """A file of the project, or one definition in it."""
    return writer.state.gap(Source(block.line, block.name)) + writer.blocks(block.tokens)


def _numbered(writer: "Writer", block: Block, name: str) -> tuple[str, str]:
    state, number = writer.state, writer.state.number(block.kind)
    anchor = state.anchor(full_label(block.kind, "-".join(name.split()) or number))
    if name:
        state.label(block.line, name, Label(block.kind, anchor, number))
    return number, anchor


def _heading(writer: "Writer", block: Block) -> str:
    own = block.options.get("title", block.heading)
    return writer.phrase(own, block.line) if own else writer.state.gap(Term(block.kind))


def _run_in(writer: "Writer", heading: str, tokens: list[Token], with_notes: bool = False) -> str:
    """The heading begins the first paragraph, as in print."""
    label = f'<span class="label">{heading}.</span>'
    if tokens and tokens[0].type == "paragraph_open" and not tokens[0].hidden:
        return f"<p>{label} {writer.blocks(tokens[1:], with_notes)}"
    return f"<p>{label}</p>\n{writer.blocks(tokens, with_notes)}"


def _folded(writer: "Writer", block: Block, summary: str, attributes: str = "") -> str:
    if block.options.get("open", "").lower() == "true":
        attributes += " open"
    content = writer.blocks(block.tokens, with_notes=True)
    return f"<details{attributes}><summary>{summary}</summary>\n{content}</details>\n"


# Each kind of block, with its rule and its options.
BLOCKS: dict[str, tuple[Callable[["Writer", Block], str], set[str]]] = {
    "figure": (figures.figure, {*figures.OPTIONS}),
    "widget": (figures.figure, {"alt"}),
    "table": (table, set()),
    **{name: (statement, {"title"}) for name, kind in KINDS.items() if kind.counter == "thm"},
    "proof": (proof, {"title", "open"}),
    "note": (callout, {"title"}),
    "warning": (callout, {"title"}),
    "details": (details, {"open"}),
    "source": (source, set()),
}
