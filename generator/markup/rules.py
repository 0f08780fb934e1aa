"""The syntax that is lifted out of the prose. `RULES`, at the end, is the order of work.

A rule gives None if the text at the cursor is not its own. Blocks are in `blocks.py`.
"""

import re
from html import escape, unescape

from generator.faults import BuildError, Place
from generator.markup import citations, dollars, equations, references
from generator.markup.cursor import Cursor, Rule, Step, compiled
from generator.markup.dialect import TAG
from generator.markup.expressions import read_expression
from generator.markup.pieces import Code


def _passed_over(found: re.Match[str] | None) -> Step | None:
    """What was found stays as typed, and no other rule is tried inside it."""
    return (found.end(), "") if found else None


def comment(at: Cursor) -> Step:
    """`<!-- … -->`, which may hold anything and is never published."""
    gap = at.state.gap("")
    at.state.typed[gap] = ""
    return at.enclosed("<!--", "-->")[1], gap


def tex_quote(at: Cursor) -> Step | None:
    """TeX's ``words'', where no backticks close them as code. Markdown gets straight quotes."""
    quoted = compiled(r"``(?=\S)(?>\$[^$`]*\$|[^`])+?('')(?![^`]*+(?:(?<![\s(\[~])``|``\B[^$*]))")
    if not (found := quoted.match(at.text, at.start, at.limit)):
        return None
    at.state.quote_end = found.start(1)
    return at.start + 2, '"'


def tex_quote_end(at: Cursor) -> Step | None:
    if at.start != at.state.quote_end:
        return None
    at.state.quote_end = None
    return at.start + 2, '"'


def code_span(at: Cursor) -> Step | None:
    """Left to Markdown, unless a table would split it at a bar, or its line break be lost."""
    span = compiled(r"(`++)(?:((?:[^`\n]|\n(?![ \t>]*\|[ ])|(?!\1(?!`))`++)*+)\1)?")
    found = span.match(at.text, at.start, at.limit)
    if not (found and found[2] and re.search(r"\n|(?<!\\)\|", found[2])):
        return _passed_over(found)
    code = re.sub(r"^ (.+) $", r"\1", re.sub(r"\n[ \t]*", " ", at.unquoted(found[2])))
    return found.end(), at.state.gap(f"<code>{escape(code)}</code>")


def html_code(at: Cursor) -> Step | None:
    """`<pre>` and `<code>` hold no Markdown."""
    if found := at.match(r"(?s)<pre\b[^<>]*>(?:<code\b[^<>]*>)?\n?((?:(?!<pre\b).)*?)</pre>"):
        code = unescape(re.sub(r"</code>\s*$", "", at.unquoted(found[1])))
        return found.end(), at.state.gap(Code(code))
    if found := at.match(r"<code\b[^<>]*>([^<\n]*)</code>"):
        return found.end(), at.state.gap(f"<code>{escape(unescape(found[1]))}</code>")
    return None


def html_tag(at: Cursor) -> Step | None:
    """Nothing is lifted out of its attributes."""
    found = compiled(TAG).match(at.text, at.start, at.limit)
    return (found.end(), "") if found and "=" in found[0] else None


def file_with_spaces(at: Cursor) -> Step | None:
    """`![loss](my plot.png)`, in which CommonMark sees no address."""
    word = r"""(?:[^\s()"$]|\([\w ]*\))+"""
    path = rf"(?![/<{{]|\w+:){word}(?: {word})+\.[a-zA-Z]\w{{1,4}}"
    if not (found := at.match(rf"""\]\(({path})(?=[)#]| ["'])""")):
        return None
    at.start = found.start(1)
    return found.end(), at.state.gap(escape(found[1]))


def link_address(at: Cursor) -> Step | None:
    """Nothing is lifted out of `[text](address)`."""
    return _passed_over(at.match(r"\]\([^\s()]*\)"))


def bare_address(at: Cursor) -> Step | None:
    """Nothing is lifted out of `https://…`."""
    return _passed_over(at.match(r"https?://[^\s<>()\[\]|]+"))


def value(at: Cursor) -> Step | None:
    """`{{ runs.a.loss }}`. Hugo's and Quarto's `{{< … >}}` is none, and gets a warning later."""
    if at.match(r"\{\{[<%]"):
        return at.start + 2, ""
    text, end = at.enclosed("{{", "}}")
    if re.search(r"^\s*(site|page)\.|\|\s*(relative|absolute)_url", text):
        message = "Jekyll's variables do not exist here; give a file's path from this page's folder"
        return end, at.state.gap(at.state.fault(at.line, message))
    try:
        return end, at.state.gap(read_expression(text, Place(at.state.file, at.line)))
    except BuildError as failure:
        return end, at.state.gap(at.state.fault(at.line, failure.faults[0].message))


def escaped(at: Cursor) -> Step | None:
    r"""`\$` and `\@` are Markdown's to unescape."""
    return _passed_over(at.match(r"\\."))


# How each syntax starts, and its rule. Of those that start at one place, the first to fit wins.
RULES: list[tuple[str, Rule]] = [
    ("<!--", comment),
    ("``", tex_quote),
    ("''", tex_quote_end),
    ("`", code_span),
    ("<", html_code),
    ("<", html_tag),
    ("](", link_address),
    ("](", file_with_spaces),
    ("http", bare_address),
    ("{{", value),
    ("$$", equations.double_dollars),
    ("$`", dollars.github_maths),
    ("$", dollars.inline_maths),
    ("\\[", equations.brackets),
    ("\\(", equations.parentheses),
    ("\\begin{", equations.environment),
    ("\\qedhere", equations.end_of_proof),
    ("\\", equations.definition),
    ("\\", references.tex_reference),
    ("\\", citations.tex_citation),
    ("\\", escaped),
    ("[", references.bracketed_references),
    ("[", citations.citation),
    ("@", references.reference),
    ("@", citations.narrative),
]
