"""Links, images and HTML tags in a paragraph, from their tokens."""

import re
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token

from generator.markup import tags
from generator.markup.pieces import GAP, Address, Citation, Link
from generator.markup.state import State


def attributes_of(state: State, token: Token) -> dict[str, str]:
    if token.type != "html":
        return {name: str(value) for name, value in token.attrs.items()}
    found = tags.attributes(token.tag, state.as_typed(token.info))
    if name := found.pop("name", "") or found.get("id"):
        found["id"] = state.anchor(name)
    return found


def _as_html(state: State, attributes: dict[str, str]) -> str:
    typed = state.as_typed
    return "".join(f' {name}="{escape(typed(value))}"' for name, value in attributes.items())


def tag(state: State, token: Token) -> str:
    """An HTML tag that has passed, or the start of `[text]{.class}`."""
    if token.markup == "/":
        return "</table></div>" if token.tag == "table" else f"</{token.tag}>"
    start = f"<{token.tag}{_as_html(state, attributes_of(state, token))}>"
    return f'<div class="scroll">{start}' if token.tag == "table" else start


def link(state: State, attributes: dict[str, str], content: str, line: int) -> str:
    url = attributes.pop("href", None)
    _mentions_as_typed(state, content)
    rest = _as_html(state, attributes)
    if url is None:
        return f"<span{rest}>{content}</span>"
    if _is_remote(url):
        return state.gap(Address(url, content, rest))
    return state.gap(Link(line, *_split(state, url), content, rest, is_image=False))


def image(state: State, token: Token, line: int) -> str:
    attributes = attributes_of(state, token)
    url, alt = attributes.pop("src", ""), escape(attributes.pop("alt", ""))
    alt = alt or escape(_words(token))
    _mentions_as_typed(state, alt)
    for gap in GAP.findall(alt):
        if isinstance(state.document.piece(gap), Citation):
            state.fill(gap, "")
            message = "this citation is not shown; for a caption, write /// figure | file"
            state.warn(line, message)
    rest = _as_html(state, attributes)
    if url.startswith("data:"):
        from generator.media.formats import clean_embedded

        try:
            url = clean_embedded(url)
        except ValueError as reason:
            return state.fault(line, f"cannot use this picture: {reason}")
        return f'<img src="{escape(url)}" alt="{GAP.sub("", alt)}"{rest}>'
    if _is_remote(url):
        message = "a page asks no other host for anything; save this image beside the article"
        return state.fault(line, message)
    return state.gap(Link(line, *_split(state, url), alt, rest, is_image=True))


def _mentions_as_typed(state: State, content: str) -> None:
    """Where a link cannot be, a bare @name is no citation."""
    for gap in GAP.findall(content):
        if isinstance(piece := state.document.piece(gap), Citation) and piece.otherwise:
            state.fill(gap, piece.otherwise)


def _split(state: State, url: str) -> tuple[str, str]:
    """The parser has percent-encoded the address, and with it any gap."""
    path, _, fragment = (state.as_typed(unquote(part)) for part in url.partition("#"))
    return path.replace("\\", "/"), fragment


def _is_remote(url: str) -> bool:
    return bool(re.match(r"(?i)[a-z][a-z0-9+.-]+:|//", url))


def _words(token: Token) -> str:
    """An image's text, without its markup."""
    if token.children is not None:
        return "".join(map(_words, token.children))
    if token.type.endswith("break"):
        return " "
    return "" if token.type == "html" else token.content
