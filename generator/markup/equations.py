"""The syntax of formulas, but for the single dollar."""

import re

from generator.markup.cursor import Cursor, Step, compiled
from generator.markup.displays import TOMBSTONE, as_html, wait_for_number
from generator.markup.maths import uncommented
from generator.markup.state import State

_DEFINES = (
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter|g?def|let)"
    r"(?![a-zA-Z])"
)
_WORDS = r"(?=[^\\\n]*[^\W\d]{3} [^\W\d]{3})(?:[^\W_]|[ .,'’])+"
_DISPLAY_IN_SENTENCE = (
    "$$…$$ is a display, even inside a sentence; for maths in the line, write $…$"
)


def parentheses(at: Cursor) -> Step | None:
    r"""`\(x\)`, but not `\(see above\)`, which a converter has escaped."""
    if at.match(rf"\\\({_WORDS}\\?\)"):
        return None
    tex, end = at.enclosed(r"\(", r"\)")
    return end, inline(at.state, tex, at.line)


def double_dollars(at: Cursor) -> Step:
    """`$$x$$`. In Jekyll that may be inline, and nobody displays a lone symbol in mid-sentence."""
    if at.match(r"(?:(?<=[\w,] )|(?<=\())\$\$[^$=<>\n]{1,12}\$\$(?:[,.)]? \w|[,.)])"):
        at.state.warn(at.line, _DISPLAY_IN_SENTENCE)
    return _labelled(at, *at.enclosed("$$", "$$"))


def brackets(at: Cursor) -> Step | None:
    r"""`\[x\]`, but not the escaped brackets of `\[1\]`, `\[see above\]` or `\[WIP]`."""
    if at.match(rf"\\\[(?:(?:[\d, –]+|{_WORDS})\\\]|[^\[\]\\\n]*\](?![^\n]*\\\]))"):
        return None
    return _labelled(at, *at.enclosed(r"\[", r"\]"))


def environment(at: Cursor) -> Step | None:
    r"""`\begin{align} … \end{align}`, with no dollars around it."""
    if not (found := at.match(r"\\begin(\{[a-zA-Z]+\*?\})")):
        return None
    closer = rf"\end{found[1]}"
    tex, end = at.enclosed(found[0], closer, nests=True)
    return _labelled(at, found[0] + tex + closer, end)


def definition(at: Cursor) -> Step | None:
    r"""`\newcommand` on lines of its own, as pandoc allows."""
    if not at.match(rf"(?<![^\n]){_DEFINES}"):
        return None
    depth = 0
    for mark in compiled(r"\\.|%.*|[{}]|(\n|\Z)").finditer(at.text, at.start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[1] is not None and (depth <= 0 or at.text.startswith("\n\n", mark.start())):
            break
    return mark.start(), display(at.state, at.text[at.start : mark.start()], at.line)


def end_of_proof(at: Cursor) -> Step | None:
    r"""`\qedhere` in the text, as at the end of a list."""
    if not (found := at.match(r"\\qedhere\b")):
        return None
    return found.end(), at.state.gap(TOMBSTONE)


def _labelled(at: Cursor, tex: str, end: int) -> Step:
    """After a display may stand its label: `{#eq:shift}`."""
    if label := compiled(r"[ \t]*\{#(eq[:-][\w-]+)\}").match(at.text, end):
        return label.end(), display(at.state, tex, at.line, label[1])
    return end, display(at.state, tex, at.line)


def inline(state: State, tex: str, line: int) -> str:
    tex = _cleaned(state, tex, line)
    gap = state.formula(tex, line)
    return state.gap("") if _only_defines(tex) else gap


def display(state: State, tex: str, line: int, label: str = "") -> str:
    tex = _cleaned(state, tex, line)
    if _only_defines(tex):
        state.formula(tex, line)
        return state.gap("")
    if label or compiled(r"\\(?:begin|label|tag)\b").search(tex):
        return wait_for_number(state, tex, line, label)
    return state.gap(as_html(state.formula(tex, line, display=True), tex))


def _cleaned(state: State, tex: str, line: int) -> str:
    if "{{" in tex and re.search(r"\{\{\s*\(?(runs|analysis)\.", tex):
        message = "a value does not work inside maths; end the formula first: $p =$ {{ … }}"
        state.fault(line, message)
    if "%" not in tex:
        return tex
    tex = re.sub(r"(?<=\d)(\s?)%(?= *\Z)", r"\1\\%", tex)  # in $50%$ there is nothing to hide
    if re.search(r"\d%.*\S.*\Z", tex):
        state.warn(line, r"% hides the rest of this formula; write a percent sign as \%")
    return uncommented(tex)


def _only_defines(tex: str) -> bool:
    """Such a formula takes no room on the page."""
    if not compiled(rf"\s*{_DEFINES}").match(tex):
        return False
    outline, groups = re.sub(r"\\[{}]", "x", tex), 1
    while groups:
        outline, groups = re.subn(r"\{[^{}]*\}", "\0", outline)
    name = r"(?:\0|\\[a-zA-Z]+|\\.)"
    one = rf"{_DEFINES}\*?\s*{name}(?:[\s=]|#\d|\[[^\]]*\])*+(?:\0\s*\0|{name})(?:\s|\\\\)*+"
    return bool(re.fullmatch(rf"\s*(?:{one})++", outline))
