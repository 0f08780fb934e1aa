"""The Markdown parser: CommonMark, tables, notes, HTML tags, and the fences of `///` blocks."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.footnote import footnote_plugin

from generator.markup.cursor import compiled

MAX_DEPTH = 50
INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
# Whether it closes, its name, and its attributes.
TAG = (
    r"<(/?)([a-zA-Z][a-zA-Z0-9-]*+)"
    r"""((?:(?:\s+|(?<=["']))[\w:-]++(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'=<>`]++))?)*+)\s*/?>"""
)
BLOCK_TAGS = {
    *("blockquote", "center", "details", "summary", "div", "p", "hr", "aside", "figure"),
    *("figcaption", "table", "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "th"),
    *("td", "ul", "ol", "li", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"),
}

_FENCE = re.compile(r"/{3,}\s*(?:(\w+)\s*(\|.*|\s\S.*)?)?$")
_UNDERLINE = re.compile(r"\n[ \t>]*+(?:=++|-++)[ \t]*+$", re.MULTILINE)
_PLAIN_EMPHASIS = re.compile(r"(?<![^ \n])(\*\*?)([^\W_]++(?: [^\W_]++)*+)\1(?![^ \n.,;:!?)])")


def new_parser(quotes: str) -> MarkdownIt:
    # A list takes two levels, and past `maxNesting` the parser drops text without a word.
    options = {"html": False, "typographer": bool(quotes), "maxNesting": 2 * MAX_DEPTH + 10}
    parser = MarkdownIt("commonmark", options | {"quotes": quotes, "xhtmlOut": False})
    parser.enable(["table", "strikethrough", "smartquotes"])
    parser.use(footnote_plugin, move_to_end=False, always_match_refs=True)
    parser.use(attrs_plugin, after=(), spans=True, allowed=["class"])
    parser.block.ruler.before("table", "slashes", slashes, {"alt": INTERRUPTS})
    parser.block.ruler.at("html_block", _block_tag, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.after("html_block", "caption", _caption, {"alt": ["blockquote"]})
    parser.block.ruler.at("lheading", underlined_heading)
    parser.inline.ruler.at("html_inline", _tag)
    parser.inline.ruler.after("text", "emphasised", _emphasised)
    return parser


markdown = cache(new_parser)


def _content(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def slashes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes a block is one token; they are paired later."""
    if not (found := _FENCE.match(_content(state, start))) or state.is_code_block(start):
        return False
    if not silent:
        kind, heading = found.groups("")
        token = state.push("block_start" if kind else "block_end", "", 0)
        token.meta, state.line = _options(state, start, end) if kind else ({}, start + 1)
        token.map, token.info, token.content = [start, state.line], kind, heading.strip()
        state.env["block"] = kind
    return True


def _options(state: StateBlock, start: int, end: int) -> tuple[dict[str, str], int]:
    """The indented `name: value` lines under the start of a block, and the line after them."""
    options: dict[str, str] = {}
    name, line = "", start + 1
    while line < end and state.sCount[line] > state.sCount[start]:
        text = _content(state, line)
        if option := re.match(r"([a-z_]+):\s+(.*)", text):
            name = option[1]
            options[name] = option[2].strip()
        elif name and text:
            options[name] += f" {text.strip()}"
        else:
            break
        line += 1
    return options, line


def underlined_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Markdown's rule reads each paragraph to its end. Most texts have no underline to find."""
    if "has_underline" not in state.env:
        state.env["has_underline"] = bool(_UNDERLINE.search(state.src))
    return state.env["has_underline"] and lheading(state, start, end, silent)


def _caption(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In a `table` block, a line with no bar is not one more row, but the caption."""
    in_table = state.parentType == "table" == state.env.get("block")
    return silent and in_table and "|" not in _content(state, start)


def _block_tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `</details>` ends the paragraph or list before it, and begins another."""
    if not (silent and (line := _content(state, start)).startswith("<")):
        return False
    found = re.match(r"</?(\w+)(?:[\s/>]|$)", line)
    return bool(found and found[1].lower() in BLOCK_TAGS)


def _emphasised(state: StateInline, silent: bool) -> bool:
    """A short cut for `*plain words*`, which is most emphasis and can be read in only one way."""
    if not (found := _PLAIN_EMPHASIS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("emphasised", "em" if found[1] == "*" else "strong", 0).content = found[2]
    state.pos = found.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Any tag at all. `tags.py` decides which are HTML, and which are text."""
    if state.src[state.pos] != "<":
        return False
    if not (found := compiled(TAG).match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("tag", found[2].lower(), 0)
        token.content, token.markup, token.info = found[0], found[1], found[3]
    state.pos = found.end()
    return True
