"""A page's own entry in BibTeX, for those who cite it."""

import re
import unicodedata
from contextlib import suppress

from generator.markup.pieces import GAP
from generator.publish.fill import Filler

_SPECIAL = {sign: f"\\{sign}" for sign in "&%$#_"} | {
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def entry(fill: Filler, url: str) -> str:
    from generator.markup.plain import plain

    document, slug = fill.document, fill.prepared.page.slug
    title = plain(fill.unlinked(document.title))  # its formulas are still gaps
    names, date = [author.name for author in document.authors], document.date
    tex = GAP.sub(lambda gap: _formula(fill, int(gap[0][2:-1])), _tex(title))
    fields = {
        "author": " and ".join(map(_person, names)),
        "title": f"{{{tex}}}",  # the second braces keep its capitals
        "year": date and date.year,
        "month": date and _MONTHS[date.month - 1],
        "doi": document.doi,
        "url": url,
    }
    lines = [_line(name, value) for name, value in fields.items() if value]
    family = names[0].partition(",")[0].split()[-1:] if names else []
    key = "".join(map(_ascii, [*family, str(date.year) if date else "", slug.partition("-")[0]]))
    return "\n".join([f"@misc{{{key or 'article'},", *lines, "}"])


def _person(name: str) -> str:
    """Braces keep an institute in one piece."""
    is_institute = " and " in name or name.count(",") > 1
    return f"{{{_tex(name)}}}" if is_institute else _tex(name)


def _line(name: str, value: object) -> str:
    """A month is one of BibTeX's own strings, and so has no braces."""
    return f"  {name:6} = {value}," if name == "month" else f"  {name:6} = {{{value}}},"


def _formula(fill: Filler, index: int) -> str:
    """Whoever cites the page does not have its macros."""
    from generator.citations.tex import definitions, expanded

    tex = f"${fill.document.formulas[index][0].strip()}$"
    with suppress(ValueError):  # with \let, TeX can end what we cannot
        tex = expanded(tex, definitions(fill.prepared.typesetter.macros))
    return tex


def _tex(text: str) -> str:
    return "".join(_SPECIAL.get(letter, letter) for letter in text)


def _ascii(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFD", text.lower().replace("ł", "l")))
