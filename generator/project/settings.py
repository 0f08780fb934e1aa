"""`site.toml` and `labels.toml`."""

import dataclasses
import re
import string
from dataclasses import dataclass

from generator.faults import BuildError, Fault, error, unknown
from generator.tables import Toml, convert, must_match

LANGUAGE = r"[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2}|-[0-9]{3})?"  # with its script and region
_STYLE = r"(?-i:numeric|author-year)|.+\.csl"


@dataclass(frozen=True)
class Site:
    title: str | dict[str, str] = ""
    languages: tuple[str, ...] = ()
    base_url: str = ""
    widget_packages: tuple[str, ...] = ()
    citation_style: str = "numeric"


def read_site(toml: Toml) -> Site:
    checks = {
        "languages": must_match(LANGUAGE, 'write a code such as "en" or "pt-br"'),
        "citation_style": must_match(_STYLE, 'write "numeric", "author-year" or "name.csl"'),
        "base_url": must_match(r"|https?://[^\s?#]+", 'write "https://host/path/"'),
    }
    site = convert(Site, toml.load(), toml.place, checks)
    return dataclasses.replace(
        site,
        languages=tuple(dict.fromkeys(code.lower() for code in site.languages)),
        base_url=site.base_url and site.base_url.rstrip("/") + "/",
    )


def read_labels(toml: Toml) -> dict[str, dict[str, str]]:
    tables, faults = toml.load(), []
    for language, table in tables.items():
        if not isinstance(table, dict):
            raise error(toml.place(language), "put labels under a language, such as [pl]")
        for label, translation in table.items():
            if not isinstance(translation, str):
                message = 'write "label" = "translation", both in quotes'
            elif extra := _fields(translation) - _fields(label):
                message = unknown("field", min(extra), _fields(label), "mind the braces")
            else:
                continue
            faults.append(Fault(toml.place(language, label), message))
    if faults:
        raise BuildError(*faults)
    return {language.lower(): table for language, table in tables.items()}


def _fields(label: str) -> set[str]:
    try:
        parts = string.Formatter().parse(re.sub(r"\$.*?\$", "", label))
        return {name for _, name, _, _ in parts if name and name.isidentifier()}
    except ValueError:
        return {"{"}
