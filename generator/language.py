"""Labels, numbers and plurals in the page's language: for prose, figures and widgets alike."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any


class Translated(str):
    """Text that is in the page's language already."""


@dataclass(frozen=True)
class Language(string.Formatter):
    code: str = "en"
    decimal: str = "."
    group: str = ","
    percent: str = "%"
    # The plural form of each number below 200; larger ones repeat with a period of 100.
    plurals: Sequence[int] = (1, 0, *[1] * 198)
    labels: Mapping[str, str] = field(default_factory=dict)
    untranslated: set[str] = field(default_factory=set, repr=False, compare=False)

    def settings(self) -> dict[str, Any]:
        """As JSON, from which the page's Python makes the same `Language`."""
        return {name: value for name, value in vars(self).items() if name != "untranslated"}

    def number(self, value: Any, spec: str = "") -> str:
        """Like `format`, with this language's signs. Without `spec`, three significant digits."""
        if isinstance(value, complex):
            imaginary = self.number(value.imag, spec)
            sign = "−" if imaginary.startswith("−") else "+"
            return f"{self.number(value.real, spec)} {sign} {imaginary.lstrip('−+')}i"
        text = _share(value, spec) if spec.endswith("%") else format(value, spec or _short(value))
        if not re.search("[1-9]|inf", text):  # rounded to nought, which has no minus
            text = text.replace("-", "+" if "+" in spec else "")
        if self.group.isspace():  # where a space groups digits, four of them stay together
            text = re.sub(r"(?<![\d,])(\d),(\d{3})(?![\d,])", r"\1\2", text)
        text = re.sub(r"e\+?(-?)0*(\d+)", lambda m: "·10" + (m[1] + m[2]).translate(_RAISED), text)
        signs = {".": self.decimal, ",": self.group, "-": "−", "%": self.percent}
        return text.translate(str.maketrans(signs))

    def plural(self, count: float, forms: Sequence[str]) -> str:
        """`forms` are in the order one, few, many, or as many of them as the language has."""
        whole = abs(int(count))
        form = self.plurals[min(whole, 100 + whole % 100)] if count == int(count) else 1
        return forms[min(form, len(forms) - 1)]

    def format_field(self, value: Any, format_spec: str) -> str:
        if getattr(value, "shape", None) == ():
            value = value.item()
        if "|" in format_spec:
            return self.plural(value, format_spec.split("|"))
        if isinstance(value, int | float | complex) and not isinstance(value, bool):
            return self.number(value, format_spec)
        return format(value, format_spec)


_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _share(value: float, spec: str) -> str:
    """Never a false 0% or 100%: it gains places, and past the eighth it becomes a bound."""
    head, _, asked = spec[:-1].partition(".")
    fewest = int(asked or 6)
    for places in range(fewest, max(fewest, 8) + 1):
        if value in (0, 1) or (nearest := round(100 * value, places)) not in (0, 100):
            return format(value, f"{head}.{places}%")
    side = 1 if value > nearest / 100 else -1
    bound = (nearest + side * 10**-places) / 100
    return ("<" if side > 0 else ">") + format(bound, f"{head}.{places}%")


def _short(value: float) -> str:
    """The format for a number that comes with none."""
    if isinstance(value, int) or 1000 <= abs(value) < 1e15:
        return ",.0f"
    if float(f"{value:.5g}") == value:  # short as it is, like 0.0625
        return "g"
    return ",.0f" if 999 <= abs(value) < 1000 else ".3g"


_current = Language()


def set_language(language: Language) -> None:
    global _current
    _current = language


def t(text: str, /, **values: object) -> str:
    """Translate a label through `labels.toml`, and fill it in as `str.format` does."""
    if isinstance(text, Translated):
        return text
    if _current.labels and text not in _current.labels and has_words(text):
        _current.untranslated.add(text)
    text = _current.labels.get(text, text)
    return Translated(_current.vformat(text, (), values) if values else text)


# What is the same in every language: one or two letters, letters with no vowel, and these names.
_SYMBOL = (
    r"[^\u3040-\ud7af]{,2}|(?i:[b-df-hj-np-tv-z]+)|(?:arc)?(?:sin|cos|tan|cot)h?|log|exp|mod|min|max"
    r"|arg|det|dim|PCA|UMAP|SNE|R?M[AS]E|AUC|ROC|AdamW?|[CGT]PU|(?:Re|GE|Si)LU|MNIST|CIFAR"
)


@lru_cache(4096)  # a menu may have hundreds of labels, which are asked about for each answer
def has_words(text: str) -> bool:
    """Whether a label needs translating: "Age" and "LOSS" do; "cos θ", "UMAP" and "{n}" do not."""
    prose = re.sub(r"\{[^|}]*\}|\$.*?\$", " ", text)
    words = "".join(letter if letter.isalpha() else " " for letter in prose).split()
    return not all(re.fullmatch(_SYMBOL, word) for word in words)


def shown(value: object) -> str:
    """A label or a number, as the reader sees it."""
    return t(value) if isinstance(value, str) else Translated(_current.format_field(value, ""))
