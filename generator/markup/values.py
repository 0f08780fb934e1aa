"""Evaluates values and claims over the results of runs and analyses."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from jinja2 import Undefined

from generator.language import Language
from generator.markup.expressions import dotted_names
from generator.markup.filters import ENVIRONMENT, formatted
from generator.markup.pieces import Answer


@cache
def _compiled(text: str) -> Callable[..., Any]:
    return ENVIRONMENT.compile_expression(text, undefined_to_none=False)


def evaluate(
    text: str, is_claim: bool, scope: Mapping[str, Any], language: Language, draft: bool
) -> Answer:
    try:
        value = _compiled(text)(**scope, _language=language)
        if not is_claim:
            return Answer(_text(value, language))
        return Answer() if _holds(value) else Answer(problem=_false(text, scope), forgiven=draft)
    except Exception as failure:
        # A short run may leave nothing to measure, and a draft should still be seen.
        forgiven = draft and isinstance(failure, ValueError | ArithmeticError)
        return Answer("?", f"{text}: {failure}", forgiven)


def _text(value: Any, language: Language) -> str:
    if isinstance(value, str | Undefined):
        return str(value)
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1:
        separator = "; " if language.decimal == "," else ", "
        return separator.join(_text(item, language) for item in value)
    return language.number(value) if isinstance(value, complex) else formatted(language, value)


def _holds(value: Any) -> bool:
    is_numpy_bool = getattr(value, "dtype", None) == "bool" and value.ndim == 0
    if not (isinstance(value, bool) or is_numpy_bool):
        str(value)  # an undefined value says here what it lacks
        raise TypeError("a claim is one true or false; compare a single number, as in x > 0.9")
    return bool(value)


def _false(claim: str, scope: Mapping[str, Any]) -> str:
    values = {name: _compiled(name)(**scope) for name in map(".".join, dotted_names(claim))}
    known = [
        f"{name} = {' '.join(str(value).split())[:120]}"
        for name, value in values.items()
        if not isinstance(value, Mapping) and not callable(value)
    ]
    where = f", where {', '.join(known)}" if known else ""
    return f"false claim: {claim}{where}; mend the prose and the claim, or the experiment"
