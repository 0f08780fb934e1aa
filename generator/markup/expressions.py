"""Reads `{{ values }}` and claims. Jinja is imported only for a page that has one."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from generator.faults import Place, error, unknown
from generator.markup.pieces import Expression

if TYPE_CHECKING:
    from jinja2 import nodes

SCOPES = ("runs", "analysis")


def read_expression(text: str, place: Place, is_claim: bool = False) -> Expression:
    text = text.replace("\xa0", " ").strip()
    try:
        return Expression(place.line, text, dotted_names(text), is_claim)
    except ValueError as problem:
        raise error(place, str(problem)) from None


@cache
def dotted_names(text: str) -> tuple[tuple[str, ...], ...]:
    """Raises `ValueError` for an expression that cannot be right."""
    from jinja2 import TemplateSyntaxError, nodes

    from generator.markup.filters import ENVIRONMENT

    try:
        tree = ENVIRONMENT.parse("{{ " + text + " }}")
    except (TemplateSyntaxError, RecursionError) as failure:
        reason = getattr(failure, "message", "too deep")
        advice = "compare with ==, and format with | number(2)"
        raise ValueError(f"cannot read {text[:80]}: {reason}; {advice}") from None
    for used in tree.find_all(nodes.Filter):
        if used.name not in ENVIRONMENT.filters:
            raise ValueError(unknown("filter", used.name, ENVIRONMENT.filters))
    for name in (node.name for node in tree.find_all(nodes.Name)):
        if name not in (*SCOPES, "range"):
            is_filter = name in ENVIRONMENT.filters
            hint = f"write … | {name}" if is_filter else "to show {{ as typed, use backticks"
            raise ValueError(unknown("name", name, SCOPES, hint))
    return tuple(dict.fromkeys(_paths(tree)))


def _paths(node: "nodes.Node") -> Iterator[tuple[str, ...]]:
    from jinja2 import nodes

    attributes: list[str] = []
    while isinstance(node, nodes.Getattr):
        attributes, node = [node.attr, *attributes], node.node
    if isinstance(node, nodes.Name):
        yield node.name, *attributes
    for child in node.iter_child_nodes():
        yield from _paths(child)
