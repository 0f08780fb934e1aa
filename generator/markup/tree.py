"""A text as Markdown's tokens, with its blocks folded and its notes set apart."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from generator.faults import Place, error
from generator.markup.dialect import MAX_DEPTH
from generator.markup.state import State
from generator.markup.tags import pair_tags


class Heading(NamedTuple):
    opener: Token
    text: Token
    closer: Token

    @property
    def level(self) -> int:
        return int(self.opener.tag[1])


@dataclass
class Tree:
    origins: list[int]  # the line of the file where each row of the lifted text stood
    tokens: list[Token] = field(default_factory=list)  # a `block_start` has its own as children
    headings: list[Heading] = field(default_factory=list)
    notes: dict[str, Token] = field(default_factory=dict)  # by label, with children too
    environment: dict[str, Any] = field(default_factory=dict)

    @property
    def sections(self) -> list[Heading]:
        """The headings that stand in no block, list or quotation."""
        return [heading for heading in self.headings if heading.opener.meta["is_section"]]

    def line(self, token: Token) -> int:
        return self.origins[token.map[0] if token.map else 0]


def read_tree(state: State, parser: MarkdownIt, text: str, origins: list[int]) -> Tree:
    tree = Tree(origins)
    tokens = parser.parse(text, tree.environment) if text else []
    _check_depth(state, tree, tokens)
    if "|" in text:
        _check_cells(state, tree, tokens, text.split("\n"))
    if "<" in text:
        pair_tags(tokens)
    _fold(state, tree, tokens)
    return tree


def _check_depth(state: State, tree: Tree, tokens: list[Token]) -> None:
    depth = 0
    for token in tokens:
        if token.type in ("blockquote_open", "list_item_open", "block_start"):
            depth += 1
        elif token.type in ("blockquote_close", "list_item_close", "block_end"):
            depth = max(depth - 1, 0)
        if depth > MAX_DEPTH:
            place = Place(state.file, tree.line(token))
            raise error(place, f"nested over the limit of {MAX_DEPTH} deep")


def _check_cells(state: State, tree: Tree, tokens: list[Token], rows: list[str]) -> None:
    """The parser would drop the extra ones without a word."""
    columns = 0
    for token in tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and columns and token.map:
            cells = re.split(r"(?<!\\)\|", rows[token.map[0]].lstrip("> \t").removeprefix("|"))
            if any(cell.strip() for cell in cells[columns:]):
                message = "this row has more cells than the header; write a bar in text as \\|"
                state.fault(tree.line(token), message)


def _fold(state: State, tree: Tree, tokens: list[Token]) -> None:
    """Makes the tokens inside a block or a note its children."""
    opened: list[Token] = []  # blocks and notes
    inside = [tree.tokens]  # where tokens go: the tree, and then each of those

    def enter(start: Token) -> None:
        start.children = []
        opened.append(start)
        inside.append(start.children)

    def close_from(level: int) -> None:
        while opened and opened[-1].level >= level:
            inside.pop()
            if (start := opened.pop()).type == "block_start":
                message = "this block is never closed; end it with a line of ///"
                state.fault(tree.line(start), message)

    for index, token in enumerate(tokens):
        if token.type == "footnote_reference_close":
            close_from(token.level)
            continue
        if token.nesting < 0:  # the end of a list item, say, ends all that is open in it
            close_from(token.level + 1)
        match token.type:
            case "block_start":
                inside[-1].append(token)
                enter(token)
            case "footnote_reference_open":
                label = token.meta["label"]
                if label in tree.notes:
                    message = f'the note "{label}" is defined twice; rename one'
                    state.fault(tree.line(token), message)
                tree.notes.setdefault(label, token)
                enter(token)
            case "block_end" if opened and opened[-1].level == token.level:
                opened.pop()
                inside.pop()
            case "block_end":
                message = "this /// closes no block; remove it, or line it up with its start"
                state.fault(tree.line(token), message)
            case _:
                inside[-1].append(token)
                if token.type == "heading_open":
                    token.meta["is_section"] = not opened and token.level == 0
                    tree.headings.append(Heading(*tokens[index : index + 3]))
    close_from(0)
