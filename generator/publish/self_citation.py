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
    # Braces keep an institute in one piece, and the capitals of a title.
    people = [f"{{{_tex(n)}}}" if " and " in n or n.count(",") > 1 else _tex(n) for n in names]
    fields = {
        "author": " and ".join(people),
        "title": f"{{{tex}}}",
        "year": date and date.year,
        "doi": document.doi,
        "url": url,
    }
    lines = [f"  {name:6} = {{{value}}}," for name, value in fields.items() if value]
    if date:
        lines.insert(2 + bool(names), f"  month  = {_MONTHS[date.month - 1]},")
    family = names[0].partition(",")[0].split()[-1:] if names else []
    key = "".join(map(_ascii, [*family, str(fields["year"] or ""), slug.partition("-")[0]]))
    return "\n".join([f"@misc{{{key or 'article'},", *lines, "}"])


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
