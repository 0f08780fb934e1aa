"""References to numbered things, in the spellings of pandoc, Quarto and LaTeX."""

import re

from generator.faults import unknown
from generator.markup.cursor import Cursor, Step
from generator.markup.kinds import LABEL, find_label, full_label
from generator.markup.pieces import Reference, Term
from generator.markup.state import State


def reference(at: Cursor) -> Step | None:
    """`@fig:weights` or `@fig-weights`. `@Fig:weights` begins a sentence."""
    if not (found := at.match(rf"(?<![\w@/])@({LABEL})")):
        return None
    return found.end(), _refer(at, found[1])


def bracketed_references(at: Cursor) -> Step | None:
    """`[@fig:a; @fig:b]`; `[-@fig:a]`, the number alone; `[Fig. @fig:a]`, with one's own word."""
    labels = rf"@{LABEL}(?:[;,]\s*@{LABEL})*"
    if not (found := at.match(rf"\[(?:(-)|(\w+\.?)\s)?({labels})\](?![(\[])")):
        return None
    first, *others = re.findall(rf"@({LABEL})", found[3])
    word, bare = found[2] or "", bool(found[1])
    gaps = [_refer(at, first, bare, word)]
    gaps += [_refer(at, other, bare=bare or bool(word)) for other in others]
    return found.end(), at.state.gap(", ".join(gaps)) if others else gaps[0]


def tex_reference(at: Cursor) -> Step | None:
    r"""`\ref{a}` is the number alone. `\eqref`, `\cref{a,b}`, `\Cref` and `\autoref` say more."""
    if not (found := at.match(r"\\(|eq|c|C|auto|Auto)ref\*?\{([^{}\n]+)\}")):
        return None
    command, labels = found[1], [label.strip() for label in found[2].split(",")]
    if command == "eq":
        labels = [full_label("formula", label) for label in labels]
    gaps = [
        at.state.gap(Reference(at.line, label, command.istitle() and not n, bare=not command))
        for n, label in enumerate(labels)
    ]
    if len(gaps) == 1:
        return found.end(), gaps[0]
    conjunction = at.state.gap(Term("and"))
    return found.end(), at.state.gap(f"{', '.join(gaps[:-1])} {conjunction} {gaps[-1]}")


def _refer(at: Cursor, label: str, bare: bool = False, word: str = "") -> str:
    return at.state.gap(Reference(at.line, label, label[0].isupper(), bare, word))


def resolve(state: State) -> None:
    document = state.document
    for index, piece in enumerate(document.pieces):
        if isinstance(piece, Reference):
            document.pieces[index] = piece._replace(label=_find(state, piece.label, piece.line))
    for index, (tex, is_display, line) in enumerate(document.formulas):
        if "ref{" in tex:
            document.formulas[index] = _with_numbers(state, tex, line), is_display, line


def _with_numbers(state: State, tex: str, line: int) -> str:
    def number(found: re.Match[str]) -> str:
        target = state.document.labels.get(_find(state, found[2].strip(), line))
        text = state.as_typed(target.number) if target else "?"
        return rf"\text{{({text})}}" if found[1] else rf"\text{{{text}}}"

    return re.sub(r"\\(eq)?ref\{([^{}]+)\}", number, tex)


def _find(state: State, typed: str, line: int) -> str:
    labels = state.document.labels
    return find_label(typed, labels) or state.fault(line, unknown("reference", typed, labels))
