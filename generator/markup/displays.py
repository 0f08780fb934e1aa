"""The numbers and labels of displays, and the environments of LaTeX that KaTeX lacks."""

import re
from html import escape
from typing import NamedTuple

from generator.markup.kinds import full_label
from generator.markup.pieces import Label
from generator.markup.state import State

TOMBSTONE = '<span class="tombstone"></span>'  # ends a proof, in place of the usual one

_LABEL = r"\\label\s*\{([^{}]*)\}"
_TAG = r"\\tag\*?\s*(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}|(\w))"
_NO_NUMBER = r"\\(?:nonumber|notag)\b"
_NUMBERED = r"\\begin\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\}"
_ROWS = (
    r"(?s)(\s*)\\begin\{(align|alignat|flalign|gather|multline|eqnarray"
    r"|aligned|alignedat|gathered|split)\*?\}((?<=at\})\{\d+\}|(?<=at\*\})\{\d+\})?"
    r"((?:(?!\\end\{\2\*?\}\W*\\begin).)*)\\end\{\2\*?\}\s*"
)


class _Numbered(NamedTuple):
    tex: str  # for KaTeX
    number: str  # of the whole display
    labels: list[tuple[str, str]]  # each with its number


class _Rows(NamedTuple):
    space: str  # before the environment, so that lines hold
    name: str  # of the environment, if the display is just one
    columns: str
    rows: list[str]
    breaks: list[str]  # after each row

    @classmethod
    def read(cls, tex: str) -> "_Rows":
        found = re.fullmatch(_ROWS, tex)
        space, name, columns, body = found.groups("") if found else ("", "", "", tex)
        body = re.sub(r"\\newline\b", r"\\\\", body)  # Hugo's way to keep \\ from Markdown
        rows, breaks = _split(body, r"\\\\(?:\[[^\]]*\])?")
        if name == "eqnarray":  # a &=& b
            cells = [_split(row, "&")[0] for row in rows]
            rows = ["&".join(row[:2]) + "".join(row[2:]) for row in cells]
        return cls(space, name, columns, rows, breaks)

    @property
    def is_one_formula(self) -> bool:
        return self.name in ("", "aligned", "alignedat", "gathered", "split", "multline")

    def taggable(self) -> str:
        """In an environment where KaTeX can give each row a tag."""
        if self.name in ("", "gather", "gathered", "multline"):
            return self._within("gather*", self.rows)
        return self._within("alignat*" if self.columns else "align*", self.rows)

    def staggered(self) -> str:
        """The first row to the left, and the last to the right."""
        rows = [f"{{}}{row}" if n else row for n, row in enumerate(self.rows)]  # "+" stays binary
        rows[0] += r"\hspace{4em}"
        rows[-1] = r"\hspace{4em}" + rows[-1]
        return self._within("gathered", rows)

    def _within(self, name: str, rows: list[str]) -> str:
        body = "".join(row + end for row, end in zip(rows, self.breaks, strict=True))
        return rf"{self.space}\begin{{{name}}}{self.columns}{body}\end{{{name}}}"


def as_html(formula: str, tex: str, anchor: str = "", number: str = "") -> str:
    """`formula` is the gap of this `tex`."""
    named = f' id="{escape(anchor)}"' if anchor else ""
    beside = f'<span class="number">({number})</span>' if number else ""
    if r"\qedhere" in tex:
        beside += TOMBSTONE
    return f'<span class="formula"{named}><span class="scroll">{formula}</span>{beside}</span>'


def wait_for_number(state: State, tex: str, line: int, label: str) -> str:
    r"""A number that any `\tag` of the page takes is skipped, so counting waits for them all."""
    document = state.document
    formula, gap = state.formula(tex, line, display=True), state.gap("")
    index = len(document.formulas) - 1
    state.tags.update(_tags(tex))

    def finish() -> None:
        numbered, number, labels = _number(state, tex, line, label)
        anchor = ""
        if first := labels[0][0] if labels else number:
            anchor = state.anchor(full_label("formula", state.as_typed(first) or "tag"))
        for name, shown in labels:
            state.label(line, name, Label("formula", anchor, shown))
        document.formulas[index] = re.sub(_LABEL, "", numbered), True, line
        state.fill(gap, as_html(formula, tex, anchor, number))

    state.unnumbered.append(finish)
    return gap


def _number(state: State, tex: str, line: int, label: str) -> _Numbered:
    numbers_itself = bool(re.search(_NUMBERED, tex))
    opts_out = bool(re.search(_NO_NUMBER, tex))
    tex = re.sub(r"\\(?:begin|end)\{(?:equation|displaymath|subequations)\*?\}", "", tex)
    rows = _Rows.read(tex)
    marked = [bool(re.search(f"{_LABEL}|{_TAG}", row)) for row in rows.rows]
    if numbers_itself and opts_out and not (rows.is_one_formula or label):
        marked = [bool(row.strip()) and not re.search(_NO_NUMBER, row) for row in rows.rows]
    if len(marked) > 1 and sum(marked) >= (2 if rows.is_one_formula else 1):
        return _number_rows(state, rows, marked, line, label)

    if rows.name == "multline":
        tex = rows.staggered()
    elif not rows.is_one_formula:
        tex = rows.taggable()
    tex = re.sub(r"(\\(?:begin|end)\{(?:align|alignat|gather))\}", r"\1*}", tex)
    names = [name for name in [*_labels(state, tex, line), label] if name]
    if not (names or _tags(tex) or (numbers_itself and not opts_out)):
        return _Numbered(tex, "", [])
    number = _number_of(state, tex, line)
    labels = [(name, number) for name in names]
    if len(_tags(tex)) > 1 or r"\tag*" in tex:
        return _Numbered(tex, "", labels)
    # We draw the number, not KaTeX, so that it stays in view while the formula scrolls.
    return _Numbered(re.sub(_TAG, "", tex), number, labels)


def _number_rows(state: State, rows: _Rows, marked: list[bool], line: int, label: str) -> _Numbered:
    labels = []
    for index, row in enumerate(rows.rows):
        if marked[index]:
            number = _number_of(state, row, line)
            labels += [(name, number) for name in [*_labels(state, row, line), label] if name]
            if not _tags(row):
                rows.rows[index] += rf"\tag{{{number}}}"
            label = ""  # that of the whole display leads to its first number
    return _Numbered(rows.taggable(), "", labels)


def _number_of(state: State, tex: str, line: int) -> str:
    """As HTML with gaps: the author's tag, or else the next free number."""
    if not (tags := _tags(tex)):
        number = state.number("formula")
        while number in state.tags:
            number = state.number("formula")
        return number
    if re.fullmatch(r"[\w.*, -]+", tags[0]):
        return tags[0]
    gap = state.formula(rf"\text{{{tags[0]}}}", line)
    state.typed[gap] = tags[0]
    return gap


def _tags(tex: str) -> list[str]:
    return [(braced or bare).strip() for braced, bare in re.findall(_TAG, tex)]


def _labels(state: State, tex: str, line: int) -> list[str]:
    labels = [label.strip() for label in re.findall(_LABEL, tex)]
    if len(labels) > 1:
        message = f'"{labels[0]}" and "{labels[1]}" would have one number; give each a row of align'
        state.fault(line, message)
    return labels


def _split(tex: str, separator: str) -> tuple[list[str], list[str]]:
    """The parts, and the separator after each: those in no braces and in no inner environment."""
    parts, separators, start, depth = [], [], 0, 0
    marks = rf"(?P<separator>{separator})|(?P<opens>\\begin\b|\{{)|(?P<closes>\\end\b|\}})|\\."
    for mark in re.finditer(marks, tex):
        if mark["opens"]:
            depth += 1
        elif mark["closes"]:
            depth -= 1
        elif mark["separator"] and depth == 0:
            parts.append(tex[start : mark.start()])
            separators.append(mark[0])
            start = mark.end()
    return [*parts, tex[start:]], [*separators, ""]
