"""From the tokens inside a paragraph to HTML with gaps."""

import re
from collections.abc import Callable
from html import escape

from markdown_it.token import Token

from generator.markup import elements, habits
from generator.markup.cursor import compiled
from generator.markup.pieces import OPEN, Address
from generator.markup.state import State
from generator.markup.typography import tie_pattern, unbroken, with_dashes, with_ties

_ADDRESS = rf"(https?://(?:[^\s<>(){OPEN}]|\(\w*\))+(?<![.,;:!?”»'\"]))"
# Most text has none of these, and so nothing to escape or to check.
_SIGNS = re.compile(r"[<>&@\[{\\%$#]|[:=!?]{2}|\)=|(?<!\w):|:\w")
_ITEM = re.compile(r"\((?:[a-h]|[ivx]{1,4})\) ")
_SIMPLE = {
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
    "s_open": "<s>",
    "s_close": "</s>",
    "span_close": "</span>",
    "hardbreak": "<br>\n",
}


class Inline:
    def __init__(self, state: State, tied: list[str], note: Callable[[Token, int], str]) -> None:
        """`note` gives the mark for a reference to a note."""
        self.state, self.note = state, note
        self.ties = tie_pattern(tied)

    def render(self, tokens: list[Token], row: int, origins: list[int]) -> str:
        """`row` counts in the lifted text, and `origins` leads from there to the file."""
        parts: list[str] = []
        links: list[tuple[int, dict[str, str]]] = []  # each open one's start and attributes
        tokens = _joined(_with_items(tokens))
        for index, token in enumerate(tokens):
            if token.type in _SIMPLE:
                parts.append(_SIMPLE[token.type])
                if token.type == "hardbreak":
                    row += 1
                continue
            line = origins[min(row, len(origins) - 1)]
            row += token.content.count("\n")
            match token.type, token.tag:
                case "text", _:
                    if _SIGNS.search(token.content):
                        self._warn_of_habits(tokens, index, line)
                    # Right after <sub>2</sub>, a letter ends a word and is none itself.
                    stem = "x" if index and _ends_element(tokens[index - 1]) else ""
                    parts.append(self._text(stem + token.content, bool(links))[len(stem) :])
                case "emphasised", tag:
                    parts.append(f"<{tag}>{with_ties(token.content, self.ties)}</{tag}>")
                case "code_inline", _:
                    parts.append(f"<code>{escape(self.state.as_typed(token.content))}</code>")
                case "footnote_ref", _:
                    parts.append(self.note(token, line))
                case ("image", _) | ("html", "img"):
                    parts.append(elements.image(self.state, token, line))
                case ("link_open", _) | ("html", "a") if token.markup != "/":
                    links.append((len(parts), elements.attributes_of(self.state, token)))
                case ("link_close", _) | ("html", "a"):
                    start, attributes = links.pop()
                    content = "".join(parts[start:])
                    parts[start:] = [elements.link(self.state, attributes, content, line)]
                case "html" | "span_open", _:
                    parts.append(elements.tag(self.state, token))
                case _:  # a tag that is text
                    for message in habits.in_tag(token.tag, token.content):
                        self.state.warn(line, message)
                    parts.append(escape(token.content, quote=False))
        return "".join(parts)

    def _text(self, text: str, in_link: bool) -> str:
        if "://" in text and not in_link:
            parts = compiled(_ADDRESS).split(text)  # text and addresses by turns
            parts[::2] = [self._text(part, in_link=True) for part in parts[::2]]
            parts[1::2] = [self.state.gap(Address(url, escape(url))) for url in parts[1::2]]
            return "".join(parts)
        html = escape(with_ties(with_dashes(text), self.ties), quote=False)
        return unbroken(self.state, html)

    def _warn_of_habits(self, tokens: list[Token], index: int, line: int) -> None:
        starts_line = index == 0 or tokens[index - 1].content.endswith("\n")
        before_code = index + 1 < len(tokens) and tokens[index + 1].type == "code_inline"
        for message in habits.in_text(tokens[index].content, starts_line, before_code):
            self.state.warn(line, message)


def _ends_element(token: Token) -> bool:
    return token.nesting < 0 or token.markup == "/" or token.type == "code_inline"


def _with_items(tokens: list[Token]) -> list[Token]:
    """Lines that begin with (i), (ii) or (a), (b) are no list to Markdown, yet must stay lines."""
    starts = [0, *(n + 1 for n, token in enumerate(tokens[:-1]) if token.type == "softbreak")]
    items = [n for n in starts if tokens and _ITEM.match(tokens[n].content)]
    if len(items) < 2 or not tokens[items[0]].content.startswith(("(a)", "(i)")):
        return tokens
    breaks = {n - 1 for n in items}
    return [Token("hardbreak", "br", 0) if n in breaks else t for n, t in enumerate(tokens)]


def _joined(tokens: list[Token]) -> list[Token]:
    """A soft break is only a space, and a short word before it is tied like any other."""
    joined: list[Token] = []
    for token in tokens:
        if token.type != "softbreak":
            joined.append(token)
        elif joined and joined[-1].type == "text":
            joined[-1].content += "\n"
        else:
            joined.append(Token("text", "", 0, content="\n"))
    return joined
