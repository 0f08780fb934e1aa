"""The language of values and claims: Jinja's expressions, with our filters and NumPy's slices."""

import math
import statistics
from collections.abc import Callable, Mapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator

from generator.faults import unknown
from generator.language import Language


def _number(value: Any) -> float:
    value = value.item() if getattr(value, "shape", None) == () else value
    if not isinstance(value, int | float):
        raise TypeError(f"this is {type(value).__name__}, not a number; pick one number from it")
    if not math.isfinite(value):
        raise ValueError(f"the value is {value}; mend what computes it")
    return value


def _flat(values: Any) -> Any:
    """All the numbers of an array, but for the masked ones."""
    if hasattr(type(values), "compressed"):
        return values.compressed()
    return values.ravel() if hasattr(type(values), "ravel") else values


def _percent(language: Language, value: Any, digits: int | None = None) -> str:
    share = _number(value)
    if digits is None:
        digits = 0 if round(100 * share, 1) % 1 == 0 else 1
    return language.number(share, f",.{digits}%")


def formatted(language: Language, value: Any, digits: int | None = None) -> str:
    return language.number(_number(value), "" if digits is None else f",.{digits}f")


def _plural(language: Language, value: Any, *forms: str) -> str:
    return f"{formatted(language, value)}\xa0{language.plural(_number(value), forms)}"


def _in_language(write: Callable[..., str]) -> Callable[..., str]:
    @jinja2.pass_context
    def in_language(scope: Mapping[str, Any], *arguments: Any, **named: Any) -> str:
        return write(scope["_language"], *arguments, **named)

    return in_language


def _over_numbers(measure: Callable[..., float]) -> Callable[..., float]:
    return lambda values: measure(map(_number, _flat(values)))


class _Slicing(CodeGenerator):
    def visit_Slice(self, node: nodes.Slice, frame: Any) -> None:
        """As a call, which may stand in a tuple too: `array[:, 0]`."""
        self.write("slice(")
        for part in (node.start, node.stop, node.step):
            self.visit(part or nodes.Const(None), frame)
            self.write(", ")
        self.write(")")


class _Environment(jinja2.Environment):
    code_generator_class = _Slicing

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A result's keys come before its methods."""
        if not isinstance(obj, Mapping):
            return super().getattr(obj, attribute)
        if attribute in obj:
            return obj[attribute]
        if attribute in ("keys", "values", "items", *getattr(type(obj), "METHODS", ())):
            return getattr(obj, attribute)
        raise LookupError(unknown("value", attribute, map(str, obj)))


ENVIRONMENT = _Environment(undefined=jinja2.StrictUndefined)
ENVIRONMENT.filters |= {
    "mean": _over_numbers(statistics.fmean),
    "median": _over_numbers(statistics.median),
    "std": _over_numbers(statistics.pstdev),
    "percent": _in_language(_percent),
    "number": _in_language(formatted),
    "plural": _in_language(_plural),
}
