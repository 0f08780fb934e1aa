"""HTML among the Markdown. Allowed tags that pair up pass, with safe attributes; the rest is text.

A pair must open and close inside one Markdown element, so no tag can upset the page around it.
"""

from markdown_it.token import Token

from generator.markup.dialect import BLOCK_TAGS

_MAX_OPEN = 2000  # beyond it, the oldest tag is given up as text
_VOID = {"br", "wbr", "hr", "img", "col"}
_END_IS_OPTIONAL = {"p", "li", "dt", "dd", "tr", "th", "td", "thead", "tbody", "tfoot", "colgroup"}
# To a language model, <s> starts a sentence. The others would stand for parts of our own page.
_REFUSED = {"s", "article", "header", "footer", "nav", "hgroup", "map", "area", "pre"}
_PARENTS = {"li": {"ul", "ol"}, "dt": {"dl"}, "dd": {"dl"}, "summary": {"details"}} | {
    part: {"table"}
    for part in ("caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "th", "td")
}
_ATTRIBUTES = {"id", "name", "title", "lang", "dir", "align", "open", "style"}
# None of these can name a file, or lay one thing over another.
_STYLES = {"color", "display", "text-align", "width", "max-width", "font-weight", "font-style"}


def pair_tags(tokens: list[Token]) -> None:
    """Turns each `tag` that passes into `html`, and hides the paragraphs that hold block tags."""
    holders = [n for n, t in enumerate(tokens) if any(c.type == "tag" for c in t.children or ())]
    if not holders:
        return
    stacks: list[list[Token]] = [[]]  # the open tags, in each open Markdown element
    for token in tokens:
        if token.tag != "p" and not any(c.tag in BLOCK_TAGS for c in token.children or ()):
            for tag in stacks[-1]:
                tag.meta["holds_blocks"] = True
        if token.type == "code_block" and stacks[-1] and token.content.lstrip().startswith("<"):
            token.meta["is_indented_html"] = True
        if token.type == "inline":
            _pair_inline(token.children or [], stacks[-1])
        elif token.type == "block_start" or (token.nesting > 0 and token.tag != "p"):
            stacks.append([])
        elif token.type == "block_end" or (token.nesting < 0 and token.tag != "p"):
            stacks = stacks[:-1] or [[]]
    for n in holders:
        passed = {child.tag for child in tokens[n].children or () if child.type == "html"}
        if passed & BLOCK_TAGS and n and tokens[n - 1].type == "paragraph_open":
            tokens[n - 1].hidden = tokens[n + 1].hidden = True


def _pair_inline(children: list[Token], opened: list[Token]) -> None:
    import nh3

    allowed = (nh3.ALLOWED_TAGS | BLOCK_TAGS) - _REFUSED
    stacks = [opened]
    for token in children:
        if token.nesting > 0:
            stacks.append([])
        elif token.nesting < 0:
            stacks.pop()
        elif token.type != "tag" or token.tag not in allowed:
            continue
        elif token.tag == "br":  # browsers read </br> as <br> too
            token.type, token.markup = "html", ""
        elif token.markup == "/":
            _close(token, stacks[-1])
        elif token.tag in _VOID and token.tag not in _PARENTS:
            token.type = "html" if token.tag != "img" or "=" in token.info else "tag"
        elif token.tag not in _PARENTS or any(t.tag in _PARENTS[token.tag] for t in stacks[-1]):
            stacks[-1].append(token)
            del stacks[-1][:-_MAX_OPEN]
    # Only a block may go on into the next paragraph.
    opened[:] = [token for token in opened if token.tag in BLOCK_TAGS]


def _close(closer: Token, opened: list[Token]) -> None:
    if not (matching := [n for n, token in enumerate(opened) if token.tag == closer.tag]):
        return
    opener, *unclosed = opened[matching[-1] :]
    del opened[matching[-1] :]
    for token in [opener, closer, *(t for t in unclosed if t.tag in _END_IS_OPTIONAL | _VOID)]:
        token.type = "html"
    if opener.tag == "p" and opener.meta.get("holds_blocks"):
        opener.tag = closer.tag = "div"
    if opener.tag == "h1":  # the title is the only one
        opener.tag = closer.tag = "h2"


def attributes(tag: str, typed: str) -> dict[str, str]:
    """Those that nh3 lets through."""
    if not typed:
        return {}
    from html.parser import HTMLParser

    import nh3

    allowed = _ATTRIBUTES | nh3.ALLOWED_ATTRIBUTES.get(tag, set())
    # On a span, since a lone <td> would be dropped whole.
    clean = nh3.clean(
        f"<span{typed}></span>",
        attributes={"span": allowed},
        filter_style_properties=_STYLES,
        url_schemes=nh3.ALLOWED_URL_SCHEMES | ({"data"} if tag == "img" else set()),
    )
    found: dict[str, str] = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.update((name, value or "") for name, value in attrs)

    Reader().feed(clean)
    return {name: value for name, value in found.items() if value or name in ("open", "alt")}
