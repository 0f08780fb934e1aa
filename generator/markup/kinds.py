"""The things that have numbers, and how a reference finds one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from generator.markup.pieces import Label


class Kind(NamedTuple):
    """Its names are `PREFIX_heading` and `PREFIX_reference` in each of templates/strings/."""

    prefix: str  # as in Quarto
    counter: str  # kinds with one counter share their labels too: @thm:schur may be a lemma
    other_prefixes: tuple[str, ...] = ()  # as is usual in LaTeX


KINDS = {
    "formula": Kind("eq", "eq"),
    "figure": Kind("fig", "fig"),
    "table": Kind("tbl", "tbl", ("tab",)),
    "section": Kind("sec", "sec"),
    "theorem": Kind("thm", "thm"),
    "lemma": Kind("lem", "thm"),
    "proposition": Kind("prp", "thm", ("prop",)),
    "corollary": Kind("cor", "thm"),
    "conjecture": Kind("cnj", "thm", ("conj",)),
    "definition": Kind("def", "thm"),
    "example": Kind("exm", "thm"),
    "exercise": Kind("exr", "thm"),
    "remark": Kind("rem", "thm"),
    "note": Kind("nte", "nte"),
    "warning": Kind("wrn", "wrn"),
}
_COUNTERS = {
    prefix: kind.counter
    for kind in KINDS.values()
    for prefix in (kind.prefix, *kind.other_prefixes)
}
# A label as it follows an @. Quarto has a hyphen where pandoc has a colon.
PREFIX = f"(?i:{'|'.join(_COUNTERS)})[:-]"
LABEL = rf"{PREFIX}\w(?:[\w-]*\w)?"


def normal_label(label: str) -> str:
    """`thm:a` for `lem-a`. A label with no prefix stays as it is."""
    prefix, *name = re.split("[:-]", label, maxsplit=1)
    counter = _COUNTERS.get(prefix.lower())
    return f"{counter}:{name[0]}" if counter and name else label


def full_label(kind: str, name: str) -> str:
    """The label of a thing, whether or not its author began the name with the prefix."""
    counter, label = KINDS[kind].counter, normal_label(name)
    return label if label.startswith(f"{counter}:") else f"{counter}:{name}"


def find_label(typed: str, labels: Mapping[str, Label]) -> str | None:
    """In LaTeX a label needs no prefix, so every kind is tried."""
    tried = [normal_label(typed), *(f"{kind.counter}:{typed}" for kind in KINDS.values())]
    return next((label for label in tried if label in labels), None)
